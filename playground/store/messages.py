"""A workspace's messages. Each has a row, and so has each attachment, so that an edit writes little."""

import sqlite3
from functools import cache, partial

from playground.model.conversation import Blob, Message
from playground.model.edits import with_blobs
from playground.store.media import delete_unused_media, write_media
from playground.store.records import dump, load


def read_messages(sql: sqlite3.Connection, workspace_id: str) -> dict[str, Message]:
    """Return the messages by the digest that they are stored under."""

    @cache
    def read_data(digest: str) -> str:
        (data,) = sql.execute("SELECT data FROM media WHERE digest = ?", (digest,)).fetchone()
        return str(data.decode(errors="surrogatepass"))

    rows = sql.execute("SELECT digest, data FROM messages WHERE workspace = ?", (workspace_id,)).fetchall()
    messages = {digest: load(Message, data) for digest, data in rows}
    for (digest,) in sql.execute("SELECT DISTINCT message FROM message_media WHERE workspace = ?", (workspace_id,)):
        messages[digest] = with_blobs(messages[digest], lambda blob: Blob(blob.media_type, read_data(blob.data)))
    return messages


def write_messages(sql: sqlite3.Connection, workspace_id: str, messages: list[Message], stored: set[str]) -> None:
    """Make the rows match `messages`. `stored` holds the digests of the rows that exist."""
    wanted = {message.digest: message for message in messages}
    for digest in wanted.keys() - stored:
        row = with_blobs(wanted[digest], partial(_write_blob, sql, workspace_id, digest))
        sql.execute("INSERT OR REPLACE INTO messages VALUES (?, ?, ?)", (workspace_id, digest, dump(row)))
    gone = [(workspace_id, digest) for digest in stored - wanted.keys()]
    sql.executemany("DELETE FROM messages WHERE workspace = ? AND digest = ?", gone)
    deleted = sql.executemany("DELETE FROM message_media WHERE workspace = ? AND message = ?", gone)
    if deleted.rowcount > 0:
        delete_unused_media(sql)


def delete_messages(sql: sqlite3.Connection, workspace_id: str) -> None:
    sql.execute("DELETE FROM messages WHERE workspace = ?", (workspace_id,))
    sql.execute("DELETE FROM message_media WHERE workspace = ?", (workspace_id,))
    delete_unused_media(sql)


def _write_blob(sql: sqlite3.Connection, workspace_id: str, message_digest: str, blob: Blob) -> Blob:
    """Store an attachment, and return what stands for it in its message's row."""
    if not sql.execute("SELECT 1 FROM media WHERE digest = ?", (blob.digest,)).fetchone():
        write_media(sql, blob.data.encode(errors="surrogatepass"))
    sql.execute("INSERT OR IGNORE INTO message_media VALUES (?, ?, ?)", (workspace_id, message_digest, blob.digest))
    return Blob(blob.media_type, blob.digest)
