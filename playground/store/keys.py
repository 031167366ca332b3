"""Credentials in the OS keyring, or in memory where there is none to be had."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from playground.runs.connections import Credentials
from playground.store.database import dump, load

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "llm-api-playground"


class Keyring:
    """Entries are named by connection and origin, so a key cannot be found for any other server."""

    def __init__(self) -> None:
        self._known: dict[str, Credentials] = {}
        self._unsaved: set[str] = set()
        self._failure: str | None = None

    @property
    def trouble(self) -> str | None:
        """Why keys cannot be kept, if that is so."""
        return "No OS keyring was found." if self._backend is None else self._failure

    def is_saved(self, name: str, origin: str) -> bool:
        return _entry(name, origin) not in self._unsaved

    def get(self, name: str, origin: str) -> Credentials:
        entry = _entry(name, origin)
        if entry not in self._known:
            self._known[entry] = Credentials()  # asked once, or a locked keyring would prompt on every click
            with self._guarded():
                if self._backend and (text := self._backend.get_password(SERVICE, entry)):
                    self._known[entry] = load(Credentials, text)
        return self._known[entry]

    def put(self, name: str, origin: str, credentials: Credentials) -> None:
        entry = _entry(name, origin)
        self._known[entry] = credentials
        self._unsaved.add(entry)
        with self._guarded():
            if self._backend:
                self._backend.set_password(SERVICE, entry, dump(credentials))
                self._unsaved.discard(entry)

    def delete(self, name: str, origin: str) -> None:
        entry = _entry(name, origin)
        self._known[entry] = Credentials()
        with self._guarded():
            if self._backend and self._backend.get_password(SERVICE, entry) is not None:
                self._backend.delete_password(SERVICE, entry)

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


def _entry(name: str, origin: str) -> str:
    return f"{name}@{origin}"
