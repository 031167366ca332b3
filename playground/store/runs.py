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
    """Split a run into its fields, without the request's body, and the bytes of all its responses.

    The run may still be growing, so its chunks are copied first.
    """
    attempts = [replace(attempt, chunks=list(attempt.chunks)) for attempt in run.attempts]
    fields = plain(replace(run, attempts=[replace(attempt, chunks=[]) for attempt in attempts]))
    del fields["request"]["body"]
    for written, attempt in zip(fields["attempts"], attempts, strict=True):
        written["chunks"] = [(round(seconds, 4), len(chunk)) for seconds, chunk in attempt.chunks]
    return fields, b"".join(attempt.body for attempt in attempts)


def put_together(fields: Json, request: bytes, responses: bytes) -> Run:
    """Rebuild a run from its request's body and what `taken_apart` returned."""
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
    """Save a run. Its request is written only the first time, with the media cut out and stored apart."""
    fields, responses = taken_apart(run)
    row = (encode(fields).decode(), responses, run.key)
    updated = sql.execute("UPDATE runs SET data = ?, responses = ? WHERE key = ?", row)
    if updated.rowcount:
        return
    pieces = IN_JSON.split(run.request.body)
    texts = pieces[::2]
    media = pieces[1::2]
    position = 0
    for text, data in zip(texts, media, strict=False):
        position += len(text)
        digest = write_media(sql, data)
        sql.execute("INSERT INTO run_media VALUES (?, ?, ?)", (run.key, position, digest))
    sql.execute("INSERT INTO runs (data, responses, key, request) VALUES (?, ?, ?, ?)", (*row, b"".join(texts)))


def read_run(sql: sqlite3.Connection, key: str) -> Run | None:
    """Load a run, with the media put back into its request."""
    row = sql.execute("SELECT data, request, responses FROM runs WHERE key = ?", (key,)).fetchone()
    if row is None:
        return None
    data, request, responses = row
    pieces = []
    start = 0
    query = "SELECT position, data FROM run_media LEFT JOIN media USING (digest) WHERE run = ? ORDER BY position"
    for position, media in sql.execute(query, (key,)):
        pieces += [request[start:position], media]
        start = position
    pieces.append(request[start:])
    return put_together(json.loads(data), b"".join(pieces), responses)
