"""Single values that outlive the process, such as the body on the Debug page."""

from typing import TypeVar

from playground.store.database import Database
from playground.store.records import dump, load

T = TypeVar("T")


def load_state(database: Database, name: str, default: T) -> T:
    with database.transaction() as sql:
        row = sql.execute("SELECT data FROM state WHERE name = ?", (name,)).fetchone()
        return load(type(default), row[0]) if row else default


def save_state(database: Database, name: str, value: object) -> None:
    with database.transaction() as sql:
        sql.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, dump(value)))
