"""The parts of the running app, put together once for the process."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

from playground.dialects.registry import WIRES
from playground.model.errors import StorageError
from playground.model.example import example
from playground.model.workspace import Pane, Workspace
from playground.runs.client import Client
from playground.runs.connections import Connection
from playground.runs.costs import Costs
from playground.runs.directory import Directory
from playground.runs.document import OpenWorkspace
from playground.runs.drafts import Drafts
from playground.runs.run import Run
from playground.runs.runner import Runner
from playground.runs.threads import Threads
from playground.runs.vault import Vault
from playground.server.address import app_url
from playground.store.connections import load_connections, save_connection
from playground.store.database import Database, data_folder
from playground.store.keys import Keyring
from playground.store.runs import load_run, prune_runs, save_run
from playground.store.workspaces import WorkspaceFile, workspace_names


class Services:
    def __init__(self, database: Database, simulator_url: Callable[[], str]) -> None:
        self.notices: dict[str, str] = {}
        """What the user must know about their saved work, by topic."""
        self.database = database
        self.keyring = Keyring()
        self.client = Client()
        self.runner = Runner(self.client, self._load_run, self._save_run)
        self.costs = Costs()
        self.vault = Vault(self.keyring, os.environ)
        connections = load_connections(database)
        self.directory = Directory(connections, self._save_connection, self.keyring, os.environ, simulator_url)
        self.drafts = Drafts(self.directory, self.vault)
        self.workspace_names = workspace_names(database)
        self._opened: list[tuple[WorkspaceFile, OpenWorkspace]] = []
        self.open(next(iter(self.workspace_names), None))
        with self._noting("run"):
            prune_runs(database)

    def open(self, workspace_id: str | None) -> None:
        """With no id, start from the example. One that was open before keeps its undo steps and its runs."""
        opened = next((entry for entry in self._opened if entry[0].id == workspace_id), None)
        if opened is None:
            file = WorkspaceFile(self.database, workspace_id)
            panes = tuple(Pane(dialect, WIRES[dialect].default_model) for dialect in ("openai-chat", "anthropic"))
            workspace = file.load() if workspace_id else example(panes)
            self._opened.append(opened := (file, OpenWorkspace(workspace, partial(self._save_workspace, file))))
        self.file, self.workspace = opened
        self.threads = Threads(self.workspace, self.drafts, self.runner)
        self.notices.pop("conflict", None)

    def _save_workspace(self, file: WorkspaceFile, workspace: Workspace) -> None:
        before = file.id
        with self._noting("workspace"):
            file.save(workspace)
            if file.id != before:
                self.workspace_names = workspace_names(self.database)
                self.notices["conflict"] = (
                    f"Another running copy of the app changed this workspace, so your edits go on in `{file.name}`."
                )

    def _save_run(self, run: Run) -> None:
        with self._noting("run"):
            save_run(self.database, run)

    def _save_connection(self, name: str, connection: Connection | None) -> None:
        with self._noting("connection"):
            save_connection(self.database, name, connection)

    def _load_run(self, key: str) -> Run | None:
        try:
            return load_run(self.database, key)
        except StorageError as error:
            self.notices["reading"] = f"A saved reply could not be read. {error}"
            return None

    @contextmanager
    def _noting(self, topic: str) -> Iterator[None]:
        try:
            yield
            self.notices.pop(topic, None)
        except StorageError as error:
            self.notices[topic] = f"The {topic} could not be saved, and lasts only until the app stops. {error}"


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
