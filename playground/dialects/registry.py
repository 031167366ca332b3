"""The dialects that exist."""

from playground.dialects import anthropic, openai_chat
from playground.dialects.shared.evidence import marks
from playground.dialects.shared.wire import Wire
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.jsontext import Json

WIRES: dict[Dialect, Wire] = {wire.dialect: wire for wire in (openai_chat.WIRE, anthropic.WIRE)}


def wire_of(dialect: str) -> Wire:
    for wire in WIRES.values():
        if wire.dialect == dialect:
            return wire
    raise InputError(f"There is no dialect {dialect!r}. Choose from {', '.join(WIRES)}.")


def detect(body: Json) -> Wire:
    """A body that would do for several dialects counts as the first of them."""
    found = marks(body)
    return max(WIRES.values(), key=lambda wire: len(wire.marks & found))
