"""Every run that was made or captured: saving, searching and deleting."""

from playground.runs.entry import Entry, entry_of
from playground.runs.progress import Progress
from playground.runs.run import Origin, Run
from playground.store.database import Database, dump, load
from playground.store.runs import read_run, write_run

_MOST_WORDS = 20


def _searchable(text: str) -> str:
    return text.casefold().encode(errors="replace").decode()


class History:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.revision = 0
        """Grows with every save, so that a page can tell when to look again."""

    def save(self, progress: Progress) -> None:
        run = progress.run
        entry_of(progress)  # the slow part is done, and kept, before the database is held
        # The run is read inside the transaction, so that a later save never holds less.
        with self._database.transaction() as sql:
            entry, words = entry_of(progress)
            write_run(sql, run)
            basis = run.basis if entry.is_complete else None
            row = (run.key, entry.started, run.origin, run.follows, basis, _searchable(words), dump(entry))
            sql.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self.revision += 1

    def load(self, key: str) -> Run | None:
        with self._database.transaction() as sql:
            return read_run(sql, key)

    def search(self, text: str = "", origin: Origin | None = None, *, skip: int = 0, most: int) -> list[Entry]:
        """The newest first, of those that hold every word."""
        words = _searchable(text).split()[:_MOST_WORDS]
        conditions = ["instr(words, ?)"] * len(words) + ["origin = ?"] * bool(origin)
        query = (
            f"SELECT entry FROM history WHERE {' AND '.join(conditions) or 1} ORDER BY started DESC LIMIT ? OFFSET ?"
        )
        with self._database.transaction() as sql:
            return [
                load(Entry, entry) for (entry,) in sql.execute(query, (*words, *filter(None, [origin]), most, skip))
            ]

    def count(self) -> int:
        with self._database.transaction() as sql:
            return int(sql.execute("SELECT count(*) FROM history").fetchone()[0])

    def loop(self, key: str) -> list[str]:
        """The keys of the runs that led to this one, its own, and those of the latest that went on from it."""
        keys = {key: None}
        with self._database.transaction() as sql:
            while row := sql.execute("SELECT follows FROM history WHERE key = ?", (next(iter(keys)),)).fetchone():
                if row[0] is None or row[0] in keys:
                    break
                keys = {row[0]: None} | keys
            later = "SELECT key FROM history WHERE follows = ? ORDER BY started DESC LIMIT 1"
            while (row := sql.execute(later, (next(reversed(keys)),)).fetchone()) and row[0] not in keys:
                keys[row[0]] = None
        return list(keys)

    def latest(self, basis: str) -> list[str]:
        """The last loop that began with this request, as far as it went well."""
        with self._database.transaction() as sql:
            query = "SELECT key FROM history WHERE basis = ? ORDER BY started DESC LIMIT 1"
            row = sql.execute(query, (basis,)).fetchone()
        keys = self.loop(row[0]) if row else []
        return keys[: keys.index(row[0]) + 1] if row else []

    def delete(self, key: str | None) -> None:
        """None deletes all."""
        with self._database.transaction() as sql:
            for table, column in (("history", "key"), ("runs", "key"), ("run_media", "run")):
                sql.execute(f"DELETE FROM {table} WHERE ?1 IS NULL OR {column} = ?1", (key,))
            sql.execute("DELETE FROM media WHERE digest NOT IN (SELECT digest FROM run_media)")
        self._database.flush()
        self.revision += 1
