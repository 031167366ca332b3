"""The parts of the running app, put together once for the process."""

import os
import threading
from collections.abc import Callable
from functools import cache, cached_property

from playground.model.errors import StorageError
from playground.runs.bench import Bench
from playground.runs.case import Case
from playground.runs.client import Client
from playground.runs.connections import Connection
from playground.runs.costs import Costs
from playground.runs.directory import Directory
from playground.runs.document import OpenWorkspace
from playground.runs.drafts import Drafts
from playground.runs.progress import Progress
from playground.runs.run import Run
from playground.runs.runner import Runner
from playground.runs.threads import Threads
from playground.runs.tool_loop import ToolLoop
from playground.runs.vault import Vault
from playground.server.address import app_url
from playground.server.notices import Notices
from playground.server.shelf import Shelf
from playground.store import sharing
from playground.store.connections import load_connections, save_connection
from playground.store.database import Database, data_folder
from playground.store.history import History
from playground.store.keys import Keyring
from playground.store.state import load_state, save_state


class Services:
    def __init__(self, database: Database, simulator_url: Callable[[], str]) -> None:
        self.notices = Notices()
        self.database = database
        self.history = History(database)
        self.keyring = Keyring()
        self.client = Client()
        self.runner = Runner(self.client, self._load_run, self._save_run)
        self.costs = Costs()
        self.vault = Vault(self.keyring, os.environ)
        connections = load_connections(database)
        self.directory = Directory(connections, self._save_connection, self.keyring, os.environ, simulator_url)
        self.drafts = Drafts(self.directory, self.vault)
        self.shelf = Shelf(database, self.notices, self.drafts, self.runner)

    @property
    def workspace(self) -> OpenWorkspace:
        return self.shelf.desk.workspace

    @property
    def threads(self) -> Threads:
        return self.shelf.desk.threads

    @property
    def loop(self) -> ToolLoop:
        return self.shelf.desk.loop

    @cached_property
    def bench(self) -> Bench:
        case = Case()
        with self.notices.reading("The body on the Debug page"):
            case = load_state(self.database, "debug", case)
        return Bench(case, self._save_case, self.directory, self.vault, self.runner)

    def export_workspace(self, *, with_runs: bool) -> bytes:
        desk = self.shelf.desk
        keys = [key for pane in desk.workspace.value.panes for key in pane.thread.run_keys] if with_runs else []
        runs = [progress.run for key in keys if (progress := self.runner.recorded(key)) and progress.run.done]
        return sharing.export(sharing.Shared(desk.file.name, desk.workspace.value, runs))

    def import_workspace(self, data: bytes) -> None:
        shared = sharing.read(data, self.directory.connections)
        for run in shared.runs:
            if self.runner.recorded(run.key) is None:
                self.history.save(Progress(run))
        self.shelf.create(shared.name, shared.workspace)

    def delete_runs(self, key: str | None) -> None:
        """None deletes all."""
        self.runner.forget(None if key is None else [key])
        self.history.delete(key)
        self.shelf.forget_runs()

    def _save_run(self, progress: Progress) -> None:
        with self.notices.saving("run"):
            self.history.save(progress)

    def _save_case(self, case: Case) -> None:
        with self.notices.saving("body on the Debug page"):
            save_state(self.database, "debug", case)

    def _save_connection(self, name: str, connection: Connection | None) -> None:
        with self.notices.saving("connection"):
            save_connection(self.database, name, connection)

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
        fallback = Services(Database(None), simulator_url)
        fallback.notices["database"] = f"{error} It is left as it is, and nothing from this launch will be saved."
        return fallback
