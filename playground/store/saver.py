"""Saving that goes on after a failure, such as a full disk."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Collection

from playground.model.errors import StorageError

logger = logging.getLogger(__name__)


class Saver:
    """Makes each write, and keeps the ones that fail, with their data, until they succeed."""

    def __init__(self) -> None:
        self._failed: dict[tuple[str, str], Callable[[], None]] = {}
        self._cause = ""
        self._lock = threading.RLock()

    @property
    def warning(self) -> str | None:
        """What is still unsaved and why, or None if all is saved."""
        counts = Counter(noun for noun, _ in list(self._failed))
        if not counts:
            return None
        things = ", ".join(f"{number:,} {noun}{'s' if number > 1 else ''}" for noun, number in counts.items())
        return f"{things} could not be saved, and will be lost when the app stops. {self._cause}"

    def save(self, noun: str, key: str, write: Callable[[], None]) -> None:
        """Save the thing that `noun` and `key` name. If that works, try the earlier failures again."""
        with self._lock:
            if self._attempt((noun, key), write):
                self.retry()

    def retry(self) -> None:
        with self._lock:
            for name, write in list(self._failed.items()):
                self._attempt(name, write)

    def discard(self, noun: str, keys: Collection[str] | None) -> None:
        """Give up on things that have been deleted. None stands for all of their kind."""
        with self._lock:
            for kind, key in list(self._failed):
                if kind == noun and (keys is None or key in keys):
                    del self._failed[kind, key]

    def _attempt(self, name: tuple[str, str], write: Callable[[], None]) -> bool:
        try:
            write()
        except StorageError as error:
            if name not in self._failed:
                logger.warning("A %s could not be saved: %s", name[0], error)
            self._failed[name] = write
            self._cause = str(error)
            return False
        self._failed.pop(name, None)
        return True
