"""The steps that can be undone and redone."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager

_SAME_TYPING_SECONDS = 2.5


class UndoStack[T]:
    """Undo and Redo over steps of type T, each of which says how to go back.

    Reverting a step returns the step that leads forward again, made from the state as it is at that moment. So Redo
    restores exactly what Undo took, with whatever had been added since the step was made.
    """

    def __init__(
        self, revert: Callable[[T], T], transaction: Callable[[], AbstractContextManager[object]], max_steps: int
    ) -> None:
        self._revert = revert
        self._transaction = transaction
        self._past: deque[T] = deque(maxlen=max_steps)
        self._future: deque[T] = deque()
        self._typed_in: object = None
        self._typed_at = 0.0

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def push(self, step: T, typed_in: object = None) -> None:
        """Add a step that has been made. Typing that goes on in the field `typed_in` joins the step before."""
        now = time.monotonic()
        is_same_typing = typed_in and typed_in == self._typed_in and now - self._typed_at < _SAME_TYPING_SECONDS
        if not is_same_typing:
            self._past.append(step)
        self._typed_in = typed_in
        self._typed_at = now
        self._future.clear()

    def undo(self) -> None:
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def _move(self, source: deque[T], target: deque[T]) -> None:
        with self._transaction():
            if source:
                step = source.pop()
                target.append(self._revert(step))
                self._typed_in = None
