"""Saved workspaces. Messages have rows of their own, so that an edit to a long conversation writes little."""

import sqlite3
import time
from dataclasses import replace

from playground.model.conversation import Message, new_key
from playground.model.errors import StorageError
from playground.model.workspace import Workspace
from playground.store.database import Database, dump, load


def workspace_names(database: Database) -> dict[str, str]:
    """By id, the one that was used last first."""
    with database.transaction() as sql:
        return dict(sql.execute("SELECT id, name FROM workspaces ORDER BY saved DESC"))


class WorkspaceFile:
    """One workspace's rows, and the revision of them that this process last saw."""

    def __init__(self, database: Database, workspace_id: str | None = None, name: str = "Workspace") -> None:
        self.id = workspace_id or new_key()
        self.name = name
        self.is_behind = False
        """The last save failed."""
        self._database = database
        self._revision = 0
        self._digests: set[str] = set()

    def load(self) -> Workspace:
        with self._database.transaction() as sql:
            query = "SELECT name, revision, data, digests FROM workspaces WHERE id = ?"
            if (row := sql.execute(query, (self.id,)).fetchone()) is None:
                raise StorageError("That workspace has been deleted.")
            self.name, self._revision, data, digests = row
            rows = dict(sql.execute("SELECT digest, data FROM messages WHERE workspace = ?", (self.id,)))
            if not rows.keys() >= set(digests.split()):
                raise StorageError(f"{self._database.path} lacks some messages of `{self.name}`.")
            self._digests = set(rows)
            workspace = load(Workspace, data)
            messages = [load(Message, rows[digest]) for digest in digests.split()]
        return replace(workspace, conversation=workspace.conversation.replace(messages=messages))

    def mark_as_latest(self) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE workspaces SET saved = ? WHERE id = ?", (time.time(), self.id))

    def delete(self) -> None:
        with self._database.transaction() as sql:
            if sql.execute(
                "SELECT 1 FROM workspaces WHERE id = ? AND revision != ?", (self.id, self._revision)
            ).fetchone():
                raise StorageError("Another running copy of the app has changed this workspace, so it is not deleted.")
            sql.execute("DELETE FROM workspaces WHERE id = ?", (self.id,))
            sql.execute("DELETE FROM messages WHERE workspace = ?", (self.id,))
        self._revision, self._digests = 0, set()
        self._database.flush()

    def save(self, workspace: Workspace) -> None:
        """If another process has saved since, its work stays and this one goes on in a copy."""
        messages, self.is_behind = workspace.conversation.messages, True
        shell = replace(workspace, conversation=workspace.conversation.replace(messages=[]))
        order = [message.digest for message in messages]
        row_id, name, revision, stored = self.id, self.name, self._revision, self._digests
        with self._database.transaction() as sql:
            found = sql.execute("SELECT revision FROM workspaces WHERE id = ?", (row_id,)).fetchone()
            if found is None:
                stored = set()
            elif found[0] != revision:
                row_id, name, revision, stored = new_key(), f"{name} (copy, {time.strftime('%d %b %H:%M')})", 0, set()
            row = (row_id, name, revision + 1, time.time(), dump(shell), " ".join(order))
            sql.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?, ?, ?, ?)", row)
            _write_messages(sql, row_id, messages, stored)
        self.id, self.name, self._revision, self._digests = row_id, name, revision + 1, set(order)
        self.is_behind = False


def _write_messages(sql: sqlite3.Connection, workspace_id: str, messages: list[Message], stored: set[str]) -> None:
    wanted = {message.digest: message for message in messages}
    new = [(workspace_id, digest, dump(wanted[digest])) for digest in wanted.keys() - stored]
    sql.executemany("INSERT OR REPLACE INTO messages VALUES (?, ?, ?)", new)
    gone = [(workspace_id, digest) for digest in stored - wanted.keys()]
    sql.executemany("DELETE FROM messages WHERE workspace = ? AND digest = ?", gone)
