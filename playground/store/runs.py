"""Saved runs. Bodies are kept as the bytes that they were, and the media in requests are kept once."""

import json
import sqlite3
from dataclasses import replace
from io import BytesIO

from playground.model.jsontext import Json, encode
from playground.model.media import IN_JSON
from playground.runs.run import Run
from playground.store.media import write_media
from playground.store.records import build, plain


def taken_apart(run: Run) -> tuple[Json, bytes]:
    """Its fields but for the request's body, and the bytes of all its responses. The run may still be growing."""
    attempts = [replace(attempt, chunks=list(attempt.chunks)) for attempt in run.attempts]
    fields = plain(replace(run, attempts=[replace(attempt, chunks=[]) for attempt in attempts]))
    del fields["request"]["body"]
    for written, attempt in zip(fields["attempts"], attempts, strict=True):
        written["chunks"] = [(round(seconds, 4), len(chunk)) for seconds, chunk in attempt.chunks]
    return fields, b"".join(attempt.body for attempt in attempts)


def put_together(fields: Json, request: bytes, responses: bytes) -> Run:
    stream = BytesIO(responses)
    attempts = [
        attempt | {"chunks": [(seconds, stream.read(size)) for seconds, size in attempt["chunks"]]}
        for attempt in fields["attempts"]
    ]
    return build(Run, fields | {"request": fields["request"] | {"body": request}, "attempts": attempts})


def run_to_json(run: Run) -> Json:
    """Return a run as an export holds it. Bytes that are not UTF-8 become lone surrogates, and come back whole."""
    fields, responses = taken_apart(run)
    bodies = {"request_body": run.request.body, "responses": responses}
    return fields | {name: data.decode(errors="surrogateescape") for name, data in bodies.items()}


def run_from_json(fields: Json) -> Run:
    request = fields["request_body"].encode(errors="surrogateescape")
    responses = fields["responses"].encode(errors="surrogateescape")
    return put_together(fields, request, responses)


def write_run(sql: sqlite3.Connection, run: Run) -> None:
    fields, responses = taken_apart(run)
    row = (encode(fields).decode(), responses, run.key)
    if sql.execute("UPDATE runs SET data = ?, responses = ? WHERE key = ?", row).rowcount:
        return
    pieces = IN_JSON.split(run.request.body)
    position = 0
    for text, media in zip(pieces[::2], pieces[1::2], strict=False):
        position += len(text)
        digest = write_media(sql, media)
        sql.execute("INSERT INTO run_media VALUES (?, ?, ?)", (run.key, position, digest))
    sql.execute("INSERT INTO runs (data, responses, key, request) VALUES (?, ?, ?, ?)", (*row, b"".join(pieces[::2])))


def read_run(sql: sqlite3.Connection, key: str) -> Run | None:
    row = sql.execute("SELECT data, request, responses FROM runs WHERE key = ?", (key,)).fetchone()
    if row is None:
        return None
    pieces, start = [], 0
    query = "SELECT position, data FROM run_media LEFT JOIN media USING (digest) WHERE run = ? ORDER BY position"
    for position, media in sql.execute(query, (key,)):
        pieces += [row[1][start : (start := position)], media]
    return put_together(json.loads(row[0]), b"".join([*pieces, row[1][start:]]), row[2])
