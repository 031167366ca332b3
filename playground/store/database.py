"""The SQLite file. docs/storage.md describes its format."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from playground.model.errors import StorageError
from playground.store import migrations
from playground.store.folder import create_private

logger = logging.getLogger(__name__)

_MAX_IDLE_LOG_BYTES = 4_000_000


class Database:
    """The SQLite file, through one connection that all threads share. With no folder, it is kept in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / "playground.sqlite3" if folder else None
        self._lock = threading.RLock()
        with self._as_storage_error():
            if self.path:
                create_private(self.path)
            self._connection = sqlite3.connect(self.path or ":memory:", check_same_thread=False, isolation_level=None)
            self._connection.execute("PRAGMA secure_delete = ON")
        self._migrate()
        with self._as_storage_error():
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA user_version")  # opens the log, or a flush after a migration can fail
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._connection.execute(f"PRAGMA journal_size_limit = {_MAX_IDLE_LOG_BYTES}")
        self.flush()

    @property
    def backups(self) -> list[Path]:
        """The copies that were made before migrations."""
        return sorted(self.path.parent.glob("playground.format-*.sqlite3")) if self.path else []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._as_storage_error(), self._connection as sql:
            sql.execute("BEGIN IMMEDIATE")
            yield sql

    @contextmanager
    def deleting_most(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction that deletes most of the data, and shrink the file after it.

        The deleted data is erased by rewriting the file. Overwriting it in place would take its size again in the log.
        """
        with self._lock, self._as_storage_error():
            self._connection.execute("PRAGMA secure_delete = OFF")
            try:
                with self.transaction() as sql:
                    yield sql
            finally:
                self._connection.execute("PRAGMA secure_delete = ON")
            self._connection.execute("VACUUM")
        self.flush()

    def flush(self) -> None:
        """Move all that is in the write-ahead log into the main file, and empty the log."""
        with self._lock, self._as_storage_error():
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close the file, with all the data moved into it."""
        with self._lock:
            with suppress(StorageError):  # the data is still safe in the log, and the next launch moves it
                self.flush()
            self._connection.close()

    def _migrate(self) -> None:
        """Bring the file to the current format in one transaction, so that a kill leaves it as it was."""
        with self.transaction() as sql:
            (version,) = sql.execute("PRAGMA user_version").fetchone()
            if version > migrations.DATABASE_VERSION:
                raise StorageError(f"{self.path} is from a newer release (format {version}). Upgrade to open it.")
            if self.path and 0 < version < migrations.DATABASE_VERSION:
                logger.info("Migrating the database from format %d", version)
                _back_up(self.path, self.path.with_suffix(f".format-{version}.sqlite3"))
            migrations.upgrade_database(sql, version)

    @contextmanager
    def _as_storage_error(self) -> Iterator[None]:
        """Raise any failure of SQLite, the disk or a stored record as a `StorageError`."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"{self.path} cannot be used: {error}.") from None
        except ValueError, LookupError, TypeError:
            raise StorageError(f"{self.path} holds a damaged record.") from None


def _back_up(path: Path, backup: Path) -> None:
    """Copy a database. The copy gets its name only once it is whole."""
    partial = backup.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    create_private(partial)
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as target:
            source.backup(target)
        partial.replace(backup)
    finally:
        partial.unlink(missing_ok=True)
