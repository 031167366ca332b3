"""What the History page hands to its widgets."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.debug.state import DebugState
from playground.runs.costs import Costs
from playground.runs.runner import Runner
from playground.store.database import Database
from playground.store.history import History
from playground.workspaces.manager import WorkspaceManager


@dataclass(frozen=True, slots=True)
class HistoryPage:
    """The recorded runs, and the parts of the app that replay, reopen and delete them."""

    history: History
    runner: Runner
    costs: Costs
    database: Database
    workspaces: WorkspaceManager
    delete_runs: Callable[[str | None], None]
    """Deletes the run with this key, or all runs for None."""
    load_debug: Callable[[], DebugState]
    """Returns the Debug page's state, which is read from disk only when it is first needed."""
