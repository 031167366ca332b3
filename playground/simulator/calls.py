"""Which tools the simulator calls, and with what."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from playground.dialects.shared.schema_check import faults
from playground.model.conversation import Conversation, DialectName, Message, Part, Text, Tool, ToolCall
from playground.model.jsontext import Json, encode
from playground.model.settings import NamedTool
from playground.scenarios.scenario import Line
from playground.simulator.caution import is_named_in, only_reads
from playground.simulator.sampling import sample
from playground.simulator.script import ScriptState, script_state

Call = tuple[str, Json | str]

_MAX_CALLS = 4
_NAME = r"[A-Z][\w-]+(?: [A-Z][\w-]+)?"
_NAMES = re.compile(rf"(?<=[a-z] ){_NAME}(?:, {_NAME}){{0,4}},? (?:and|or) {_NAME}")


def text_of(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts if isinstance(part, Text))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{4,}", text.lower()))


def _not_yet_made(wanted: list[Call], made: Counter[str]) -> list[Call]:
    """List the wanted calls that are still due. Each call made to a tool settles the first that is wanted of it."""
    due = []
    seen = Counter[str]()
    for name, given in wanted:
        seen[name] += 1
        if seen[name] > made[name]:
            due.append((name, given))
    return due


@dataclass
class Turn:
    """The user's last question, and what has been done about it so far."""

    conversation: Conversation
    dialect: DialectName

    @cached_property
    def _start(self) -> int:
        messages = self.conversation.messages
        for index in reversed(range(len(messages))):
            if messages[index].role == "user" and text_of(messages[index].parts):
                return index
        return 0

    @cached_property
    def messages(self) -> list[Message]:
        return self.conversation.messages[self._start :]

    @cached_property
    def question(self) -> str:
        return next((text_of(message.parts) for message in self.messages if message.role == "user"), "")

    @cached_property
    def parts(self) -> list[Part]:
        return [part for message in self.messages for part in message.parts]

    @cached_property
    def _tools(self) -> list[Tool]:
        choice = self.conversation.settings.tool_choice
        allowed = [choice.name] if isinstance(choice, NamedTool) else self.conversation.settings.allowed_tools
        tools = [] if choice == "none" else [tool for tool in self.conversation.tools if isinstance(tool, Tool)]
        return [tool for tool in tools if not allowed or tool.name in allowed]

    @cached_property
    def _callable(self) -> list[Tool]:
        """The tools that only read, and those that the request names or forces."""
        if self._is_forced and len(self._tools) == 1:
            return self._tools
        # Agents put reminders that name their tools before the user's own words.
        texts = [part.text for message in self.messages[:1] for part in message.parts if isinstance(part, Text)]
        asked = texts[-1] if texts else ""
        return [tool for tool in self._tools if only_reads(tool) or is_named_in(asked, tool)]

    @property
    def has_withheld_tools(self) -> bool:
        return len(self._callable) < len(self._tools)

    @cached_property
    def _is_forced(self) -> bool:
        return self.conversation.settings.tool_choice not in (None, "auto", "none")

    @cached_property
    def _script(self) -> ScriptState:
        return script_state(self.question, self.messages, self.dialect)

    @cached_property
    def line(self) -> Line | None:
        """The scripted reply, for as long as the request still fits the script."""
        line = self._script.line
        if line is None:
            return None
        tools = {tool.name: tool.parameters or {} for tool in self._tools}
        are_offered = all(
            name in tools and not faults(encode(given).decode(), tools[name]) for name, given in line.calls
        )
        is_serial = self.conversation.settings.parallel_calls is False and line.calls[1:]
        fits = are_offered and (line.calls or not self._is_forced)
        return line if fits and not is_serial else None

    @cached_property
    def calls(self) -> list[Call]:
        """The next calls: the script's, or else to the tool that best fits the question and any that it names."""
        if self.line:
            return list(self.line.calls)
        if not self._callable or (self._script.has_other_result and not self._is_forced):
            return []
        question_words = _words(self.question)
        tools = self._callable
        fit = {tool.name: len(question_words & _words(f"{tool.name} {tool.description or ''}")) for tool in tools}
        asked_for = [tool for tool in tools if not only_reads(tool)]
        best = max(asked_for or tools, key=lambda tool: fit[tool.name])
        others = [tool for tool in tools if tool is not best and _words(tool.name)]
        named = [tool for tool in others if _words(tool.name) <= question_words]
        wanted = [call for tool in (best, *named[:_MAX_CALLS]) for call in self._calls_to(tool)][:_MAX_CALLS]
        made = Counter(part.name for part in self.parts if isinstance(part, ToolCall))
        due = _not_yet_made(wanted, made)
        has_called = any(isinstance(p, ToolCall) for message in self.conversation.messages for p in message.parts)
        if self._is_forced:
            due = due or wanted
        elif has_called and (not fit[best.name] or (made and not set(made) <= {name for name, _ in wanted})):
            due = []
        return due[:1] if self.conversation.settings.parallel_calls is False else due

    def _calls_to(self, tool: Tool) -> list[Call]:
        """Return the calls to a tool. A question about several places gets a call for each."""
        if tool.freeform is not None:
            return [(tool.name, self.question[:300])]
        found = _NAMES.search(self.question[:2000])
        questions = (
            [self.question.replace(found[0], name) for name in re.findall(_NAME, found[0])]
            if found
            else [self.question]
        )
        samples = [sample(tool.parameters or {"type": "object"}, question) for question in questions]
        return [
            (tool.name, given if isinstance(given, dict) else {})
            for n, given in enumerate(samples)
            if given not in samples[:n]
        ]
