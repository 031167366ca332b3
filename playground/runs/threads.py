"""What each pane sends, and how its thread goes on: replies, tool results and follow-ups."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from playground.dialects.registry import WIRES
from playground.model.conversation import Conversation, Message, Text, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.workspace import Pane, Thread
from playground.runs import request
from playground.runs.directory import Directory, Endpoint
from playground.runs.document import OpenWorkspace
from playground.runs.progress import Progress
from playground.runs.request import Draft
from playground.runs.run import Run
from playground.runs.runner import Runner


class Threads:
    def __init__(self, workspace: OpenWorkspace, directory: Directory, runner: Runner) -> None:
        self._workspace = workspace
        self._directory = directory
        self._runner = runner
        self._drafts: dict[str, tuple[Pane, Draft]] = {}

    def endpoint(self, pane: Pane) -> Endpoint:
        wire = WIRES[pane.dialect]
        return self._directory.endpoint(self._directory.choose(pane.connection, wire), wire)

    def draft(self, pane: Pane) -> Draft:
        """What Run would send now."""
        conversation, endpoint, setup = (
            self._workspace.conversation,
            self.endpoint(pane),
            replace(pane, thread=Thread()),
        )
        known, draft = self._drafts.get(pane.key, (None, None))
        if draft is None or known != setup or draft.conversation is not conversation or draft.endpoint != endpoint:
            draft = request.draft(conversation, pane, endpoint)
            self._drafts[pane.key] = setup, draft
        return draft

    def turns(self, pane: Pane) -> list[Message | Progress]:
        turns = (self._runner.get(turn) if isinstance(turn, str) else turn for turn in pane.thread.turns)
        return [turn for turn in turns if turn]

    def runs(self, pane: Pane) -> list[Progress]:
        return [turn for turn in self.turns(pane) if isinstance(turn, Progress)]

    def live_runs(self) -> set[str]:
        return {p.run.key for pane in self._workspace.value.panes for p in self.runs(pane) if not p.run.done}

    def follows_conversation(self, pane: Pane) -> bool:
        """False once the shared conversation no longer ends where the thread began."""
        return pane.thread.after == self._last_key()

    def waiting_calls(self, pane: Pane) -> list[ToolCall]:
        """The calls of the last reply, until they are answered."""
        runs = self.runs(pane)
        if not runs or not runs[-1].run.done or not self.follows_conversation(pane):
            return []
        later = pane.thread.turns[pane.thread.turns.index(runs[-1].run.key) + 1 :]
        if runs[-1].message is None or any(isinstance(turn, Message) and turn.role == "tool" for turn in later):
            return []
        return [part for part in runs[-1].message.parts if isinstance(part, ToolCall)]

    def run(self) -> None:
        """Start every pane's thread afresh. A pane that cannot send says why itself, and holds up no other."""
        with self._changing():
            for pane in self._workspace.value.panes:
                with suppress(InputError):
                    self._send(pane, ())

    def follow_up(self, text: str) -> None:
        """A pane that is waiting for tool results keeps the message, and sends it after them."""
        with self._changing():
            self.stop()
            for pane in self._workspace.value.panes:
                turns = (*(pane.thread.turns if self.follows_conversation(pane) else ()), Message("user", [Text(text)]))
                self._set_turns(pane, turns)
                if not self.waiting_calls(pane):
                    with suppress(InputError):
                        self._send(pane, turns)

    def answer(self, pane_key: str, results: list[ToolResult]) -> None:
        with self._changing():
            pane = self._workspace.value.pane(pane_key)
            if pane is None or [call.id for call in self.waiting_calls(pane)] != [r.call_id for r in results]:
                raise InputError("These calls are no longer waiting for results.")
            turns = pane.thread.turns
            after = turns.index(self.runs(pane)[-1].run.key) + 1
            self._send(pane, (*turns[:after], Message("tool", list(results)), *turns[after:]))

    def retry(self, pane_key: str) -> None:
        """Ask again for the pane's last reply."""
        with self._changing():
            if pane := self._workspace.value.pane(pane_key):
                turns = pane.thread.turns if self.follows_conversation(pane) else ()
                self._send(pane, turns[:-1] if turns and isinstance(turns[-1], str) else turns)

    def keep(self, pane_key: str) -> None:
        """Add the pane's thread to the shared conversation."""
        with self._changing():
            pane = self._workspace.value.pane(pane_key)
            if pane and self.follows_conversation(pane):
                self._workspace.edit(self._continued, pane)

    def remove_pane(self, pane_key: str) -> None:
        with self._changing():
            self._workspace.remove_pane(pane_key)
            self._drafts.pop(pane_key, None)

    def stop(self) -> None:
        self._runner.stop(self._workspace.value.run_keys)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._workspace.lock:
            before = self._workspace.value.run_keys
            yield
            self._runner.forget(before - self._workspace.value.run_keys)

    def _last_key(self) -> str | None:
        messages = self._workspace.conversation.messages
        return messages[-1].key if messages else None

    def _continued(self, shared: Conversation, pane: Pane) -> Conversation:
        said = (turn if isinstance(turn, Message) else turn.run.done and turn.message for turn in self.turns(pane))
        return shared.replace(messages=[*shared.messages, *(message for message in said if message)])

    def _set_turns(self, pane: Pane, turns: tuple[Message | str, ...]) -> None:
        self._workspace.update_pane(pane.key, thread=Thread(self._last_key(), turns))

    def _send(self, pane: Pane, turns: tuple[Message | str, ...]) -> None:
        draft = shared = self.draft(pane)
        if turns:
            conversation = self._continued(shared.conversation, replace(pane, thread=Thread(turns=turns)))
            draft = request.draft(conversation, pane, shared.endpoint)
        run = Run(draft.request, draft.conversion.changes, shared.digest, draft.conversation.contexts()[-1])
        self._set_turns(pane, (*turns, run.key))  # first, so that the store has a thread to keep the run for
        self._runner.start(run, draft)
