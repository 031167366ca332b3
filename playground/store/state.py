"""Single values that outlive the process, such as the body on the Debug page."""

from collections.abc import Mapping

from playground.store.database import Database
from playground.store.records import dump, load


def load_state[T](database: Database, name: str, default: T) -> T:
    with database.transaction() as sql:
        row = sql.execute("SELECT data FROM state WHERE name = ?", (name,)).fetchone()
        return load(type(default), row[0]) if row else default


def save_states(database: Database, values: Mapping[str, object]) -> None:
    """Save values by their names, all or none."""
    rows = [(name, dump(value)) for name, value in values.items()]
    with database.transaction() as sql:
        sql.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", rows)
