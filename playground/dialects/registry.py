"""The dialects that exist."""

from playground.dialects import anthropic, openai_chat, openai_responses
from playground.dialects.shared.evidence import marks
from playground.dialects.shared.wire import Wire
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.jsontext import Json

WIRES: dict[Dialect, Wire] = {wire.dialect: wire for wire in (openai_chat.WIRE, anthropic.WIRE, openai_responses.WIRE)}


def wire_of(dialect: str) -> Wire:
    for wire in WIRES.values():
        if wire.dialect == dialect:
            return wire
    raise InputError(f"There is no dialect {dialect!r}. Choose from {', '.join(WIRES)}.")


def detect(body: Json) -> Wire:
    """A body that would do for several dialects counts as the first of them."""
    found = marks(body)
    return max(WIRES.values(), key=lambda wire: (wire.history in body, len(wire.marks & found)))


def dialect_at(url: str) -> Dialect | None:
    path = url.partition("?")[0].rstrip("/")
    return next((wire.dialect for wire in WIRES.values() if path.endswith(wire.endpoint)), None)
