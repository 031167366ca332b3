"""Saved connections. Their secrets are in the keyring, never here."""

from playground.connections.connection import Connection
from playground.store.database import Database
from playground.store.records import dump, load


def load_connections(database: Database) -> list[Connection]:
    with database.transaction() as sql:
        return [load(Connection, data) for (data,) in sql.execute("SELECT data FROM connections ORDER BY name")]


def save_connection(database: Database, name: str, connection: Connection | None) -> None:
    """Save a connection under its name, or delete it if `connection` is None."""
    with database.transaction() as sql:
        if connection is None:
            sql.execute("DELETE FROM connections WHERE name = ?", (name,))
        else:
            sql.execute("INSERT OR REPLACE INTO connections VALUES (?, ?)", (name, dump(connection)))
