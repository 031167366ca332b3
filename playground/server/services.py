"""The parts of the running app, put together once for the process."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from functools import cache, cached_property, partial

from playground.connections.connection import Connection
from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.debug.state import DebugState
from playground.debug.stored import Work, WorkFile
from playground.model.errors import StorageError
from playground.model.workspace import Workspace
from playground.runs.background_loop import BackgroundLoop
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.runs.preparer import RequestPreparer
from playground.runs.run import Run
from playground.runs.runner import Runner
from playground.server.address import app_url
from playground.store import sharing
from playground.store.connections import load_connections, save_connection
from playground.store.database import Database
from playground.store.folder import data_folder
from playground.store.history import History
from playground.store.keys import Keyring
from playground.store.notices import Notices
from playground.store.saver import Saver
from playground.store.workspaces import WorkspaceFile
from playground.workspaces.manager import WorkspaceManager
from playground.workspaces.open_workspace import OpenWorkspace

logger = logging.getLogger(__name__)

_INDEXED_AT_LAUNCH = 50


class Services:
    """Everything that the pages and routes of one process share."""

    def __init__(self, database: Database, simulator_url: Callable[[], str]) -> None:
        self.notices = Notices()
        self.saver = Saver()
        self.database = database
        self.history = History(database)
        self.keyring = Keyring()
        self.background = BackgroundLoop()
        self.runner = Runner(self.background, self._load_run, self._save_run)
        self.costs = Costs()
        self.vault = Vault(self.keyring, os.environ)
        connections = load_connections(database)
        self.registry = ConnectionRegistry(connections, self._save_connection, self.keyring, os.environ, simulator_url)
        self.preparer = RequestPreparer(self.registry, self.vault)
        self.workspaces = WorkspaceManager(database, self.notices, self._make_open)
        with self.notices.reading("The list of runs"):
            unfinished = self.history.unfinished()
            self.history.finish_entries(unfinished[:_INDEXED_AT_LAUNCH])
            if older := unfinished[_INDEXED_AT_LAUNCH:]:
                self.background.in_thread(partial(self.history.finish_entries, older))

    @cached_property
    def debug(self) -> DebugState:
        file = WorkFile(self.database)
        work = Work()
        with self.notices.reading("The body on the Debug page"):
            work = file.load()
        return DebugState(work, partial(self._save_debug_work, file), self.registry, self.vault, self.runner)

    def export_workspace(self, workspace: OpenWorkspace, *, with_runs: bool) -> bytes:
        value = workspace.value
        keys = [key for pane in value.panes for key in pane.thread.run_keys] if with_runs else []
        runs = [parsed.run for parsed in map(self.runner.recorded, keys) if parsed and parsed.run.done]
        return sharing.export(sharing.Shared(workspace.name, value, runs))

    def import_workspace(self, data: bytes) -> OpenWorkspace:
        shared = sharing.read(data, self.registry.active)
        for run in shared.runs:
            if self.runner.recorded(run.key) is None:
                self.history.save(ParsedRun(run))
        workspace = self.workspaces.create(shared.name, shared.workspace)
        workspace.pane_runner.adopt_threads()
        return workspace

    def delete_runs(self, key: str | None) -> None:
        """Delete a run for good. None deletes all."""
        keys = None if key is None else [key]
        self.runner.forget(keys)
        self.saver.discard("run", keys)
        if key is None:
            self.history.delete_all()
        else:
            self.history.delete(key)
        self.workspaces.forget_runs()
        self.saver.retry()  # there may be room now

    def close(self) -> None:
        """Stop the runs, save what is still unsaved, and leave all the data in the database's main file."""
        self.runner.stop()
        self.saver.retry()
        self.background.close()
        self.database.close()
        logger.info("Stopped. %s", self.saver.warning or "Everything is saved.")
        if self.saver.warning:
            print(self.saver.warning, file=sys.stderr)

    def _make_open(self, file: WorkspaceFile, value: Workspace) -> OpenWorkspace:
        return OpenWorkspace(file, value, self.saver, self.preparer, self.runner, self.history)

    def _save_run(self, parsed: ParsedRun) -> None:
        self.saver.save("run", parsed.run.key, partial(self.history.save, parsed))

    def _save_debug_work(self, file: WorkFile, work: Work) -> None:
        self.saver.save("body on the Debug page", "", partial(file.save, work))

    def _save_connection(self, name: str, connection: Connection | None) -> None:
        self.saver.save("connection", name, partial(save_connection, self.database, name, connection))

    def _load_run(self, key: str) -> Run | None:
        with self.notices.reading("A saved run"):
            return self.history.load(key)
        return None


_starting = threading.Lock()


def services() -> Services:
    with _starting:
        return start()


@cache
def start() -> Services:
    def simulator_url() -> str:
        return f"{app_url()}/simulator/v1"

    try:
        return Services(Database(data_folder()), simulator_url)
    except StorageError as error:
        logger.error("The database cannot be used: %s", error)
        fallback = Services(Database(None), simulator_url)
        fallback.notices["database"] = f"{error} It is left as it is, and nothing from this launch will be saved."
        return fallback
