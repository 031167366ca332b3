"""The open workspace: its present value, undo, and saving after every edit. All tabs share one."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from playground.model.conversation import Conversation
from playground.model.mocks import Mock
from playground.model.workspace import Pane, Workspace
from playground.runs.undo import UndoStack

_UNDO_STEPS = 100

Move = Callable[[Workspace], Workspace]
"""It touches only what its step changed, so undoing an edit leaves later replies alone."""


class OpenWorkspace:
    def __init__(self, workspace: Workspace, save: Callable[[Workspace], None]) -> None:
        self.value = workspace
        self.lock = threading.RLock()
        self._save = save
        self.steps = UndoStack(self.update, self.lock, _UNDO_STEPS)

    @property
    def conversation(self) -> Conversation:
        return self.value.conversation

    def update(self, move: Move) -> None:
        with self.lock:
            self.value = move(self.value)
            self._save(self.value)

    def edit(self, edit: Callable[..., Conversation], *args: Any, **fields: Any) -> None:
        """Apply one of `model.edits`."""
        with self.lock:
            before = self.conversation
            after = edit(before, *args, **fields)
            is_typing = args and fields.keys() & {"text", "arguments", "description", "parameters"}
            typed_in = (args, *fields) if is_typing else None
            self.steps.take(partial(replace, conversation=before), partial(replace, conversation=after), typed_in)

    def replace_all(self, workspace: Workspace) -> None:
        with self.lock:
            before = self.value
            self.steps.take(lambda _: before, lambda _: workspace)

    def set_draft(self, name: str, text: str | None) -> None:
        with self.lock:
            drafts = {kept: draft for kept, draft in self.value.drafts.items() if kept != name}
            self.update(partial(replace, drafts=drafts if text is None else drafts | {name: text}))

    def set_mocks(self, tool_key: str, mocks: tuple[Mock, ...], typed_in: object = None) -> None:
        def move(to: tuple[Mock, ...]) -> Move:
            return lambda now: replace(now, mocks=now.mocks | {tool_key: to})

        with self.lock:
            self.steps.take(move(self.value.mocks.get(tool_key, ())), move(mocks), typed_in)

    def add_pane(self, pane: Pane) -> None:
        self.steps.take(lambda now: now.without_pane(pane.key), lambda now: now.with_pane_at(len(now.panes), pane))

    def update_pane(self, key: str, **fields: Any) -> None:
        with self.lock:
            if pane := self.value.pane(key):
                before = {name: getattr(pane, name) for name in fields}
                self.steps.take(lambda now: now.with_pane(key, **before), lambda now: now.with_pane(key, **fields))

    def remove_pane(self, key: str) -> None:
        with self.lock:
            if (pane := self.value.pane(key)) and len(self.value.panes) > 1:
                index = self.value.panes.index(pane)
                self.steps.take(lambda now: now.with_pane_at(index, pane), lambda now: now.without_pane(key))
