"""The steps that can be undone and redone."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import RLock
from typing import Generic, TypeVar

T = TypeVar("T")
_SAME_TYPING_SECONDS = 2.5


@dataclass
class _Step(Generic[T]):
    back: T
    forth: T
    typed_in: object
    at: float = field(default_factory=time.monotonic)


class UndoStack(Generic[T]):
    def __init__(self, apply: Callable[[T], None], lock: RLock, most_steps: int) -> None:
        """`lock` is the one that guards whatever `apply` changes."""
        self._apply = apply
        self._lock = lock
        self._past: deque[_Step[T]] = deque(maxlen=most_steps)
        self._future: list[_Step[T]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def take(self, back: T, forth: T, typed_in: object = None) -> None:
        """Typing that goes on in one field is one step."""
        with self._lock:
            self._apply(forth)
            step, last = _Step(back, forth, typed_in), self._past[-1] if self._past else None
            if last and typed_in and last.typed_in == typed_in and step.at - last.at < _SAME_TYPING_SECONDS:
                step.back = self._past.pop().back
            self._past.append(step)
            self._future.clear()

    def undo(self) -> None:
        with self._lock:
            if self._past:
                self._apply(self._past[-1].back)
                self._future.append(self._past.pop())

    def redo(self) -> None:
        with self._lock:
            if self._future:
                self._apply(self._future[-1].forth)
                self._past.append(self._future.pop())
