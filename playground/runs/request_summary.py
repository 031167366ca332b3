"""The gist of a run's request, for lists."""

from dataclasses import dataclass
from typing import Any

from playground.dialects.api import read_request
from playground.model import media
from playground.model.conversation import DialectName, Part, Text, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import parse
from playground.runs.run import Run

_MAX_QUESTION_LENGTH = 1500


@dataclass(frozen=True, slots=True)
class RequestSummary:
    """What lists need of a request."""

    question: str
    """The last thing that the user said."""
    lint_errors: list[str]
    """A pane shows its own before it sends, so its runs have none here."""


def text_of(parts: list[Part]) -> str:
    """Return the words of some parts: their texts, calls and results."""

    def words(part: Part) -> str:
        match part:
            case Text():
                return part.text
            case ToolCall():
                return f"{part.name}({part.arguments_text})"
            case ToolResult():
                return text_of(part.content)
        return ""

    return " ".join(filter(None, map(words, parts)))


def summarize_request(run: Run) -> RequestSummary:
    is_linted = run.origin in ("capture", "debug")
    data = run.request.body if is_linted else media.IN_JSON.sub(b"", run.request.body)  # only lint looks at media
    try:
        body = parse(data.decode(errors="replace"))
    except InputError as error:
        return RequestSummary("", [str(error)])
    findings = run.request.lint_options.lint(body) if is_linted else []
    errors = [finding.message for finding in findings if finding.severity == "error"]
    return RequestSummary(question_in(body, run.request.dialect)[:_MAX_QUESTION_LENGTH], errors)


def question_in(body: Any, dialect: DialectName) -> str:
    """Return the last thing that the user says in a request, or nothing if the body cannot be read."""
    try:
        messages = read_request(body, dialect).messages
    except InputError:
        return ""
    for message in reversed(messages):
        texts: list[Part] = [part for part in message.parts if isinstance(part, Text)]
        if message.role == "user" and texts:
            return text_of(texts)
    return ""
