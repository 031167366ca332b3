"""The record that a writer keeps of where things went and what it changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from playground.catalog import Model
from playground.dialects.shared.reading import Spelling
from playground.model.changes import Change, ChangeKind, Conversion
from playground.model.conversation import Dialect, Extra, Opaque
from playground.model.jsontext import Json, put


@dataclass(frozen=True, slots=True)
class Target:
    dialect: Dialect
    title: str
    model: str
    facts: Model | None = None
    """None for a model that the catalog does not know. It gets what the user set."""
    api_version: str | None = None
    compatible: bool = False
    """The server is not the vendor's own, so it gets the field names that most servers know."""


class Placeable(Protocol):
    key: str
    extra: Extra | None


class Ledger:
    """Changes name a subject (a setting's name or a node's key) and a path in it, such as `parameters/type`.

    Pointers are worked out at the end, so that steps which know no dialect can still report on both sides.
    """

    def __init__(self, target: Target, as_read: Mapping[str, str], *, faithful: bool) -> None:
        self.target = target
        self.as_read = as_read
        self.faithful = faithful
        """The body is going back to where it came from, so nothing is adapted."""
        self.places: dict[str, str] = {}
        self._notes: list[tuple[ChangeKind, str, str, str]] = []
        self._problems: list[str] = []

    def dropped(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("dropped", subject, path, message))

    def changed(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("changed", subject, path, message))

    def added(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("added", subject, path, message))

    def problem(self, message: str) -> None:
        self._problems.append(message)

    def set(self, body: Json, name: str, pointer: str, value: Any) -> None:
        if value is not None:
            put(body, pointer, value)
            self.places[name] = pointer

    def set_all(self, body: Json, values: object, spelling: Spelling) -> None:
        for name, (pointer, _) in spelling.items():
            self.set(body, name, pointer, getattr(values, name))

    def place(self, node: Placeable, wire: Json, at: str) -> Json:
        """Note where a node's wire form stands, and give it back its extra fields."""
        self.places[node.key] = at
        if node.extra:
            self.restore(node.extra, wire, node.key)
        return wire

    def restore(self, extra: Extra | None, wire: Json, subject: str = "") -> None:
        if extra and extra.dialect == self.target.dialect:
            for pointer, value in extra.fields.items():
                put(wire, pointer, value)
        else:
            self.discard(extra, subject)

    def discard(self, extra: Extra | None, subject: str) -> None:
        for pointer, value in extra.fields.items() if extra else ():
            if value not in (None, "", []):
                name = pointer[1:].replace("/", ".")
                self.dropped(subject, f"`{name}` is not carried over to {self.target.title}.", pointer)

    def opaque(self, node: Opaque, what: str, into: list[Any], at: str) -> None:
        if node.dialect == self.target.dialect:
            self.places[node.key] = f"{at}/{len(into)}"
            into.append(node.wire)
        else:
            self.dropped(node.key, f"The `{node.label}` {what} is not carried over to {self.target.title}.")

    def close(self, body: Json, source_paths: Mapping[str, str], target_paths: Mapping[str, str]) -> Conversion:
        changes = []
        for kind, subject, path, message in self._notes:
            was_read = subject.startswith("/") or not subject
            source = None if kind == "added" else subject if was_read else self.as_read.get(subject)
            target = None if kind == "dropped" else self.places.get(subject)
            source, target = _below(source, path, source_paths), _below(target, path, target_paths)
            changes.append(Change(kind, source, target, message, subject))
        return Conversion(body, changes, list(dict.fromkeys(self._problems)), self.places)


def _below(pointer: str | None, path: str, spelled: Mapping[str, str]) -> str | None:
    if pointer is None or not path:
        return pointer
    head, slash, tail = path.partition("/")
    return pointer + (head and spelled.get(head, f"/{head}")) + slash + tail
