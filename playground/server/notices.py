"""What the user must know about their saved work, by topic."""

from collections.abc import Iterator
from contextlib import contextmanager

from playground.model.errors import StorageError


class Notices(dict[str, str]):
    @contextmanager
    def saving(self, topic: str) -> Iterator[None]:
        try:
            yield
            self.pop(topic, None)
        except StorageError as error:
            self[topic] = f"The {topic} could not be saved, and lasts only until the app stops. {error}"

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            self[f"reading {what}"] = f"{what} could not be read, and is left as it is. {error}"
