"""The open workspace: its present value, undo, and saving after every edit. All tabs share one."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from playground.model.conversation import Conversation
from playground.model.workspace import MOST_PANES, Pane, Workspace

_UNDO_STEPS = 100


class OpenWorkspace:
    def __init__(self, workspace: Workspace, save: Callable[[Workspace], None]) -> None:
        self.value = workspace
        self.lock = threading.RLock()
        self._save = save
        self._past: deque[Conversation] = deque(maxlen=_UNDO_STEPS)
        self._future: deque[Conversation] = deque()

    @property
    def conversation(self) -> Conversation:
        return self.value.conversation

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def update(self, change: Callable[[Workspace], Workspace]) -> None:
        with self.lock:
            self.value = change(self.value)
            self._save(self.value)

    def edit(self, edit: Callable[..., Conversation], *args: Any, **fields: Any) -> None:
        """Apply one of `model.edits`, as a step that can be undone."""
        with self.lock:
            before = self.conversation
            after = edit(before, *args, **fields)
            self._past.append(before)
            self._future.clear()
            self.update(lambda workspace: replace(workspace, conversation=after))

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, source: deque[Conversation], trail: deque[Conversation]) -> None:
        with self.lock:
            if source:
                trail.append(self.conversation)
                self.update(lambda workspace: replace(workspace, conversation=source.pop()))

    def set_draft(self, name: str, text: str | None) -> None:
        with self.lock:
            drafts = {kept: draft for kept, draft in self.value.drafts.items() if kept != name}
            self.update(lambda workspace: replace(workspace, drafts=drafts if text is None else drafts | {name: text}))

    def add_pane(self, pane: Pane) -> None:
        self.update(lambda workspace: replace(workspace, panes=(*workspace.panes, pane)[:MOST_PANES]))

    def update_pane(self, key: str, **fields: Any) -> None:
        with self.lock:
            if pane := self.value.pane(key):
                self.update(lambda workspace: workspace.with_pane(replace(pane, **fields)))

    def remove_pane(self, key: str) -> None:
        with self.lock:
            if others := tuple(pane for pane in self.value.panes if pane.key != key):
                self.update(lambda workspace: replace(workspace, panes=others))
