"""Saved workspaces."""

import time
from dataclasses import dataclass, replace

from playground.model.conversation import new_key
from playground.model.errors import StorageError
from playground.model.workspace import Workspace
from playground.store.database import Database
from playground.store.messages import delete_messages, read_messages, write_messages
from playground.store.records import dump, load


@dataclass(frozen=True, slots=True)
class WorkspaceEntry:
    """A workspace as lists show it."""

    id: str
    name: str
    deleted_at: float | None


def list_workspaces(database: Database) -> list[WorkspaceEntry]:
    """List the workspaces, deleted ones included. The one that was used last comes first."""
    with database.transaction() as sql:
        rows = sql.execute("SELECT id, name, deleted FROM workspaces ORDER BY saved DESC")
        return [WorkspaceEntry(*row) for row in rows]


class WorkspaceFile:
    """One workspace's rows, and the revision of them that this process last saw."""

    def __init__(self, database: Database, workspace_id: str | None = None, name: str = "Workspace") -> None:
        self.id = workspace_id or new_key()
        self.name = name
        self.deleted_at: float | None = None
        self._database = database
        self._revision = 0
        self._digests: set[str] = set()

    @property
    def entry(self) -> WorkspaceEntry:
        return WorkspaceEntry(self.id, self.name, self.deleted_at)

    def load(self) -> Workspace:
        with self._database.transaction() as sql:
            query = "SELECT name, revision, deleted, data, digests FROM workspaces WHERE id = ?"
            row = sql.execute(query, (self.id,)).fetchone()
            if row is None:
                raise StorageError("That workspace has been deleted for good.")
            self.name, self._revision, self.deleted_at, data, digests = row
            stored = read_messages(sql, self.id)
            if not stored.keys() >= set(digests.split()):
                raise StorageError(f"{self._database.path} lacks some messages of `{self.name}`.")
            self._digests = set(stored)
            workspace = load(Workspace, data)
        messages = [stored[digest] for digest in digests.split()]
        return replace(workspace, conversation=workspace.conversation.replace(messages=messages))

    def mark_as_latest(self) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE workspaces SET saved = ? WHERE id = ?", (time.time(), self.id))

    def set_deleted(self, deleted_at: float | None) -> None:
        """Mark the workspace as deleted at this time, or restore it if the time is None."""
        with self._database.transaction() as sql:
            sql.execute("UPDATE workspaces SET deleted = ? WHERE id = ?", (deleted_at, self.id))
        self.deleted_at = deleted_at

    def purge(self) -> None:
        """Remove a deleted workspace for good."""
        with self._database.transaction() as sql:
            if sql.execute("SELECT 1 FROM workspaces WHERE id = ? AND deleted IS NULL", (self.id,)).fetchone():
                raise StorageError("This workspace has been restored since, so it is not deleted.")
            sql.execute("DELETE FROM workspaces WHERE id = ?", (self.id,))
            delete_messages(sql, self.id)
        self._database.flush()

    def save(self, workspace: Workspace) -> None:
        """Save a workspace. If another process has saved it meanwhile, this one is saved as a copy."""
        messages = workspace.conversation.messages
        digests = [message.digest for message in messages]
        data = dump(replace(workspace, conversation=workspace.conversation.replace(messages=[])))
        row_id = self.id
        name = self.name
        with self._database.transaction() as sql:
            found = sql.execute("SELECT revision FROM workspaces WHERE id = ?", (row_id,)).fetchone()
            is_ours = found == (self._revision,)
            if found and not is_ours:
                row_id = new_key()
                name = f"{name} (copy, {time.strftime('%d %b %H:%M')})"
            row = (row_id, name, self._revision + 1, time.time(), data, " ".join(digests), self.deleted_at)
            sql.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            write_messages(sql, row_id, messages, self._digests if is_ours else set())
        self.id = row_id
        self.name = name
        self._revision += 1
        self._digests = set(digests)
