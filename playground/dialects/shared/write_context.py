"""The record that a writer keeps of where things went and what it changed."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Protocol

from playground.catalog import Model
from playground.dialects.shared.reading import FieldMap
from playground.dialects.shared.wrong_types import FieldSchemas, is_wrong_type
from playground.model.changes import Change, ChangeKind, Conversion
from playground.model.conversation import DialectName, Extra, Message, Opaque
from playground.model.jsontext import Json, put, resolve
from playground.model.settings import Settings


@dataclass(frozen=True, slots=True)
class Target:
    """The dialect, model and server that a body is written for."""

    dialect: DialectName
    title: str
    model: str
    facts: Model | None = None
    """None for a model that the catalog does not know. It gets what the user set."""
    api_version: str | None = None
    compatible: bool = False
    """The server is not the vendor's own, so it gets the field names that most servers know."""


Paths = Mapping[str, str]
"""Where a node's fields stand in its written form, for those that are not simply at `/name`."""

_SETTING_NAMES = [setting.name for setting in fields(Settings)]


class Placeable(Protocol):
    """Anything that has a place in a body: a node, or a reply's choice."""

    key: str
    extra: Extra | None


class WriteContext:
    """What a writer knows of its target, and its record of what it placed and changed.

    A change names a subject (a setting's name or a node's key) and a path in it, such as `parameters/type`.
    Pointers are worked out at the end, so that steps which know no dialect can still report on both sides.
    """

    def __init__(
        self,
        target: Target,
        source: DialectName | None,
        as_read: Mapping[str, str],
        *,
        round_trip: bool,
        source_fields: FieldSchemas | None = None,
    ) -> None:
        self._source_fields = source_fields or {}
        self.target = target
        self.source = source
        self.as_read = as_read
        self.round_trip = round_trip
        """The body is going back to where it came from, so nothing is adapted."""
        self.places: dict[str, str] = {}
        self._notes: list[tuple[ChangeKind, str, str, str]] = []
        self._problems: list[str] = []
        self._shortfalls: list[str] = []

    def dropped(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("dropped", subject, path, message))

    def changed(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("changed", subject, path, message))

    def added(self, subject: str, message: str, path: str = "") -> None:
        self._notes.append(("added", subject, path, message))

    def problem(self, message: str) -> None:
        """Report what the provider will refuse and only the conversation's author can resolve."""
        self._problems.append(message)

    def needs_other_api(self, message: str) -> None:
        """Report, in `Conversion.shortfalls`, what the model could do on its vendor's other API."""
        self._shortfalls.append(message)

    def set(self, body: Json, name: str, pointer: str, value: Any) -> None:
        """Write a setting at a pointer, unless it is unset."""
        if value is not None:
            put(body, pointer, value)
            self.places[name] = pointer

    def set_all(self, body: Json, values: object, field_map: FieldMap) -> None:
        for name, (pointer, _) in field_map.items():
            self.set(body, name, pointer, getattr(values, name))

    def drop_unplaced(self, settings: Settings) -> None:
        """Report each setting that the writer gave no place, since the dialect does not have it."""
        for name in _SETTING_NAMES:
            if name not in self.places and getattr(settings, name) is not None:
                field = self.as_read.get(name, f"/{name}")[1:].replace("/", ".")
                self.dropped(name, f"{self.target.title} has no `{field}`.")

    def place(self, node: Placeable, raw: Json, at: str) -> Json:
        """Note where a node's written form stands, and give it back its extra fields."""
        self.places[node.key] = at
        if node.extra:
            self.restore(node.extra, raw, node.key)
        return raw

    def restore(self, extra: Extra | None, raw: Json, subject: str = "") -> None:
        """Put extra fields back if they are this dialect's own, or else report them as dropped."""
        if extra and extra.dialect == self.target.dialect:
            for pointer, value in extra.fields.items():
                put(raw, pointer, value)
        else:
            self.discard(extra, subject)

    def discard(self, extra: Extra | None, subject: str) -> None:
        """Report extra fields as dropped. Empty ones are no loss."""
        if extra is None:
            return
        for pointer, value in extra.fields.items():
            if value in (None, "", []):
                continue
            name = pointer[1:].replace("/", ".")
            if extra.dialect == self.source and is_wrong_type(pointer.rpartition("/")[2], value, self._source_fields):
                self.dropped(subject, f"`{name}` has the wrong type, so it is left out.", pointer)
            else:
                self.dropped(subject, f"`{name}` has no counterpart in {self.target.title}.", pointer)

    def leave_out(self, message: Message) -> None:
        self.places.pop(message.key, None)
        self.dropped(message.key, "A message with nothing in it is left out.")

    def opaque(self, node: Opaque, what: str, into: list[Any], at: str) -> None:
        """Append an opaque node to an array if it is this dialect's own, or else report it as dropped."""
        if node.dialect == self.target.dialect:
            self.places[node.key] = f"{at}/{len(into)}"
            into.append(node.wire)
        else:
            self.dropped(node.key, f"The `{node.name}` {what} has no counterpart in {self.target.title}.")

    def close(self, body: Json, source_paths: Paths, target_paths: Paths) -> Conversion:
        """Return the conversion, with the pointers of its changes worked out."""
        changes = []
        for kind, subject, path, message in self._notes:
            source = None
            target = None
            if kind != "added":
                was_read = subject.startswith("/") or not subject
                source = _below(subject if was_read else self.as_read.get(subject), path, source_paths)
            if kind != "dropped":
                target = resolve(body, _below(self.places.get(subject), path, target_paths) or "")[1] or None
                if target is None and subject not in self.places:
                    continue  # a later step dropped it, and says so
            changes.append(Change(kind, source, target, message, subject))
        problems = list(dict.fromkeys(self._problems))
        shortfalls = list(dict.fromkeys(self._shortfalls))
        return Conversion(body, changes, problems, shortfalls, self.places)


def _below(pointer: str | None, path: str, paths: Paths) -> str | None:
    """Return the pointer to a path within a subject. A path that starts with a slash is a pointer already."""
    if pointer is None or not path:
        return pointer
    if path.startswith("/"):
        return pointer + path
    head, slash, tail = path.partition("/")
    return pointer + paths.get(head, f"/{head}") + slash + tail
