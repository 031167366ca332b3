"""Credentials in the OS keyring, or in memory if there is no keyring."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

lazy import keyring  # finding a backend takes a quarter of a second, which a start without keys need not wait for
lazy from keyring.backend import KeyringBackend

from playground.connections.connection import Credentials
from playground.model.errors import StorageError
from playground.store.records import dump, load

logger = logging.getLogger(__name__)

SERVICE = "llm-api-playground"


class Keyring:
    """The saved credentials. They are named by connection and origin, so no other server can be given a key."""

    def __init__(self) -> None:
        self._known: dict[str, Credentials] = {}
        self._unsaved: set[str] = set()
        self._unreadable: set[str] = set()
        self._failure: str | None = None
        self._lock = threading.Lock()

    @property
    def trouble(self) -> str | None:
        """Why keys cannot be saved, or None if they can."""
        return "No OS keyring was found." if self._backend is None else self._failure

    @property
    def has_unreadable(self) -> bool:
        return bool(self._unreadable - self._unsaved)

    def is_saved(self, name: str, origin: str) -> bool:
        return _username(name, origin) not in self._unsaved

    def get(self, name: str, origin: str) -> Credentials:
        username = _username(name, origin)
        with self._lock:
            if username not in self._known:
                self._known[username] = Credentials()  # asked once, or a locked keyring would prompt on every click
                self._unreadable.add(username)
                with self._guarded():
                    text = self._backend.get_password(SERVICE, username) if self._backend else None
                    if text:
                        self._known[username] = load(Credentials, text)
                    self._unreadable.discard(username)
            return self._known[username]

    def try_again(self) -> None:
        """Make `get` ask the keyring again for the credentials that could not be read."""
        with self._lock:
            for username in self._unreadable - self._unsaved:
                self._known.pop(username, None)

    def put(self, name: str, origin: str, credentials: Credentials) -> None:
        """Save credentials. Ones that could not be read are not overwritten, since they may hold more than these."""
        username = _username(name, origin)
        self._known[username] = credentials
        self._unsaved.add(username)
        if self._backend and username not in self._unreadable:
            with self._guarded():
                self._backend.set_password(SERVICE, username, dump(credentials))
                self._unsaved.discard(username)

    def delete(self, name: str, origin: str) -> None:
        username = _username(name, origin)
        self._known[username] = Credentials()
        with self._guarded():
            if self._backend and self._backend.get_password(SERVICE, username) is not None:
                self._backend.delete_password(SERVICE, username)
            self._unreadable.discard(username)
            return
        raise StorageError(f"{self._failure} Anything that it holds for `{username}` is still there.")

    @cached_property
    def _backend(self) -> KeyringBackend | None:
        with self._guarded():
            chosen = keyring.get_keyring()
            backends = getattr(chosen, "backends", [chosen])
            # Backends below priority 1 are keyring's stand-ins, some of which write keys to a plain file.
            return next((backend for backend in backends if backend.priority >= 1), None)
        return None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Note a failure of the keyring in `trouble`, and go on after the `with` block."""
        try:
            yield
            self._failure = None
        except Exception as error:  # each backend raises its own platform's errors
            self._failure = f"The OS keyring is locked or failed ({type(error).__name__})."
            logger.warning(self._failure)


def _username(name: str, origin: str) -> str:
    return f"{name}@{origin}"
