"""Saved runs. Bodies are kept as the bytes that they were."""

from io import BytesIO

from playground.model.jsontext import encode, parse
from playground.runs.run import Run
from playground.store.database import Database, build, plain


def save_run(database: Database, run: Run) -> None:
    """Also deletes the runs that no thread holds any longer."""
    fields = plain(run)
    request = fields["request"].pop("body")
    for attempt in fields["attempts"]:
        attempt["chunks"] = [(round(seconds, 4), len(chunk)) for seconds, chunk in attempt["chunks"]]
    row = (run.key, encode(fields).decode(), request, b"".join(attempt.body for attempt in run.attempts))
    with database.transaction() as sql:
        sql.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", row)
        sql.execute("DELETE FROM runs WHERE NOT EXISTS (SELECT 1 FROM workspaces WHERE instr(workspaces.data, key))")


def load_run(database: Database, key: str) -> Run | None:
    with database.transaction() as sql:
        row = sql.execute("SELECT data, request, responses FROM runs WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        fields, responses = parse(row[0]), BytesIO(row[2])
        fields["request"]["body"] = row[1]
        for attempt in fields["attempts"]:
            attempt["chunks"] = [(seconds, responses.read(size)) for seconds, size in attempt["chunks"]]
        return build(Run, fields)
