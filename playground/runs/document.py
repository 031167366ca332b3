"""The open workspace: its present value, undo, and saving after every edit. All tabs share one."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from playground.model.conversation import Conversation
from playground.model.mocks import Mock
from playground.model.workspace import Pane, Workspace

_UNDO_STEPS = 100
_SAME_TYPING_SECONDS = 2.5

Move = Callable[[Workspace], Workspace]


@dataclass
class _Step:
    """Each move touches only what the step changed, so undoing an edit leaves later replies alone."""

    back: Move
    forth: Move
    typed_in: object = None
    at: float = field(default_factory=time.monotonic)


class OpenWorkspace:
    def __init__(self, workspace: Workspace, save: Callable[[Workspace], None]) -> None:
        self.value = workspace
        self.lock = threading.RLock()
        self._save = save
        self._past: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._future: list[_Step] = []

    @property
    def conversation(self) -> Conversation:
        return self.value.conversation

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def update(self, move: Move) -> None:
        with self.lock:
            self.value = move(self.value)
            self._save(self.value)

    def step(self, back: Move, forth: Move, typed_in: object = None) -> None:
        """Make a move that can be undone. Typing that goes on in one field is one step."""
        with self.lock:
            self.update(forth)
            step, last = _Step(back, forth, typed_in), self._past[-1] if self._past else None
            if last and typed_in and last.typed_in == typed_in and step.at - last.at < _SAME_TYPING_SECONDS:
                step.back = self._past.pop().back
            self._past.append(step)
            self._future.clear()

    def edit(self, edit: Callable[..., Conversation], *args: Any, **fields: Any) -> None:
        """Apply one of `model.edits`."""
        with self.lock:
            before = self.conversation
            after = edit(before, *args, **fields)
            is_typing = args and fields.keys() & {"text", "arguments", "description", "parameters"}
            typed_in = (args, *fields) if is_typing else None
            self.step(partial(replace, conversation=before), partial(replace, conversation=after), typed_in)

    def replace_all(self, workspace: Workspace) -> None:
        with self.lock:
            before = self.value
            self.step(lambda _: before, lambda _: workspace)

    def undo(self) -> None:
        with self.lock:
            if self._past:
                self.update(self._past[-1].back)
                self._future.append(self._past.pop())

    def redo(self) -> None:
        with self.lock:
            if self._future:
                self.update(self._future[-1].forth)
                self._past.append(self._future.pop())

    def set_draft(self, name: str, text: str | None) -> None:
        with self.lock:
            drafts = {kept: draft for kept, draft in self.value.drafts.items() if kept != name}
            self.update(partial(replace, drafts=drafts if text is None else drafts | {name: text}))

    def set_mocks(self, tool_key: str, mocks: tuple[Mock, ...], typed_in: object = None) -> None:
        def move(to: tuple[Mock, ...]) -> Move:
            return lambda now: replace(now, mocks=now.mocks | {tool_key: to})

        with self.lock:
            self.step(move(self.value.mocks.get(tool_key, ())), move(mocks), typed_in)

    def add_pane(self, pane: Pane) -> None:
        self.step(lambda now: now.without_pane(pane.key), lambda now: now.with_pane_at(len(now.panes), pane))

    def update_pane(self, key: str, **fields: Any) -> None:
        with self.lock:
            if pane := self.value.pane(key):
                before = {name: getattr(pane, name) for name in fields}
                self.step(lambda now: now.with_pane(key, **before), lambda now: now.with_pane(key, **fields))

    def remove_pane(self, key: str) -> None:
        with self.lock:
            if (pane := self.value.pane(key)) and len(self.value.panes) > 1:
                index = self.value.panes.index(pane)
                self.step(lambda now: now.with_pane_at(index, pane), lambda now: now.without_pane(key))
