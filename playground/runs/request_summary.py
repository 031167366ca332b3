"""The gist of a run's request, for lists and for search."""

from contextlib import suppress
from dataclasses import dataclass

from playground.dialects.api import read_request
from playground.model import media
from playground.model.conversation import Conversation, Message, Part, Text, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import parse
from playground.runs.run import Run

_MAX_QUESTION_LENGTH = 1500
_MAX_EXCERPT_LENGTH = 500


@dataclass(frozen=True, slots=True)
class RequestSummary:
    """What lists and searches need of a request."""

    question: str
    """The last thing that the user said."""
    words: str
    """The question, with the system prompt, the tools' names and the latest results."""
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
        return RequestSummary("", "", [str(error)])
    conversation = Conversation()
    with suppress(InputError):
        conversation = read_request(body, run.request.dialect)
    messages = conversation.messages
    question = _last_question(messages)[:_MAX_QUESTION_LENGTH]
    excerpts = [text_of(message.parts) for message in (*messages[:1], *messages[-2:])]
    excerpts.append(" ".join(tool.name for tool in conversation.tools))
    words = dict.fromkeys([question, *(excerpt[:_MAX_EXCERPT_LENGTH] for excerpt in excerpts)])
    findings = run.request.lint_options.lint(body) if is_linted else []
    errors = [finding.message for finding in findings if finding.severity == "error"]
    return RequestSummary(question, " ".join(words), errors)


def _last_question(messages: list[Message]) -> str:
    for message in reversed(messages):
        texts: list[Part] = [part for part in message.parts if isinstance(part, Text)]
        if message.role == "user" and texts:
            return text_of(texts)
    return ""
