"""What reply writers do alike."""

from playground.dialects.shared.ledger import Ledger
from playground.model.conversation import Message
from playground.model.reply import Choice, Reply


def first_choice(reply: Reply, ledger: Ledger) -> Choice:
    """For dialects in which a reply is its one choice."""
    choice = reply.choices[0] if reply.choices else Choice(Message("assistant", []))
    for other in reply.choices[1:]:
        ledger.dropped(other.key, f"A {ledger.target.title} reply holds one choice.")
    ledger.discard(choice.extra, choice.key)
    ledger.discard(choice.message.extra, choice.message.key)
    return choice


def timestamp(reply: Reply, pointer: str, ledger: Ledger) -> int:
    if reply.created is None:
        ledger.places["created"] = pointer
        ledger.added("created", "The reply has no timestamp, so it is given as 0.")
    return reply.created or 0
