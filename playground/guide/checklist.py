"""What to change in a program that moves one conversation from one API to another."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.dialects.shared.body_index import ToolRef
from playground.guide import exhibits
from playground.guide.body_diff import BodyDiff, body_diff
from playground.guide.titles import ORDER, Titles
from playground.model.changes import grouped
from playground.model.conversation import DialectName
from playground.model.jsontext import encode
from playground.model.secret_text import without_keys
from playground.runs.prepared import PreparedRequest

_MAX_TEXT_LENGTH = 160
_MAX_IN_FULL = 6
_MAX_POINTERS = 6
_FREE_FORM_FIELDS = ("parameters", "input_schema", "input")

_READING_CODE: dict[DialectName, dict[str, str]] = {
    "openai-chat": {
        "Argument parsing": "json.loads(call.function.arguments)  # text, which may be malformed",
        "Stream parsing": "chunk.choices[0].delta.content\n# `choices` may be empty; ends at [DONE]",
        "Unwrapping the reply": "reply.choices[0].message.content or ''\nreply.choices[0].finish_reason",
    },
    "anthropic": {
        "Argument parsing": "block.input  # already an object",
        "Stream parsing": "event.delta.text  # in content_block_delta\n# usage in message_delta; then message_stop",
        "Unwrapping the reply": "''.join(b.text for b in reply.content if b.type == 'text')\nreply.stop_reason",
    },
    "openai-responses": {
        "Argument parsing": "json.loads(item.arguments)  # text, which may be malformed",
        "Stream parsing": "event.delta  # in response.output_text.delta\n# ends at .completed, .incomplete or .failed",
        "Unwrapping the reply": "reply.output_text\nreply.status",
    },
}


@dataclass(frozen=True, slots=True)
class Item:
    """One thing to change. `before` or `after` is empty where that side has nothing."""

    title: str
    before: str
    after: str
    reasons: list[str] = field(default_factory=list)
    """The messages of the writer's changes that concern it."""
    edits: BodyDiff = field(default_factory=BodyDiff)
    """Its share of the edits to the body. An item about headers or replies has none."""


@dataclass(frozen=True, slots=True)
class Checklist:
    """The content of a migration checklist, for both the page and the Markdown file. Backticks mark code."""

    summary: str
    problems: list[str]
    """What the target will refuse even after every item."""
    items: list[Item]
    changes: list[str]
    """What the target's writer dropped, changed or added, each with its place."""


def checklist(workspace_name: str, source: PreparedRequest, target: PreparedRequest) -> Checklist:
    """List what a program that sends `source` has to change in order to send `target`."""
    summary = f"For the workspace {_code(workspace_name)}, from {_api_and_model(source)} to {_api_and_model(target)}."
    items = [*_body_items(source, target), *_program_items(source, target)]
    return Checklist(summary, target.conversion.problems, items, _changes(source, target))


def _api_and_model(request: PreparedRequest) -> str:
    return f"{DIALECTS[request.dialect].title} ({_code(request.model)})"


def _body_items(source: PreparedRequest, target: PreparedRequest) -> list[Item]:
    """Group the differences between the two bodies by topic, with one item for each topic."""
    diff = body_diff(source, target)
    old_titles = Titles(source)
    new_titles = Titles(target)
    by_title: defaultdict[str, BodyDiff] = defaultdict(BodyDiff)
    for pointer, value in diff.removed.items():
        by_title[old_titles.of_place(pointer)].removed[pointer] = value
    for pointer, new_pointer in diff.renamed.items():
        by_title[old_titles.of_place(pointer)].renamed[pointer] = new_pointer
    for pointer, value in diff.added.items():
        by_title[new_titles.of_place(pointer)].added[pointer] = value
    reasons: defaultdict[str | None, list[str]] = defaultdict(list)
    for change in target.conversion.changes:
        title = new_titles.of_place(change.target) if change.target else old_titles.of_subject(change.subject)
        reasons[title].append(change.message)
    return [_body_item(title, by_title[title], reasons[title]) for title in ORDER if title in by_title]


def _body_item(title: str, edits: BodyDiff, reasons: list[str]) -> Item:
    before = [*(f"{pointer}: […]" for pointer in edits.renamed), *_lines(edits.removed)]
    after = [*(f"{pointer}: […]" for pointer in edits.renamed.values()), *_lines(edits.added)]
    return Item(title, "\n".join(before), "\n".join(after), list(dict.fromkeys(reasons)), edits)


def _lines(values: dict[str, Any]) -> list[str]:
    """Return a line for each value. Where many items have the same form, only the first is shown in full."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for pointer, value in values.items():
        is_folded = len(values) > _MAX_IN_FULL and pointer.rpartition("/")[2].isdecimal()
        group = _form(value) if is_folded else pointer
        groups[group].append(pointer)
    lines = []
    for first, *alike in groups.values():
        lines.append(f"{first}: {encode(_shortened(values[first])).decode()}")
        if alike:
            more = f" and {len(alike) - _MAX_POINTERS:,} more" if len(alike) > _MAX_POINTERS else ""
            lines.append(f"# likewise {', '.join(alike[:_MAX_POINTERS])}{more}")
    return lines


def _form(value: Any) -> str:
    """The fields, roles and types of a value, without its data."""
    if isinstance(value, list):
        return str(sorted(set(map(_form, value))))
    if not isinstance(value, dict):
        return ""
    fields = {name: "" if name in _FREE_FORM_FIELDS else _form(inner) for name, inner in value.items()}
    return f"{value.get('role')} {value.get('type')} {fields}"


def _shortened(value: Any) -> Any:
    """Cut long texts and base64, but no field, and mask any API key."""
    if isinstance(value, dict):
        return {name: _shortened(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner) for inner in value]
    if not isinstance(value, str):
        return value
    text = without_keys(value)
    return f"{text[:_MAX_TEXT_LENGTH]}…" if len(text) > _MAX_TEXT_LENGTH else text


def _program_items(source: PreparedRequest, target: PreparedRequest) -> list[Item]:
    """What changes beside the body: the headers, and the code that reads replies and answers calls."""

    def reading(title: str) -> Item:
        return Item(title, _READING_CODE[source.dialect][title], _READING_CODE[target.dialect][title])

    items = [Item("URL and headers", exhibits.head(source), exhibits.head(target))]
    if target.conversation.tools:
        items.append(reading("Argument parsing"))
        if not target.index.results:
            items.append(Item("Answering a call", _result(source), _result(target)))
    if target.conversation.settings.stream:
        items.append(reading("Stream parsing"))
    items.append(reading("Unwrapping the reply"))
    return [item for item in items if item.before != item.after]


def _result(request: PreparedRequest) -> str:
    """Return an example of a tool result in the request's dialect, as JSON."""
    call = ToolRef((), {"type": "function_call"}, "id", "<the call's id>", 0)
    result = request.index.result_for(call, "…")
    return encode({name: value for name, value in result.items() if name != "is_error"}).decode()


def _changes(source: PreparedRequest, target: PreparedRequest) -> list[str]:
    """Return a sentence for each change that the target's writer made, with its place."""
    lines = []
    for first, *repeats in grouped(target.conversion.changes):
        before = None if first.kind == "added" else source.conversion.places.get(first.subject, first.source)
        places = " → ".join(_code(pointer) for pointer in dict.fromkeys((before, first.target)) if pointer)
        place = f" at {places}" if places else ""
        more = f" and {len(repeats):,} more" if repeats else ""
        lines.append(f"{first.kind.capitalize()}{place}{more}: {first.message}")
    return lines


def _code(text: str) -> str:
    return f"`{' '.join(text.replace('`', '').split())}`"
