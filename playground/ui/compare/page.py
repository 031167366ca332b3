"""What the Playground page hands to its panes."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.debug.state import DebugState
from playground.runs.background_loop import BackgroundLoop
from playground.runs.costs import Costs
from playground.runs.preparer import RequestPreparer
from playground.store.keys import Keyring
from playground.workspaces.open_workspace import OpenWorkspace


@dataclass(frozen=True, slots=True)
class ComparePage:
    """This tab's workspace, and the parts of the app that its panes use."""

    workspace: OpenWorkspace
    registry: ConnectionRegistry
    preparer: RequestPreparer
    keyring: Keyring
    vault: Vault
    background: BackgroundLoop
    costs: Costs
    load_debug: Callable[[], DebugState]
    """Returns the Debug page's state, which is read from disk only when it is first needed."""
