"""The folder that holds the user's data."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    home = os.environ.get("PLAYGROUND_HOME")
    return Path(home).expanduser().resolve() if home else user_data_path("llm-api-playground", appauthor=False)


def create_private(file: Path) -> None:
    """Create a file and its folder if they are missing, so that only their owner can read them."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Not even opened if it exists: closing it would release the locks that SQLite holds on it in this process.
    if not file.exists():
        file.touch(mode=0o600)
