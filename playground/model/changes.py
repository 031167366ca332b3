"""What writing a dialect gives: a body, and every way in which it differs from what went in."""

from dataclasses import dataclass, field
from typing import Literal

from playground.model.jsontext import Json

ChangeKind = Literal["dropped", "changed", "added"]


@dataclass(slots=True)
class Change:
    """Something that writing a dialect dropped, changed or added."""

    kind: ChangeKind
    source: str | None
    """A JSON Pointer into the body that was read."""
    target: str | None
    """A JSON Pointer into the body that was written."""
    message: str
    subject: str = ""
    """The name of the setting, or the key of the node, that it is about."""


def grouped(changes: list[Change]) -> list[list[Change]]:
    """Group the changes that have the same kind and message, in the order in which each first appears."""
    groups: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        groups.setdefault((change.kind, change.message), []).append(change)
    return list(groups.values())


@dataclass(slots=True)
class Conversion:
    """A body written in some dialect, with the changes that this took."""

    body: Json
    changes: list[Change]
    problems: list[str] = field(default_factory=list)
    """What the provider will refuse and only the conversation's author can resolve."""
    shortfalls: list[str] = field(default_factory=list)
    """What this model could do on its vendor's other API, but not on this one."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each setting and node stands in the body, by name or key."""
