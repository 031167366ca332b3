"""A tool loop as a flow: a node for each step, and the request and response of a round."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from playground.agent.executor import CallResult
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Message, Text, Thinking, ToolCall, ToolResult
from playground.model.jsontext import at, parse_object
from playground.render import markdown
from playground.render.html import bold, chip, join, note, tag
from playground.render.json import grown_array
from playground.render.turns import reply_pieces
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of

_MAX_LENGTH = 400

ArgumentFaults = Mapping[str, Sequence[str]]
"""The ways in which each call departs from its tool, by the call's key."""


def brief_node(turn: Message | ParsedRun | None) -> Markup:
    """Render a step's label alone. None stands for the first question."""
    return _node(*_label_and_kind(turn))


def question_node(question: str) -> Markup:
    return _node("Question", "question", question[:_MAX_LENGTH])


def message_node(message: Message, remarks: Mapping[str, str]) -> Markup:
    """Render a step that holds tool results or a follow-up. `remarks` say which mock answered, by the call's id."""
    label, kind = _label_and_kind(message)
    results = [part for part in message.parts if isinstance(part, ToolResult)]
    if not results:
        return _node(label, kind, text_of(message.parts)[:_MAX_LENGTH])
    lines = []
    for result in results:
        lines.append(_result_line(text_of(result.content), result.is_error))
        if remark := remarks.get(result.call_id):
            lines.append(tag("div", "line note", remark))
    return _node(label, kind, *lines)


def reply_node(parsed: ParsedRun, faults: ArgumentFaults) -> list[Markup]:
    """Render a reply's step in pieces: a line for each call, or else the whole reply."""
    label, kind = _label_and_kind(parsed)
    if kind == "calls":
        return [_node(label, kind, *_call_lines(parsed, faults))]
    return [_node(label, kind), *reply_pieces(parsed)]


def next_node(results: Sequence[CallResult]) -> Markup:
    """Render the mock results that the next step will send."""
    lines = []
    for result in results:
        lines.append(_result_line(result.text, result.is_error))
        lines.append(tag("div", "line note", result.remark))
    return _node("Next", "next", *lines, note("Next step sends these mock results."))


def body_title(title: str, *remark: str) -> Markup:
    return tag("div", "title", bold(title), tag("span", "note", *remark))


def round_additions(parsed: ParsedRun, before: ParsedRun) -> Markup | None:
    """Render what a round's request adds to that of the round before. None if it has no list of messages."""
    name = DIALECTS[parsed.run.request.dialect].messages_field
    items = at(parse_object(parsed.run.request.text), name)
    if not isinstance(items, list):
        return None
    earlier_items = at(parse_object(before.run.request.text), name)
    known = len(earlier_items) if isinstance(earlier_items, list) else 1
    last_of_model = max((index for index, item in enumerate(items) if _is_from_model(item)), default=0)
    echoed = last_of_model + 1 - known
    title = body_title("Request", tag("mark", None, "added since the last round"))
    return join(title, grown_array(name, items, known, echoed))


def _node(label: str, kind: str, *content: str) -> Markup:
    return tag("div", f"node {kind}", tag("b", "", label), tag("div", "", *content))


def _label_and_kind(turn: Message | ParsedRun | None) -> tuple[str, str]:
    """Return a step's label, and the CSS class that gives it its colour."""
    if not isinstance(turn, ParsedRun):
        results = sum(isinstance(part, ToolResult) for part in turn.parts) if turn else 0
        if not results:
            return "Question", "question"
        return ("Results" if results > 1 else "Result"), "results"
    has_failed = turn.run.done and not turn.is_complete
    if has_failed or turn.flaw in ("cut off", "refused", "does not fit"):
        return "Reply", "failed"
    if calls := sum(isinstance(part, ToolCall) for part in turn.reply.parts):
        return ("Calls" if calls > 1 else "Call"), "calls"
    return ("Answer", "answer") if turn.is_right else ("Reply", "reply")


def _result_line(text: str, is_error: bool) -> Markup:
    error = join(chip("error", "error"), " ") if is_error else ""
    return tag("div", "line", error, tag("code", "", text[:_MAX_LENGTH]))


def _call_lines(parsed: ParsedRun, faults: ArgumentFaults) -> Iterator[Markup]:
    for part in parsed.reply.parts:
        if isinstance(part, ToolCall):
            yield _call_line(part, faults.get(part.key, ()))
        elif isinstance(part, Text) and part.text:
            yield tag("div", "line note prose", *markdown.blocks(part.text[:_MAX_LENGTH]))
        elif isinstance(part, Thinking) and part.text:
            yield tag("div", "line note", bold("Thinking"), " ", part.text[:_MAX_LENGTH])


def _call_line(call: ToolCall, faults: Sequence[str]) -> Markup:
    warning = join(" ", chip("not valid", "warning", " ".join(faults))) if faults else ""
    return tag("div", "line", tag("code", "", bold(call.name), " ", call.arguments_text[:_MAX_LENGTH]), warning)


def _is_from_model(item: object) -> bool:
    return at(item, "role") == "assistant" or str(at(item, "type")).endswith(("_call", "reasoning"))
