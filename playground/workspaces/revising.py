"""Giving every pane the results that the user revised in one."""

import json
from dataclasses import replace

from playground.model.conversation import Message, Part, Text, ToolResult
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.workspaces.document import Document
from playground.workspaces.pane_runner import PaneRunner

ResultsByCall = dict[tuple[str, int], ToolResult]
"""Results by their call's name and arguments, and the number of equal calls before it. Ids differ between panes."""


def revise_everywhere(
    document: Document, pane_runner: PaneRunner, pane_key: str, position: int, message: Message
) -> None:
    """Revise the results at a place in a pane's thread, and in each other pane that made the same calls there."""
    with document.transaction():
        pane_runner.revise(pane_key, position, message)
        panes = {pane.key: pane for pane in document.value.panes}
        given = _results_by_call(pane_runner, panes.pop(pane_key), position)
        unlike = []
        for pane in panes.values():
            was_revised = _revise_like(pane_runner, pane, position, given)
            if not was_revised:
                unlike.append(pane.model)
    if unlike:
        raise InputError(f"These made other calls at that step, and keep their results: {', '.join(unlike)}.")


def _revise_like(pane_runner: PaneRunner, pane: Pane, position: int, given: ResultsByCall) -> bool:
    """Give a pane another pane's results. Return False if it made other calls."""
    own = _results_by_call(pane_runner, pane, position)
    message = next(iter(pane.thread.turns[position:]), None)
    if not own or own.keys() != given.keys() or not isinstance(message, Message):
        return False
    parts: list[Part] = [
        ToolResult(old.call_id, [Text(text_of(given[call].content))], given[call].is_error) for call, old in own.items()
    ]
    pane_runner.revise(pane.key, position, replace(message, parts=parts))
    return True


def _results_by_call(pane_runner: PaneRunner, pane: Pane, position: int) -> ResultsByCall:
    match pane_runner.turns(pane)[position - 1 : position + 1]:
        case [ParsedRun() as parsed, Message(role="tool") as message]:
            signatures = {call.id: json.dumps([call.name, call.input], sort_keys=True) for call in parsed.calls}
            results = [part for part in message.parts if isinstance(part, ToolResult)]
            calls = [signatures.get(result.call_id, "") for result in results]
            return {(call, calls[:index].count(call)): results[index] for index, call in enumerate(calls)}
    return {}
