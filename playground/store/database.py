"""The SQLite file. docs/storage.md describes its format."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path
from pydantic import TypeAdapter

from playground.model.errors import StorageError
from playground.model.jsontext import encode

T = TypeVar("T")

FORMAT_VERSION = 1

_SCHEMA = (
    "CREATE TABLE workspaces (id TEXT PRIMARY KEY, name TEXT, revision INTEGER, saved REAL, data TEXT, digests TEXT)",
    "CREATE TABLE messages (workspace TEXT, digest TEXT, data TEXT, PRIMARY KEY (workspace, digest))",
    "CREATE TABLE runs (key TEXT PRIMARY KEY, request BLOB, data TEXT, responses BLOB)",
    "CREATE TABLE media (digest TEXT PRIMARY KEY, data BLOB)",
    "CREATE TABLE run_media (run TEXT, position INTEGER, digest TEXT, PRIMARY KEY (run, position))",
    "CREATE TABLE history (key TEXT PRIMARY KEY, started REAL, origin TEXT, follows TEXT, basis TEXT, "
    "words TEXT, entry TEXT)",
    *(f"CREATE INDEX history_by_{name} ON history ({name}, started)" for name in ("origin", "follows", "basis")),
    "CREATE INDEX history_by_time ON history (started)",
    "CREATE TABLE state (name TEXT PRIMARY KEY, data TEXT)",
    "CREATE TABLE connections (name TEXT PRIMARY KEY, data TEXT)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def data_folder() -> Path:
    home = os.environ.get("PLAYGROUND_HOME")
    return Path(home).expanduser().resolve() if home else user_data_path("llm-api-playground", appauthor=False)


class Database:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, it lasts only as long as the process."""
        self.path = folder and folder / "playground.sqlite3"
        self._lock = threading.RLock()
        with self._explaining():
            if self.path:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
            self._connection = sqlite3.connect(self.path or ":memory:", check_same_thread=False, isolation_level=None)
        with self.transaction() as sql:
            (version,) = sql.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StorageError(f"{self.path} is from a newer release (format {version}). Upgrade to open it.")
            for statement in _SCHEMA if version == 0 else ():
                sql.execute(statement)
        with self._explaining():
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
            )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explaining(), self._connection as sql:
            sql.execute("BEGIN IMMEDIATE")
            yield sql

    def flush(self) -> None:
        """So that what was deleted does not linger in the log."""
        with self._lock, self._explaining():
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"{self.path} cannot be used: {error}.") from None
        except (ValueError, LookupError, TypeError):
            raise StorageError(f"{self.path} holds a damaged record.") from None


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def plain(value: object) -> Any:
    """Pydantic's own JSON would refuse a lone surrogate, so values pass through plain Python."""
    return _adapter(type(value)).dump_python(value)


def dump(value: object) -> str:
    return encode(plain(value)).decode()


def build(kind: type[T], fields: Any) -> T:
    value: T = _adapter(kind).validate_python(fields)
    return value


def load(kind: type[T], text: str) -> T:
    return build(kind, json.loads(text))
