"""What reply writers do alike."""

from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message
from playground.model.reply import Choice, Reply


def first_choice(reply: Reply, context: WriteContext) -> Choice:
    """Return the one choice that the dialect can hold, and report the others as dropped."""
    choice = reply.choices[0] if reply.choices else Choice(Message("assistant", []))
    for other in reply.choices[1:]:
        context.dropped(other.key, f"A {context.target.title} reply holds one choice.")
    context.discard(choice.extra, choice.key)
    context.discard(choice.message.extra, choice.message.key)
    return choice


def timestamp(reply: Reply, pointer: str, context: WriteContext) -> int:
    if reply.created is None:
        context.places["created"] = pointer
        context.added("created", "The reply has no timestamp, so it is given as 0.")
    return reply.created or 0
