"""Every run that was made or captured: saving, searching and deleting."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace

from playground.model.errors import StorageError
from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Run, RunOrigin
from playground.runs.run_summary import RunSummary, summarize_run
from playground.runs.searched_texts import reply_texts, request_texts
from playground.store import search_index
from playground.store.database import Database
from playground.store.media import delete_unused_media
from playground.store.records import dump, load
from playground.store.runs import read_run, write_run

_MAX_CANDIDATES = 200
_MAX_GROUP_SIZE = 500


@dataclass(frozen=True, slots=True)
class RunGroup:
    """The runs that one press of Run led to, in every pane, from the oldest on. Any other run is a group of one."""

    runs: list[RunSummary]
    matches: dict[str, tuple[str, str, str]]
    """For each run that a search found, the text before its first word, that word, and the text after it."""

    @property
    def latest(self) -> RunSummary:
        """The newest run that the search found, or the newest of all if there was no search."""
        found = [run for run in self.runs if run.key in self.matches]
        return (found or self.runs)[-1]


class History:
    """The saved runs, each with a summary for lists, and with its texts in the search index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.revision = 0
        """Grows with every save, so that a page can tell when to look again."""
        self.backlog = 0
        """How many old runs have yet to be indexed."""

    def save(self, parsed: ParsedRun) -> None:
        """Save a run as far as it has come, in place of any earlier save of it."""
        run = parsed.run
        summarize_run(parsed)  # the slow part is done, and kept, before the database is held
        # The run is read inside the transaction, so that a later save never holds less.
        with self._database.transaction() as sql:
            is_done = run.done
            write_run(sql, run)
            _write_entry(sql, parsed, summarize_run(parsed), is_done=is_done)
        self.revision += 1

    def unfinished(self) -> list[str]:
        """List the keys of the runs that a killed process or a migration left unindexed, the newest first."""
        with self._database.transaction() as sql:
            return [key for (key,) in sql.execute("SELECT key FROM history WHERE NOT is_done ORDER BY started DESC")]

    def finish_entries(self, keys: list[str]) -> None:
        """Summarize and index runs.

        The runs themselves do not change. If one is still running in another process, its next save corrects the entry.
        """
        self.backlog = len(keys)
        for key in keys:
            with suppress(StorageError), self._database.transaction() as sql:  # a damaged one is reported when opened
                _finish_entry(sql, key)
            self.backlog -= 1

    def load(self, key: str) -> Run | None:
        with self._database.transaction() as sql:
            return read_run(sql, key)

    def search(self, text: str = "", origin: RunOrigin | None = None, *, limit: int) -> list[RunSummary]:
        """List the runs that hold every word of `text`, the newest first."""
        where, values = _conditions(search_index.words_of(text), origin)
        query = f"SELECT entry FROM history WHERE {where} ORDER BY started DESC LIMIT ?"
        with self._database.transaction() as sql:
            return [load(RunSummary, summary) for (summary,) in sql.execute(query, (*values, limit))]

    def groups(self, text: str = "", origin: RunOrigin | None = None, *, skip: int = 0, limit: int) -> list[RunGroup]:
        """List the groups that have a run with every word of `text`, those with the newest such run first."""
        words = search_index.words_of(text)
        where, values = _conditions(words, origin)
        found: dict[str, list[str]] = {}
        with self._database.transaction() as sql:
            query = f"SELECT group_key, key FROM history WHERE {where} ORDER BY started DESC"
            for group_key, key in sql.execute(query, values):
                found.setdefault(group_key, []).append(key)
                if not words and len(found) == skip + limit:  # only a search needs all the keys of a group
                    break
            shown = {group_key: found[group_key][:_MAX_GROUP_SIZE] for group_key in list(found)[skip : skip + limit]}
            shown_keys = [key for keys in shown.values() for key in keys]
            matches = search_index.excerpts(sql, shown_keys, words[0]) if words else {}
            return [
                RunGroup(_runs_of(sql, group_key), {key: matches[key] for key in keys if key in matches})
                for group_key, keys in shown.items()
            ]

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
            search_index.remove_run(sql, key)
            delete_unused_media(sql)
        self._database.flush()
        self.revision += 1

    def delete_all(self) -> None:
        with self._database.deleting_most() as sql:
            for table in ("history", "runs", "run_media"):
                sql.execute(f"DELETE FROM {table}")
            search_index.remove_all(sql)
            delete_unused_media(sql)
        self.revision += 1


def _write_entry(sql: sqlite3.Connection, parsed: ParsedRun, summary: RunSummary, *, is_done: bool) -> None:
    """Write a run's row in the list, and index its request, and its reply once that has ended."""
    run = parsed.run
    if not sql.execute("SELECT 1 FROM run_texts WHERE run = ?", (run.key,)).fetchone():
        search_index.add_texts(sql, run.key, request_texts(run))
    if is_done:
        search_index.add_texts(sql, run.key, reply_texts(parsed))
    before = sql.execute("SELECT group_key FROM history WHERE key = ?", (run.follows,)).fetchone()
    group_key = run.group or (before[0] if before else run.key)
    basis = run.basis if summary.is_complete else None
    row = (run.key, summary.started, run.origin, run.follows, basis, group_key, dump(summary), is_done)
    sql.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def _finish_entry(sql: sqlite3.Connection, key: str) -> None:
    run = read_run(sql, key)
    if run is None:
        return
    was_interrupted = not run.done
    if was_interrupted:
        run.end_abruptly()
    parsed = ParsedRun(run)
    summary = summarize_run(parsed)
    _write_entry(sql, parsed, replace(summary, state="Interrupted") if was_interrupted else summary, is_done=True)


def _conditions(words: list[str], origin: RunOrigin | None) -> tuple[str, list[str]]:
    """Return the SQL condition of a search, and its values."""
    conditions = [f"key IN ({search_index.MATCHING_RUNS})" for _ in words]
    values = [search_index.phrase(word) for word in words]
    if origin:
        conditions.append("origin = ?")
        values.append(origin)
    return " AND ".join(conditions) or "TRUE", values


def _runs_of(sql: sqlite3.Connection, group_key: str) -> list[RunSummary]:
    query = "SELECT entry FROM history WHERE group_key = ? ORDER BY started DESC LIMIT ?"
    newest_first = [load(RunSummary, entry) for (entry,) in sql.execute(query, (group_key, _MAX_GROUP_SIZE))]
    return newest_first[::-1]
