"""Stepping the panes through their tool loops."""

import json
from dataclasses import replace
from functools import partial

from playground.model.conversation import Message, Part, Text, ToolResult
from playground.model.errors import InputError
from playground.model.workspace import Pane, Workspace
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.workspaces.document import Document
from playground.workspaces.pane_runner import PaneRunner
from playground.workspaces.results import Proposal, proposal


class ToolLoop:
    """Answers the panes' calls, a step at a time or to the end."""

    def __init__(self, document: Document, threads: PaneRunner) -> None:
        self._document = document
        self._threads = threads
        self._rounds_left: dict[str, int] = {}
        """How many more rounds may follow each run that Run to the end is waiting for, by the run's key."""
        threads.on_reply = self._go_on

    def run(self) -> None:
        self._rounds_left = {}
        self._threads.run()

    def step(self) -> None:
        with self._document.transaction():
            self._rounds_left = {}
            if not self._advance():
                raise InputError("Every pane has answered. Run starts afresh.")

    def run_to_the_end(self) -> None:
        with self._document.transaction():
            if not self._advance():
                self._threads.run()
            self._rounds_left = dict.fromkeys(self._threads.live_runs(), self._document.value.max_rounds - 1)

    def stop(self) -> None:
        with self._document.transaction():
            self._rounds_left = {}
        self._threads.stop()

    def is_at_limit(self, pane: Pane) -> bool:
        keys = pane.thread.run_keys
        return bool(keys) and self._rounds_left.get(keys[-1]) == 0

    def proposals(self, pane: Pane) -> list[Proposal]:
        """List the pane's waiting calls with the results that they would get now."""
        calls = self._threads.waiting_calls(pane)
        return [proposal(call, self._threads.runs(pane)[-1].run, self._document.value) for call in calls]

    def answer(self, pane_key: str) -> None:
        """Send the results that the pane's calls have now."""
        with self._document.transaction():
            pane = self._document.value.pane(pane_key)
            proposals = self.proposals(pane) if pane else []
            self._threads.answer(pane_key, [made.result for made in proposals])
            self._document.update(partial(_after_answering, proposals))

    def revise_everywhere(self, pane_key: str, position: int, message: Message) -> None:
        """Revise the results at a place in a pane's thread, and in each other pane that made the same calls there."""
        with self._document.transaction():
            self._threads.revise(pane_key, position, message)
            panes = {pane.key: pane for pane in self._document.value.panes}
            given = self._results_by_call(panes.pop(pane_key), position)
            unlike = [pane.model for pane in panes.values() if not self._revise_like(pane, position, given)]
        if unlike:
            raise InputError(f"These made other calls at that step, and keep their results: {', '.join(unlike)}.")

    def _revise_like(self, pane: Pane, position: int, given: dict[tuple[str, int], ToolResult]) -> bool:
        """Give a pane another pane's results. Return False if it made other calls."""
        own = self._results_by_call(pane, position)
        message = next(iter(pane.thread.turns[position:]), None)
        if not own or own.keys() != given.keys() or not isinstance(message, Message):
            return False
        parts: list[Part] = [
            ToolResult(old.call_id, [Text(text_of(given[call].content))], given[call].is_error)
            for call, old in own.items()
        ]
        self._threads.revise(pane.key, position, replace(message, parts=parts))
        return True

    def _results_by_call(self, pane: Pane, position: int) -> dict[tuple[str, int], ToolResult]:
        """Return the results at a place in a thread, by what their call asked and how often that was asked before.

        Ids would not do, since they differ from pane to pane.
        """
        match self._threads.turns(pane)[position - 1 : position + 1]:
            case [ParsedRun() as reply, Message(role="tool") as message]:
                asked = {
                    call.id: json.dumps([call.name, call.input], sort_keys=True) for call in reply.reply.tool_calls
                }
                results = [part for part in message.parts if isinstance(part, ToolResult)]
                calls = [asked.get(result.call_id, "") for result in results]
                return {(call, calls[:n].count(call)): results[n] for n, call in enumerate(calls)}
        return {}

    def _advance(self) -> bool:
        """Make one exchange in each pane that can go on. Return False if every pane has answered."""
        panes = self._document.value.panes
        live = self._threads.live_runs()
        has_moved = bool(live)
        refusal = None
        for pane in panes:
            try:
                has_moved |= not live.intersection(pane.thread.run_keys) and self._move(pane)
            except InputError as error:  # a pane that cannot send holds up no other
                refusal = error
        if has_moved:
            return True
        if refusal:
            raise refusal
        if any(map(self._threads.waiting_calls, panes)):
            raise InputError("A call has no mock. Type its result in the pane, or add a mock on the Tools page.")
        return False

    def _needs_a_start(self, pane: Pane) -> bool:
        """Return whether the pane has no thread, or one that has ended and that answered an earlier request."""
        if pane.thread.unsent:
            return False
        if not self._threads.runs(pane):
            return True
        return not self._threads.waiting_calls(pane) and self._threads.is_stale(pane)

    def _move(self, pane: Pane) -> bool:
        """Make the pane's next exchange. Return False if there is none to make."""
        threads = self._threads
        if self._needs_a_start(pane):
            threads.start(pane)
        elif self._has_results(pane):
            self.answer(pane.key)
        elif not all(parsed.is_complete for parsed in threads.runs(pane)[-1:]):
            threads.retry(pane.key)
        elif pane.thread.unsent and not threads.waiting_calls(pane):
            threads.send_rest(pane.key)
        else:
            return False
        return True

    def _has_results(self, pane: Pane) -> bool:
        proposals = self.proposals(pane)
        return bool(proposals) and all(made.source for made in proposals)

    def _go_on(self, pane_key: str, ended: ParsedRun) -> None:
        """Answer the calls of a run that Run to the end was waiting for, and pass its rounds on to the next run."""
        rounds_left = self._rounds_left.get(ended.run.key)
        pane = self._document.value.pane(pane_key)
        if rounds_left is None or pane is None:
            return
        if rounds_left and self._has_results(pane):
            self.answer(pane_key)
            rounds_left -= 1
        pane = self._document.value.pane(pane_key) or pane
        self._rounds_left[pane.thread.run_keys[-1]] = rounds_left


def _after_answering(proposals: list[Proposal], workspace: Workspace) -> Workspace:
    """Return the workspace without the drafts of answered calls. A typed result is offered again for its tool."""
    answered = {made.call.key for made in proposals}
    drafts = {key: draft for key, draft in workspace.result_drafts.items() if key not in answered}
    typed = {made.call.name: made.text for made in proposals if made.source == "typed"}
    return replace(workspace, result_drafts=drafts, last_results=workspace.last_results | typed)
