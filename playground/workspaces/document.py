"""A workspace that is being edited: its present value, and undo."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from playground.model import edits
from playground.model.conversation import AnyTool, Conversation
from playground.model.mocks import Mock
from playground.model.undo import UndoStack
from playground.model.workspace import Pane, ResultDraft, Workspace
from playground.workspaces.steps import Step

_MAX_UNDO_STEPS = 100
_TYPED_FIELDS = {"text", "arguments", "description", "parameters", "stop"}


class Document:
    """Holds a workspace's value. Any thread may read it, and every change goes through `transaction`."""

    def __init__(self, value: Workspace, on_change: Callable[[Workspace], None]) -> None:
        """`on_change` gets the earlier value after each change. It is called with no lock held, so it may wait."""
        self.value = value
        self.revision = 0
        """Counts the user's changes, so that a tab can tell whether another has made one."""
        self.steps = UndoStack(self._revert, self.transaction, _MAX_UNDO_STEPS)
        self._on_change = on_change
        self._lock = threading.RLock()
        self._is_changing = False
        self._is_undoable = False
        self._typed_in: object = None
        self._offered: tuple[Conversation, tuple[str, ...], Conversation] = (value.conversation, (), value.conversation)

    @property
    def conversation(self) -> Conversation:
        return self.value.conversation

    @property
    def offered(self) -> Conversation:
        """The conversation without the tools that are switched off. It stays the same object until an edit."""
        value = self.value
        whole, tools_off, offered = self._offered
        if whole is not value.conversation or tools_off != value.tools_off:
            offered = value.conversation
            for tool in value.conversation.tools:
                if tool.key in value.tools_off:
                    offered = edits.withhold_tool(offered, tool.key)
            self._offered = (value.conversation, value.tools_off, offered)
        return offered

    @contextmanager
    def transaction(self, *, is_automatic: bool = False) -> Iterator[None]:
        """Make all the changes inside it one change, and at most one undo step. Transactions may nest."""
        with ExitStack() as after_unlocking, self._lock:
            if self._is_changing:
                yield
                return
            before = self.value
            self._is_changing = True
            self._is_undoable = False
            try:
                yield
            finally:
                self._is_changing = False
                if self.value is not before:
                    self.revision += 0 if is_automatic else 1
                    if self._is_undoable:
                        self.steps.push(Step(before, self.value), self._typed_in)
                    after_unlocking.callback(self._on_change, before)

    def update(self, change: Callable[[Workspace], Workspace]) -> None:
        """Change the workspace. By itself this makes no undo step."""
        with self.transaction():
            self.value = change(self.value)

    def update_undoably(self, change: Callable[[Workspace], Workspace], typed_in: object = None) -> None:
        with self.transaction():
            self.value = change(self.value)
            self._is_undoable = True
            self._typed_in = typed_in

    def edit(self, edit: Callable[..., Conversation], *args: Any, **fields: Any) -> None:
        """Apply one of `model.edits` to the conversation."""
        typed_in = (args, *fields) if fields.keys() & _TYPED_FIELDS else None
        self.update_undoably(lambda now: replace(now, conversation=edit(now.conversation, *args, **fields)), typed_in)

    def put_tools(self, tools: list[AnyTool]) -> None:
        """Add tools. One with a name in use replaces that tool, and any unfinished schema of it."""
        names = {tool.name for tool in tools}
        with self.transaction():
            self.edit(edits.put_tools, tools)
            for tool in self.conversation.tools:
                if tool.name in names:
                    self.set_schema_draft(tool.key, None)

    def delete_tool(self, key: str) -> None:
        """Delete a tool with its mocks."""
        with self.transaction():
            self.edit(edits.delete_tool, key)
            self.update(Workspace.without_unused_tool_data)

    def switch_tool(self, key: str, is_on: bool) -> None:
        """Offer a tool to the models, or keep it without sending it."""
        with self.transaction():
            others = tuple(other for other in self.value.tools_off if other != key)
            self.update_undoably(partial(replace, tools_off=others if is_on else (*others, key)))

    def set_schema_draft(self, tool_key: str, text: str | None) -> None:
        """Keep the text of a schema that is not valid yet. None discards it."""
        with self.transaction():
            drafts = {key: draft for key, draft in self.value.schema_drafts.items() if key != tool_key}
            if text is not None:
                drafts[tool_key] = text
            self.update(lambda now: replace(now, schema_drafts=drafts))

    def update_result_draft(self, call_key: str, **fields: Any) -> None:
        with self.transaction():
            draft = replace(self.value.result_drafts.get(call_key, ResultDraft()), **fields)
            self.update(lambda now: replace(now, result_drafts=now.result_drafts | {call_key: draft}))

    def set_mocks(self, tool_key: str, mocks: tuple[Mock, ...], typed_in: object = None) -> None:
        self.update_undoably(lambda now: replace(now, mocks=now.mocks | {tool_key: mocks}), typed_in)

    def add_pane(self, pane: Pane) -> None:
        self.update_undoably(lambda now: now.with_new_pane(pane))

    def update_pane(self, key: str, **fields: Any) -> None:
        self.update_undoably(lambda now: now.with_pane(key, **fields))

    def remove_pane(self, key: str) -> None:
        self.update_undoably(lambda now: now.without_pane(key))

    def _revert(self, step: Step) -> Step:
        before = self.value
        self.update(step.reverted)
        return Step(before, self.value)
