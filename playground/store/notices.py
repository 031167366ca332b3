"""What the user must know about their saved work."""

from collections.abc import Iterator
from contextlib import contextmanager

from playground.model.errors import StorageError


class Notices(dict[str, str]):
    """Warnings about saved work, by topic. Every page shows them."""

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Turn a failure to read stored data into a notice."""
        try:
            yield
        except StorageError as error:
            self[f"reading {what}"] = f"{what} could not be read, and is left as it is. {error}"
