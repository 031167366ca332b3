"""Saved runs. Bodies are kept as the bytes that they were."""

import json
import time
from dataclasses import replace
from io import BytesIO

from playground.model.jsontext import encode
from playground.runs.run import Run
from playground.store.database import Database, build, plain

_GRACE_SECONDS = 24 * 3600


def save_run(database: Database, run: Run) -> None:
    """The run may still be growing. It is read inside the transaction, so that a later save never holds less."""
    with database.transaction() as sql:
        attempts = [replace(attempt, chunks=list(attempt.chunks)) for attempt in run.attempts]
        fields = plain(replace(run, attempts=attempts))
        request = fields["request"].pop("body")
        for attempt in fields["attempts"]:
            attempt["chunks"] = [(round(seconds, 4), len(chunk)) for seconds, chunk in attempt["chunks"]]
        row = (run.key, attempts[0].started, encode(fields).decode(), request, b"".join(each.body for each in attempts))
        sql.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", row)


def prune_runs(database: Database) -> None:
    """Delete the runs that no thread holds. Recent ones stay, since another running copy can still undo to them."""
    with database.transaction() as sql:
        is_held = "EXISTS (SELECT 1 FROM workspaces WHERE instr(workspaces.data, key))"
        sql.execute(f"DELETE FROM runs WHERE started < ? AND NOT {is_held}", (time.time() - _GRACE_SECONDS,))


def load_run(database: Database, key: str) -> Run | None:
    with database.transaction() as sql:
        row = sql.execute("SELECT data, request, responses FROM runs WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        fields, responses = json.loads(row[0]), BytesIO(row[2])
        fields["request"]["body"] = row[1]
        for attempt in fields["attempts"]:
            attempt["chunks"] = [(seconds, responses.read(size)) for seconds, size in attempt["chunks"]]
        return build(Run, fields)
