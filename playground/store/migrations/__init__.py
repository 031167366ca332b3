"""The chain of stored formats. Each module holds the step that leads to its format from the one before."""

import sqlite3

from playground.model.jsontext import Json
from playground.store.migrations import format_1, format_2, format_3

_DATABASE_STEPS = {1: format_1.create_database, 2: format_2.upgrade_database, 3: format_3.upgrade_database}
_EXPORT_STEPS = {2: format_2.upgrade_export}

DATABASE_VERSION = max(_DATABASE_STEPS)
EXPORT_VERSION = max(_EXPORT_STEPS)


def upgrade_database(sql: sqlite3.Connection, version: int) -> None:
    """Bring a database from its version to the current one. An empty file has version 0."""
    for number in range(version + 1, DATABASE_VERSION + 1):
        _DATABASE_STEPS[number](sql)
        sql.execute(f"PRAGMA user_version = {number}")


def upgrade_export(file: Json) -> Json:
    """Return an exported workspace in the current format."""
    for number in range(file["version"] + 1, EXPORT_VERSION + 1):
        file = _EXPORT_STEPS[number](file) | {"version": number}
    return file
