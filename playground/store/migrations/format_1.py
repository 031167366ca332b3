"""Format 1: the first tables."""

import sqlite3

_SCHEMA = (
    "CREATE TABLE workspaces (id TEXT PRIMARY KEY, name TEXT, revision INTEGER, saved REAL, data TEXT, digests TEXT)",
    "CREATE TABLE messages (workspace TEXT, digest TEXT, data TEXT, PRIMARY KEY (workspace, digest))",
    "CREATE TABLE runs (key TEXT PRIMARY KEY, request BLOB, data TEXT, responses BLOB)",
    "CREATE TABLE media (digest TEXT PRIMARY KEY, data BLOB)",
    "CREATE TABLE run_media (run TEXT, position INTEGER, digest TEXT, PRIMARY KEY (run, position))",
    "CREATE TABLE history (key TEXT PRIMARY KEY, started REAL, origin TEXT, follows TEXT, basis TEXT, "
    "words TEXT, entry TEXT)",
    *(f"CREATE INDEX history_by_{name} ON history ({name}, started)" for name in ("origin", "follows", "basis")),
    "CREATE INDEX history_by_time ON history (started)",
    "CREATE TABLE state (name TEXT PRIMARY KEY, data TEXT)",
    "CREATE TABLE connections (name TEXT PRIMARY KEY, data TEXT)",
)


def create_database(sql: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        sql.execute(statement)
