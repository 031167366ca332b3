"""Every run that was made or captured: saving, searching and deleting."""

from dataclasses import replace

from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Run, RunOrigin
from playground.runs.run_summary import RunSummary, summarize_run
from playground.store.database import Database
from playground.store.media import delete_unused_media
from playground.store.records import dump, load
from playground.store.runs import read_run, write_run

_MAX_WORDS = 20
_MAX_CANDIDATES = 200


def _searchable(text: str) -> str:
    return text.casefold().encode(errors="replace").decode()


class History:
    """The saved runs, each with a summary that can be searched."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.revision = 0
        """Grows with every save, so that a page can tell when to look again."""

    def save(self, parsed: ParsedRun) -> None:
        """Save a run as far as it has come, in place of any earlier save of it."""
        run = parsed.run
        summarize_run(parsed)  # the slow part is done, and kept, before the database is held
        # The run is read inside the transaction, so that a later save never holds less.
        with self._database.transaction() as sql:
            is_done = run.done
            summary, words = summarize_run(parsed)
            write_run(sql, run)
            basis = run.basis if summary.is_complete else None
            row = (run.key, summary.started, run.origin, run.follows, basis, _searchable(words), dump(summary), is_done)
            sql.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.revision += 1

    def mark_interrupted(self) -> None:
        """Mark the runs that a killed process left unfinished as interrupted.

        Only their summaries change. If one is still running in another process, that process's next save corrects it.
        """
        with self._database.transaction() as sql:
            for key, text in sql.execute("SELECT key, entry FROM history WHERE NOT is_done").fetchall():
                summary = replace(load(RunSummary, text), state="Interrupted")
                sql.execute("UPDATE history SET entry = ?, is_done = 1 WHERE key = ?", (dump(summary), key))

    def load(self, key: str) -> Run | None:
        with self._database.transaction() as sql:
            return read_run(sql, key)

    def search(self, text: str = "", origin: RunOrigin | None = None, *, skip: int = 0, limit: int) -> list[RunSummary]:
        """List the runs that hold every word of `text`, the newest first."""
        values = _searchable(text).split()[:_MAX_WORDS]
        conditions = ["instr(words, ?)" for _ in values]
        if origin:
            conditions.append("origin = ?")
            values.append(origin)
        where = " AND ".join(conditions) or "TRUE"
        query = f"SELECT entry FROM history WHERE {where} ORDER BY started DESC LIMIT ? OFFSET ?"
        with self._database.transaction() as sql:
            rows = sql.execute(query, (*values, limit, skip))
            return [load(RunSummary, summary) for (summary,) in rows]

    def count(self) -> int:
        with self._database.transaction() as sql:
            return int(sql.execute("SELECT count(*) FROM history").fetchone()[0])

    def loop(self, key: str) -> list[str]:
        """List the keys of a run's whole tool loop, in order. Where the loop branched, the latest branch is taken."""
        earlier = "SELECT follows FROM history WHERE key = ? AND follows IS NOT NULL"
        later = "SELECT key FROM history WHERE follows = ? ORDER BY started DESC LIMIT 1"
        keys = [key]
        with self._database.transaction() as sql:
            while row := sql.execute(earlier, (keys[0],)).fetchone():
                if row[0] in keys:
                    break
                keys.insert(0, row[0])
            while row := sql.execute(later, (keys[-1],)).fetchone():
                if row[0] in keys:
                    break
                keys.append(row[0])
        return keys

    def completed(self, basis: str) -> list[str]:
        """List the keys of the complete runs in loops that began with this request, the newest first."""
        with self._database.transaction() as sql:
            query = "SELECT key FROM history WHERE basis = ? ORDER BY started DESC LIMIT ?"
            return [key for (key,) in sql.execute(query, (basis, _MAX_CANDIDATES))]

    def delete(self, key: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM history WHERE key = ?", (key,))
            sql.execute("DELETE FROM runs WHERE key = ?", (key,))
            sql.execute("DELETE FROM run_media WHERE run = ?", (key,))
            delete_unused_media(sql)
        self._database.flush()
        self.revision += 1

    def delete_all(self) -> None:
        with self._database.deleting_most() as sql:
            for table in ("history", "runs", "run_media"):
                sql.execute(f"DELETE FROM {table}")
            delete_unused_media(sql)
        self.revision += 1
