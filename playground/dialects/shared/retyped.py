"""Writing a setting that was read from a value of the wrong type, such as `200.0` for a whole number.

A reader sets what the value means, and also keeps the value itself among the extra fields.
"""

from dataclasses import dataclass
from typing import Any

from playground.dialects.shared.write_context import WriteContext
from playground.dialects.shared.wrong_types import meaning
from playground.model.conversation import Conversation, Extra
from playground.model.jsontext import Json, encode, resolve


@dataclass(frozen=True, slots=True)
class Retyped:
    """A setting that was read from a value of the wrong type, with that value."""

    name: str
    pointer: str
    given: Any


def split_retyped(conversation: Conversation) -> tuple[list[Retyped], Extra | None]:
    """The settings that were read from the wrong type, and the extra fields without them."""
    extra = conversation.extra
    if extra is None or conversation.origin is None:
        return [], extra
    pointers = conversation.origin.pointers
    retyped = [Retyped(name, at, extra.fields[at]) for name, at in pointers.items() if at in extra.fields]
    taken = {each.pointer for each in retyped}
    return retyped, Extra(extra.dialect, {at: value for at, value in extra.fields.items() if at not in taken})


def write_retyped(retyped: list[Retyped], conversation: Conversation, body: Json, context: WriteContext) -> None:
    """Give each value back to its own dialect as it came, or else list the change of type."""
    for each in retyped:
        value = getattr(conversation.settings, each.name, None)
        place = context.places.get(each.name)
        is_carried = value is not None and value == meaning(each.name, each.given, _kinds(value))
        if place is None or not is_carried:
            continue  # it was dropped or changed since, by the user or by a step that says so
        holder, _, field = place.rpartition("/")
        if context.source == context.target.dialect and place == each.pointer:
            resolve(body, holder)[0][field] = each.given
        else:
            given = encode(each.given).decode()[:60]
            context.changed(each.name, f"`{given}` has the wrong type, and is read as `{encode(value).decode()[:60]}`.")


def _kinds(value: Any) -> tuple[type, ...]:
    return (int, float) if type(value) in (int, float) else (type(value),)
