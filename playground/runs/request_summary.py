"""The gist of a run's request, for lists and for search."""

from contextlib import suppress
from dataclasses import dataclass

from playground.dialects.api import read_request
from playground.model import media
from playground.model.conversation import Conversation, Part, Text, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import parse
from playground.runs.run import Run

_MAX_LENGTH = 1500


@dataclass(frozen=True, slots=True)
class RequestSummary:
    question: str
    """The last thing that the user said."""
    words: str
    """The question, with the system prompt, the tools' names and the latest results."""
    faults: list[str]
    """Lint's errors. A pane shows its own before it sends, so its runs have none here."""


def text_of(parts: list[Part]) -> str:
    def words(part: Part) -> str:
        match part:
            case Text():
                return part.text
            case ToolCall():
                return f"{part.name}({part.arguments_text})"
        return text_of(part.content) if isinstance(part, ToolResult) else ""

    return " ".join(filter(None, map(words, parts)))


def summarize_request(run: Run) -> RequestSummary:
    conversation, is_linted = Conversation(), run.origin in ("capture", "debug")
    data = run.request.body if is_linted else media.IN_JSON.sub(b"", run.request.body)  # only lint looks at media
    try:
        body = parse(data.decode(errors="replace"))
    except InputError as error:
        return RequestSummary("", "", [str(error)])
    with suppress(InputError):
        conversation = read_request(body, run.request.dialect)
    messages = conversation.messages
    spoken = ([part for part in m.parts if isinstance(part, Text)] for m in reversed(messages) if m.role == "user")
    question = text_of(list(next(filter(None, spoken), [])))[:_MAX_LENGTH]
    ends = (text_of(message.parts)[: _MAX_LENGTH // 3] for message in (*messages[:1], *messages[-2:]))
    names = " ".join(tool.name for tool in conversation.tools)[: _MAX_LENGTH // 3]
    findings = run.request.lint_options.lint(body) if is_linted else []
    faults = [finding.message for finding in findings if finding.severity == "error"]
    return RequestSummary(question, " ".join(dict.fromkeys((question, *ends, names))), faults)
