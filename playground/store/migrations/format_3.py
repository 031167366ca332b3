"""Format 3: a full-text index of the runs, and the group that each run belongs to."""

import sqlite3

_SCHEMA = (
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB UNIQUE, text TEXT)",
    "CREATE VIRTUAL TABLE text_index USING fts5(words, content='', columnsize=0)",
    "CREATE TABLE run_texts (run TEXT, text INTEGER, PRIMARY KEY (run, text)) WITHOUT ROWID",
    "CREATE INDEX run_texts_by_text ON run_texts (text)",
    "ALTER TABLE history RENAME COLUMN words TO group_key",
    # A run that is not marked as done is summarized and indexed at the next launch.
    "UPDATE history SET group_key = key, is_done = 0",
    """WITH RECURSIVE loops (key, first) AS (
        SELECT key, key FROM history WHERE follows IS NULL OR follows NOT IN (SELECT key FROM history)
        UNION SELECT history.key, first FROM history JOIN loops ON follows = loops.key
    ) UPDATE history SET group_key = first FROM loops WHERE loops.key = history.key""",
    "CREATE INDEX history_by_group ON history (group_key, started)",
)


def upgrade_database(sql: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        sql.execute(statement)
