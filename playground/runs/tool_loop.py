"""The tool loop: the results that a reply's calls get, and stepping through it."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache

from playground.dialects.shared.schema_check import faults
from playground.model import mocks
from playground.model.conversation import Message, Part, Text, Tool, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import encode, parse
from playground.model.workspace import Pane, Workspace
from playground.runs.asked import text_of
from playground.runs.document import OpenWorkspace
from playground.runs.progress import Progress
from playground.runs.threads import Threads


@dataclass(frozen=True, slots=True)
class Proposal:
    """The result that a call gets unless the user changes it."""

    text: str
    is_error: bool
    source: str | None
    """`typed`, `mock` or `check`. None means that there is none yet, so the user must be asked."""

    def result(self, call: ToolCall) -> ToolResult:
        return ToolResult(call.id, [Text(self.text)], self.is_error)


def argument_faults(call: ToolCall, workspace: Workspace) -> list[str]:
    tools = workspace.conversation.tools
    tool = next((tool for tool in tools if isinstance(tool, Tool) and tool.name == call.name), None)
    if tool is None:
        is_known = any(not isinstance(other, Tool) for other in tools)  # it may be a vendor's own
        return [] if is_known else [f"There is no tool named `{call.name}`."]
    return [] if call.freeform else _faults(call.arguments_text or "{}", encode(tool.parameters or {"type": "object"}))


@lru_cache(maxsize=256)
def _faults(arguments: str, schema: bytes) -> list[str]:
    return faults(arguments, parse(schema.decode()))


def proposal(call: ToolCall, workspace: Workspace) -> Proposal:
    if problems := argument_faults(call, workspace):
        made = Proposal(f"The call is not valid. {' '.join(problems)}", True, "check")
    elif mock := mocks.choose(workspace.mocks_of(call.name), call.input or {}):
        made = Proposal(mock.filled(call.input or {}), mock.is_error, "mock")
    else:
        made = Proposal(workspace.drafts.get(f"result/{call.name}", ""), False, None)  # the last that was typed for it
    text, flag = (workspace.drafts.get(f"{what}/{call.key}") for what in ("result", "failed"))
    is_error = made.is_error if flag is None else flag == "yes"
    return Proposal(made.text, is_error, made.source) if text is None else Proposal(text, is_error, "typed")


class ToolLoop:
    def __init__(self, workspace: OpenWorkspace, threads: Threads) -> None:
        self._workspace = workspace
        self._threads = threads
        self._rounds_left: dict[str, int] = {}
        """For each pane that is running to the end."""
        threads.when_answered = self._go_on

    def run(self) -> None:
        self._rounds_left = {}
        self._threads.run()

    def step(self) -> None:
        self._advance({})

    def run_to_the_end(self) -> None:
        workspace = self._workspace.value
        self._advance({pane.key: workspace.most_rounds - 1 for pane in workspace.panes})

    def stop(self) -> None:
        self._rounds_left = {}
        self._threads.stop()

    def is_at_limit(self, pane: Pane) -> bool:
        return self._rounds_left.get(pane.key) == 0

    def answer(self, pane_key: str) -> None:
        """Send the results that the pane's calls have now."""
        with self._workspace.lock:
            workspace = self._workspace.value
            calls = self._threads.waiting_calls(pane) if (pane := workspace.pane(pane_key)) else []
            proposals = [proposal(call, workspace) for call in calls]
            self._threads.answer(pane_key, [made.result(call) for call, made in zip(calls, proposals, strict=True)])
            for call, made in zip(calls, proposals, strict=True):
                self._clear_drafts(call, made)

    def share_results(self, pane_key: str, position: int) -> None:
        """The results at this place in a pane's thread go to each other pane that made the same calls there."""
        workspace = self._workspace.value
        given = self._results_by_call(pane, position) if (pane := workspace.pane(pane_key)) else {}
        unlike = []
        for other in (other for other in workspace.panes if other.key != pane_key):
            own, message = self._results_by_call(other, position), next(iter(other.thread.turns[position:]), None)
            if own and own.keys() == given.keys() and isinstance(message, Message):
                parts: list[Part] = [
                    ToolResult(old.call_id, [Text(text_of(given[call].content))], given[call].is_error)
                    for call, old in own.items()
                ]
                self._threads.revise(other.key, position, replace(message, parts=parts))
            else:
                unlike.append(other.model)
        if unlike:
            raise InputError(f"These made other calls at that step, and keep their results: {', '.join(unlike)}.")

    def _results_by_call(self, pane: Pane, position: int) -> dict[tuple[str, int], ToolResult]:
        """Ids differ from pane to pane, so a call is known by what it asks, and by how often that was asked before."""
        match self._threads.turns(pane)[position - 1 : position + 1]:
            case [Progress() as reply, Message(role="tool") as message]:
                asked = {
                    call.id: json.dumps([call.name, call.input], sort_keys=True) for call in reply.reply.tool_calls
                }
                results = [part for part in message.parts if isinstance(part, ToolResult)]
                calls = [asked.get(result.call_id, "") for result in results]
                return {(call, calls[:n].count(call)): results[n] for n, call in enumerate(calls)}
        return {}

    def _clear_drafts(self, call: ToolCall, sent: Proposal) -> None:
        if sent.source == "typed":
            self._workspace.set_draft(f"result/{call.name}", sent.text)
        for name in self._workspace.value.drafts.keys() & {f"result/{call.key}", f"failed/{call.key}"}:
            self._workspace.set_draft(name, None)

    def _advance(self, rounds_left: dict[str, int]) -> None:
        with self._threads.changing():
            self._rounds_left = rounds_left
            threads, panes = self._threads, self._workspace.value.panes
            live = threads.live_runs()
            idle = [pane for pane in panes if not live.intersection(pane.thread.run_keys)]
            fresh = [pane for pane in idle if self._needs_a_start(pane)]
            moved = [pane for pane in idle if pane not in fresh and self._move(pane)]
            threads.run(fresh)
            if live or fresh or moved:
                return
            if any(map(threads.waiting_calls, panes)):
                raise InputError("A call has no mock. Type its result in the pane, or add a mock on the Tools page.")
            if not rounds_left:
                raise InputError("Every pane has answered. Run starts afresh.")
            threads.run()

    def _needs_a_start(self, pane: Pane) -> bool:
        """It has no thread, or one that has ended and that answered an earlier request."""
        is_over = not self._threads.waiting_calls(pane) and not pane.thread.unsent
        return not self._threads.runs(pane) or (is_over and self._threads.is_stale(pane))

    def _move(self, pane: Pane) -> bool:
        threads = self._threads
        if self._has_results(pane):
            self.answer(pane.key)
        elif not all(progress.is_complete for progress in threads.runs(pane)[-1:]):
            threads.retry(pane.key)
        elif pane.thread.unsent and not threads.waiting_calls(pane):
            threads.send_rest(pane.key)
        else:
            return False
        return True

    def _has_results(self, pane: Pane) -> bool:
        calls = self._threads.waiting_calls(pane)
        return bool(calls) and all(proposal(call, self._workspace.value).source for call in calls)

    def _go_on(self, pane: Pane) -> None:
        if not self._threads.waiting_calls(pane):
            self._rounds_left.pop(pane.key, None)
        elif self._rounds_left.get(pane.key) and self._has_results(pane):
            self._rounds_left[pane.key] -= 1
            self.answer(pane.key)
