"""What the Debug page hands to its widgets."""

from dataclasses import dataclass

from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.debug.state import DebugState
from playground.runs.costs import Costs
from playground.runs.runner import Runner
from playground.store.history import History
from playground.store.keys import Keyring
from playground.workspaces.manager import WorkspaceManager


@dataclass(frozen=True, slots=True)
class DebugPage:
    """The body that is being debugged, and the parts of the app that get it and send it."""

    debug: DebugState
    registry: ConnectionRegistry
    keyring: Keyring
    vault: Vault
    runner: Runner
    history: History
    costs: Costs
    workspaces: WorkspaceManager
