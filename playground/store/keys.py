"""Credentials in the OS keyring, or in memory where there is none to be had."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from playground.connections.connection import Credentials
from playground.model.errors import StorageError
from playground.store.records import dump, load

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

logger = logging.getLogger(__name__)

SERVICE = "llm-api-playground"


class Keyring:
    """Entries are named by connection and origin, so a key cannot be found for any other server."""

    def __init__(self) -> None:
        self._known: dict[str, Credentials] = {}
        self._unsaved: set[str] = set()
        self._unreadable: set[str] = set()
        self._failure: str | None = None
        self._lock = threading.Lock()

    @property
    def trouble(self) -> str | None:
        """Why keys cannot be kept, if that is so."""
        return "No OS keyring was found." if self._backend is None else self._failure

    @property
    def has_unreadable(self) -> bool:
        return bool(self._unreadable - self._unsaved)

    def is_saved(self, name: str, origin: str) -> bool:
        return _entry(name, origin) not in self._unsaved

    def get(self, name: str, origin: str) -> Credentials:
        entry = _entry(name, origin)
        with self._lock:
            if entry not in self._known:
                self._known[entry] = Credentials()  # asked once, or a locked keyring would prompt on every click
                self._unreadable.add(entry)
                with self._guarded():
                    if self._backend and (text := self._backend.get_password(SERVICE, entry)):
                        self._known[entry] = load(Credentials, text)
                    self._unreadable.discard(entry)
            return self._known[entry]

    def try_again(self) -> None:
        with self._lock:
            for entry in self._unreadable - self._unsaved:
                self._known.pop(entry, None)

    def put(self, name: str, origin: str, credentials: Credentials) -> None:
        """An entry that could not be read is not overwritten, since it may hold more than is given here."""
        entry = _entry(name, origin)
        self._known[entry] = credentials
        self._unsaved.add(entry)
        if self._backend and entry not in self._unreadable:
            with self._guarded():
                self._backend.set_password(SERVICE, entry, dump(credentials))
                self._unsaved.discard(entry)

    def delete(self, name: str, origin: str) -> None:
        entry = _entry(name, origin)
        self._known[entry] = Credentials()
        with self._guarded():
            if self._backend and self._backend.get_password(SERVICE, entry) is not None:
                self._backend.delete_password(SERVICE, entry)
            self._unreadable.discard(entry)
            return
        raise StorageError(f"{self._failure} Anything that it holds for `{entry}` is still there.")

    @cached_property
    def _backend(self) -> "KeyringBackend | None":
        import keyring  # finding a backend takes a quarter of a second, which a start without keys need not wait for

        with self._guarded():
            chosen = keyring.get_keyring()
            # Backends below priority 1 are keyring's stand-ins, some of which write keys to a plain file.
            return next((backend for backend in getattr(chosen, "backends", [chosen]) if backend.priority >= 1), None)
        return None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
            self._failure = None
        except Exception as error:  # each backend raises its own platform's errors
            self._failure = f"The OS keyring is locked or failed ({type(error).__name__})."
            logger.warning(self._failure)


def _entry(name: str, origin: str) -> str:
    return f"{name}@{origin}"
