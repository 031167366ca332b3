"""The named workspaces: opening, creating, renaming and deleting them."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from weakref import WeakSet

from playground.model.conversation import Conversation, Message, Text
from playground.model.errors import InputError, StorageError
from playground.model.example import example
from playground.model.settings import Settings
from playground.model.workspace import Pane, Thread, Workspace
from playground.providers.registry import PROVIDERS
from playground.store.database import Database
from playground.store.notices import Notices
from playground.store.workspaces import WorkspaceEntry, WorkspaceFile, list_workspaces
from playground.workspaces.open_workspace import OpenWorkspace

_MAX_RECENT = 8
_MAX_NAME_LENGTH = 80


def first_workspace() -> Workspace:
    """Return the example, with a pane for each of the first two providers."""
    dialects = [provider.dialects[0] for provider in PROVIDERS.values()][:2]
    return example(tuple(Pane(dialect.name, dialect.default_model) for dialect in dialects))


class WorkspaceManager:
    """Hands out one `OpenWorkspace` for each id. Which of them a tab shows is the tab's own choice."""

    def __init__(
        self, database: Database, notices: Notices, make_open: Callable[[WorkspaceFile, Workspace], OpenWorkspace]
    ) -> None:
        self._database = database
        self._notices = notices
        self._make_open = make_open
        self._entries = {entry.id: entry for entry in list_workspaces(database)}
        self._open: WeakSet[OpenWorkspace] = WeakSet()
        """A workspace stays open while a tab, a run or an unsaved change holds it."""
        self._recent: deque[OpenWorkspace] = deque(maxlen=_MAX_RECENT)
        """These stay open too, and so keep their undo steps. The last was opened last."""
        self._lock = threading.RLock()

    @property
    def names(self) -> dict[str, str]:
        """The name of each workspace that has not been deleted, by its id."""
        return {entry.id: entry.name for entry in self._list() if entry.deleted_at is None}

    @property
    def deleted(self) -> list[WorkspaceEntry]:
        """The workspaces that can be restored. The one that was deleted last comes first."""
        entries = [entry for entry in self._list() if entry.deleted_at is not None]
        return sorted(entries, key=lambda entry: entry.deleted_at or 0, reverse=True)

    def exists(self, workspace_id: str) -> bool:
        return any(entry.id == workspace_id for entry in self._list())

    def get(self, workspace_id: str) -> OpenWorkspace:
        with self._lock:
            for workspace in self._open:
                if workspace.id == workspace_id:
                    return workspace
            file = WorkspaceFile(self._database, workspace_id)
            return self._add(file, file.load())

    def open(self, workspace_id: str) -> OpenWorkspace:
        """Return a workspace, and make it the one that a new tab starts with."""
        workspace = self.get(workspace_id)
        self._remember(workspace)
        with suppress(StorageError):  # only the order of the list is at stake
            workspace.file.mark_as_latest()
        return workspace

    def latest(self) -> OpenWorkspace:
        """Return the workspace that was opened last and can be read, or else a new example."""
        with self._lock:
            names = self.names
            recent = [workspace.id for workspace in reversed(self._recent) if workspace.id in names]
            for workspace_id in [*recent, *names]:
                with self._notices.reading(f"The workspace `{names[workspace_id]}`"):
                    workspace = self.get(workspace_id)
                    self._remember(workspace)
                    return workspace
            return self.create("Workspace", first_workspace())

    def create(self, name: str, value: Workspace) -> OpenWorkspace:
        """Create a workspace. A name that is in use gets a number."""
        with self._lock:
            workspace = self._add(WorkspaceFile(self._database, name=self._free_name(name)), value)
            self._remember(workspace)
        workspace.save()
        return workspace

    def create_empty(self, like: Workspace) -> OpenWorkspace:
        """Create a workspace with one blank message, whose panes have the APIs, models and connections of another."""
        conversation = Conversation(messages=[Message("user", [Text("")])], settings=Settings(stream=True))
        panes = tuple(Pane(pane.dialect, pane.model, pane.connection) for pane in like.panes)
        return self.create("Workspace", Workspace(conversation, panes))

    def duplicate(self, original: OpenWorkspace) -> OpenWorkspace:
        """Create a copy of a workspace. A thread that is under way belongs to the original alone."""
        live = original.pane_runner.live_runs()
        value = original.value
        for pane in value.panes:
            if not live.isdisjoint(pane.thread.run_keys):
                value = value.with_pane(pane.key, thread=Thread())
        return self.create(f"{original.name[: _MAX_NAME_LENGTH - 10]} copy", value)

    def open_scenario(self, name: str, value: Workspace) -> OpenWorkspace:
        """Open a copy of a scenario. One that has not been edited is used again, so that its runs are at hand."""
        for workspace_id, title in self.names.items():
            if title.rstrip(" 0123456789") == name and _without_progress(self.get(workspace_id).value) == value:
                return self.open(workspace_id)
        return self.create(name, value)

    def rename(self, workspace: OpenWorkspace, name: str) -> None:
        name = " ".join(name.split())[:_MAX_NAME_LENGTH]
        if not name:
            raise InputError("Give the workspace a name.")
        with self._lock:
            if name != workspace.name and name in self.names.values():
                raise InputError(f"There is already a workspace named `{name}`.")
            workspace.file.name = name
            self._note(workspace.file)
        workspace.save()

    def delete(self, workspace: OpenWorkspace) -> None:
        """Move a workspace to the deleted ones, from where it can be restored. Its runs stay in history."""
        workspace.pane_runner.stop()
        workspace.file.set_deleted(time.time())
        workspace.revision += 1
        self._note(workspace.file)

    def restore(self, workspace_id: str) -> OpenWorkspace:
        """Bring a deleted workspace back. If its name has been taken meanwhile, it gets a number."""
        workspace = self.open(workspace_id)
        if workspace.is_deleted:
            name = self._free_name(workspace.name)
            workspace.file.set_deleted(None)
            self.rename(workspace, name)
        return workspace

    def purge(self, workspace_id: str) -> None:
        """Remove a deleted workspace for good."""
        WorkspaceFile(self._database, workspace_id).purge()
        with self._lock:
            self._entries.pop(workspace_id, None)
            self._open -= {workspace for workspace in self._open if workspace.id == workspace_id}

    def forget_runs(self) -> None:
        """Make the open workspaces look their runs up again, after some have been deleted."""
        with self._lock:
            for workspace in self._open:
                workspace.pane_runner.forget_runs()

    def _list(self) -> list[WorkspaceEntry]:
        with self._lock:
            for workspace in self._open:
                self._note(workspace.file)  # a save may have moved it to a copy
            return list(self._entries.values())

    def _note(self, file: WorkspaceFile) -> None:
        with self._lock:
            self._entries[file.id] = file.entry

    def _add(self, file: WorkspaceFile, value: Workspace) -> OpenWorkspace:
        workspace = self._make_open(file, value)
        self._open.add(workspace)
        self._note(file)
        return workspace

    def _remember(self, workspace: OpenWorkspace) -> None:
        with self._lock:
            if workspace in self._recent:
                self._recent.remove(workspace)
            self._recent.append(workspace)

    def _free_name(self, name: str) -> str:
        taken = set(self.names.values())
        candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
        return next(candidate for candidate in candidates if candidate not in taken)


def _without_progress(workspace: Workspace) -> Workspace:
    panes = tuple(replace(pane, thread=Thread()) for pane in workspace.panes)
    return replace(workspace, panes=panes, result_drafts={}, last_results={})
