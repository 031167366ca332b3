"""Images, documents and audio, kept once for all the workspaces and runs that hold them."""

import sqlite3

from playground.model.conversation import fingerprint


def write_media(sql: sqlite3.Connection, data: bytes) -> str:
    """Store the bytes unless they are there already, and return their digest."""
    digest = fingerprint(data)
    sql.execute("INSERT OR IGNORE INTO media VALUES (?, ?)", (digest, data))
    return digest


def delete_unused_media(sql: sqlite3.Connection) -> None:
    used = "SELECT digest FROM run_media UNION SELECT digest FROM message_media"
    sql.execute(f"DELETE FROM media WHERE digest NOT IN ({used})")
