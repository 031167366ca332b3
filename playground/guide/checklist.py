"""What to change in a program that moves one conversation from one API to another."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playground.dialects.registry import WIRES
from playground.dialects.shared.outline import Link
from playground.guide import exhibits
from playground.model.changes import grouped
from playground.model.conversation import Dialect, ToolResult
from playground.model.jsontext import encode, resolve
from playground.runs.request import Draft

_LONGEST = 600
_MOST_ROLES = 8
_NOT_SENT = "(not sent)"

_READING: dict[Dialect, dict[str, str]] = {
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
    title: str
    before: str
    after: str
    reasons: list[str]
    """The writer's own sentences on it."""

    @property
    def is_due(self) -> bool:
        return self.before != self.after


def checklist(source: Draft, target: Draft) -> list[Item]:
    conversation = target.conversation
    messages, settings = conversation.messages, conversation.settings
    prompt = [message for message in messages[:1] if message.role in ("system", "developer")]
    results = [part for message in messages for part in message.parts if isinstance(part, ToolResult)]
    moved = {message.key for message in messages[1:]}

    def item(title: str, show: Callable[[Draft], str], *subjects: str) -> Item:
        about = set(subjects)
        reasons = [change.message for change in target.conversion.changes if change.subject in about]
        return Item(title, show(source), show(target), list(dict.fromkeys(reasons)))

    def placed(title: str, *subjects: str) -> Item:
        return item(title, lambda sent: _at(sent, subjects), *subjects)

    def reading(title: str, is_used: bool = True) -> Item:
        return item(title, lambda sent: _READING[sent.dialect][title] if is_used else _NOT_SENT)

    return [
        placed("System prompt", *(node.key for message in prompt for node in (message, *message.parts))),
        placed("Token limit", "max_tokens"),
        item(
            "Temperature",
            lambda sent: "\n".join(_at(sent, (name,)) for name in _sampling(target)),
            "temperature",
            "top_p",
            "top_k",
        ),
        placed("Tool definitions", *(tool.key for tool in conversation.tools)),
        item("Tool results", _result, *(result.key for result in results)),
        reading("Argument parsing", bool(conversation.tools)),
        item("Role order", _roles, *moved),
        item("Auth headers", exhibits.head),
        reading("Stream parsing", bool(settings.stream)),
        reading("Unwrapping the reply"),
    ]


def _sampling(sent: Draft) -> list[str]:
    return [
        name for name in ("temperature", "top_p", "top_k") if getattr(sent.conversation.settings, name) is not None
    ] or ["temperature"]


def _at(sent: Draft, subjects: tuple[str, ...]) -> str:
    """The first of them that has a place in the body."""
    places = sent.conversion.places
    pointer = next((places[subject] for subject in subjects if subject in places), None)
    if pointer is None:
        return _NOT_SENT
    value, pointer = resolve(sent.conversion.body, pointer)
    return _short(f"{pointer}: {encode(value).decode()}")


def _result(sent: Draft) -> str:
    outline = sent.outline
    if outline.results:
        return _short(encode(outline.results[0].value).decode())
    call = Link((), {"type": "function_call"}, "id", "<the call's id>", 0)
    shape = {name: value for name, value in outline.result_for(call, "…").items() if name != "is_error"}
    return encode(shape).decode() if sent.conversation.tools else _NOT_SENT


def _roles(sent: Draft) -> str:
    roles = [str(turn.get("role") or turn.get("type")) for _, turn in sent.outline.messages]
    if len(roles) <= _MOST_ROLES:
        return _short(", ".join(roles))
    counts = ", ".join(f"{number:,} {role}" for role, number in Counter(roles).most_common())
    return _short(f"{', '.join(roles[:_MOST_ROLES])}, …\nIn all: {counts}")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def markdown(source: Draft, target: Draft) -> str:
    sides = [f"{WIRES[sent.dialect].title} ({_code(sent.model)})" for sent in (source, target)]
    lines = [f"# Moving from {sides[0]} to {sides[1]}", "", "## Checklist", ""]
    for item in checklist(source, target):
        lines += [
            f"- [{' ' if item.is_due else 'x'}] **{item.title}**{'' if item.is_due else ': nothing to change'}",
            "",
        ]
        lines += [*(f"  {_sentence(reason)}\n" for reason in item.reasons), *_diff(item)] if item.is_due else []
    lines += ["## Changes to the request", ""]
    for first, *repeats in grouped(target.conversion.changes):
        before = None if first.kind == "added" else source.conversion.places.get(first.subject, first.source)
        places = " → ".join(_code(pointer) for pointer in (before, first.target) if pointer)
        place = f" at {places}" if places else ""
        lines.append(
            f"- **{first.kind}**{place}{f' and {len(repeats):,} more' if repeats else ''}: {_sentence(first.message)}"
        )
    lines += [f"- **to resolve**: {_sentence(problem)}" for problem in target.conversion.problems]
    return "\n".join([*lines, *["Nothing was dropped, changed or added."] * (lines[-1] == ""), ""])


def _diff(item: Item) -> Iterator[str]:
    """Each line starts with a sign, so none of the user's text can close the fence."""
    yield "  ```diff"
    yield from (
        f"  {sign} {line}" for sign, text in (("-", item.before), ("+", item.after)) for line in text.splitlines()
    )
    yield "  ```\n"


def _code(text: str) -> str:
    return f"`{' '.join(text.replace('`', '').split())}`"


def _sentence(text: str) -> str:
    """It may quote a name that the user chose."""
    return re.sub(r"(`[^`]*`)|([<>\[\]*_`\\])", lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))
