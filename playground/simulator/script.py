"""Following a scenario's script, for as long as the calls and their results are the scenario's own."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from playground.dialects.registry import DIALECTS
from playground.model import mocks
from playground.model.conversation import DialectName, Message, Text, ToolCall, ToolResult
from playground.model.jsontext import Json
from playground.scenarios.library import BY_QUESTION
from playground.scenarios.scenario import Line, Scenario


@dataclass(frozen=True, slots=True)
class ScriptState:
    """Where a conversation stands in its scenario's script, if it has one."""

    line: Line | None = None
    """The next scripted reply."""
    has_other_result: bool = False
    """The script's calls were made, but a result is not the one that the scenario's mocks give."""


class _Exchange(NamedTuple):
    """A call with its result, in a form that can be sorted and compared."""

    call: str
    result: str
    is_error: bool


def script_state(question: str, messages: list[Message], dialect: DialectName) -> ScriptState:
    """Compare the messages from a question onwards with the script for that question."""
    scenario = BY_QUESTION.get(question)
    position = sum(message.role == "assistant" for message in messages)
    if scenario is None or position >= len(scenario.script):
        return ScriptState()
    given = _given(messages, dialect)
    scripted = _scripted(scenario, position, dialect)
    if given == scripted:
        return ScriptState(scenario.script[position])
    return ScriptState(has_other_result=[each.call for each in given] == [each.call for each in scripted])


def _given(messages: list[Message], dialect: DialectName) -> list[_Exchange]:
    parts = [part for message in messages for part in message.parts]
    calls = {part.id: part for part in parts if isinstance(part, ToolCall)}
    exchanges = []
    for result in parts:
        if isinstance(result, ToolResult):
            call = calls.get(result.call_id, ToolCall(result.call_id, "", {}))
            text = "".join(part.text if isinstance(part, Text) else f"<{part.kind}>" for part in result.content)
            exchanges.append(_exchange(call.name, call.input, text, result.is_error, dialect))
    return sorted(exchanges)


def _scripted(scenario: Scenario, position: int, dialect: DialectName) -> list[_Exchange]:
    exchanges = []
    for line in scenario.script[:position]:
        for name, arguments in line.calls:
            mock = mocks.choose(scenario.mocks[name], arguments) or mocks.Mock()
            exchanges.append(_exchange(name, arguments, mock.filled(arguments), mock.is_error, dialect))
    return sorted(exchanges)


def _exchange(name: str, arguments: Json | None, text: str, is_error: bool, dialect: DialectName) -> _Exchange:
    call = json.dumps([name, arguments], sort_keys=True)
    has_no_flag = "is_error" in DIALECTS[dialect].paths  # such a dialect says it in the result's text
    if is_error and has_no_flag:
        return _Exchange(call, f"Error: {text}", False)
    return _Exchange(call, text, is_error)
