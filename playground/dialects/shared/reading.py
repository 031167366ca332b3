"""How readers take what they know from a body and keep the rest, so that no field needs code to survive."""

from collections.abc import Collection, Mapping
from typing import Any

from playground.dialects.shared.wrong_types import meaning
from playground.model.conversation import DialectName, Extra
from playground.model.errors import InputError
from playground.model.jsontext import Json, at, step

NUMBER = (int, float)

FieldMap = Mapping[str, tuple[str, tuple[type, ...]]]
"""For each neutral name, the field's JSON Pointer and the types that it may have."""


def peek[T](body: Json, kind: type[T], *path: str) -> T | None:
    """Return a value if it is of this kind, and leave it in the body."""
    value = at(body, *path)
    return value if type(value) is kind else None


def take[T](rest: dict[Any, Any], name: str, kind: type[T]) -> T | None:
    """Remove an optional field. One of another type stays, and so travels as an extra."""
    return rest.pop(name) if type(rest.get(name)) is kind else None


def take_strings(rest: dict[Any, Any], name: str) -> list[str] | None:
    value = rest.get(name)
    return rest.pop(name) if isinstance(value, list) and all(isinstance(item, str) for item in value) else None


def take_objects(rest: dict[Any, Any], name: str) -> list[Json]:
    """Remove an array of objects. An empty array stays, and so does one that holds anything else."""
    value = rest.get(name)
    return rest.pop(name) if value and isinstance(value, list) and all(isinstance(item, dict) for item in value) else []


def take_location(rest: dict[Any, Any]) -> Json | None:
    match rest:
        case {"user_location": {"type": "approximate", **location}}:
            del rest["user_location"]
            return {str(name): value for name, value in location.items()}
    return None


def read_span(fields: Json) -> tuple[int, int] | None:
    match fields:
        case {"start_index": int(start), "end_index": int(end)}:
            return start, end
        case {"index": int(at)}:
            return at, at
    return None


def string(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def unread(
    dialect: DialectName, rest: Mapping[Any, Any], name: str = "", nested: Mapping[Any, Any] = {}
) -> Extra | None:
    """Return what was left of an object, and of the object nested in it under `name`, as extra fields."""
    if not rest and not nested:
        return None
    fields = {step(key): value for key, value in rest.items()}
    return Extra(dialect, fields | {f"/{name}{step(key)}": value for key, value in nested.items()})


def expected(what: str, pointer: str) -> InputError:
    return InputError(f"Expected {what} at {pointer}.")


class Fields:
    """A body's top-level fields by JSON Pointer. The objects named in `opened` are taken apart too."""

    def __init__(self, dialect: DialectName, body: Json, opened: Collection[str] = ()) -> None:
        self._dialect = dialect
        self._opened = opened
        self.rest: Json = {}
        self.pointers: dict[str, str] = {}
        self._add(body, "")

    def _add(self, fields: Json, at: str) -> None:
        for name, value in fields.items():
            pointer = at + step(name)
            if pointer in self._opened and isinstance(value, dict) and value:
                self._add(value, pointer)
            else:
                self.rest[pointer] = value

    def take(self, name: str, pointer: str, *kinds: type) -> Any:
        if name in self.pointers or type(self.rest.get(pointer)) not in kinds:
            return None
        self.pointers[name] = pointer
        return self.rest.pop(pointer)

    def take_all(self, field_map: FieldMap) -> Json:
        return {name: self.take(name, pointer, *kinds) for name, (pointer, kinds) in field_map.items()}

    def take_setting(self, name: str, pointer: str, *kinds: type) -> Any:
        """Take a setting, or else what a value of the wrong type plainly means. Such a value stays among the rest."""
        given = self.rest.get(pointer)
        if given is None or name in self.pointers:
            return None
        if type(given) in kinds:
            return self.take(name, pointer, *kinds)
        value = meaning(name, given, kinds)
        if value is not None:
            self.pointers[name] = pointer
        return value

    def take_settings(self, field_map: FieldMap) -> Json:
        return {name: self.take_setting(name, pointer, *kinds) for name, (pointer, kinds) in field_map.items()}

    def take_list(self, name: str) -> list[Any]:
        """Take an array. An empty one stays behind, since writers leave those out and it should still come back."""
        if not self.rest.get(f"/{name}"):
            return []
        return self.take(name, f"/{name}", list) or []

    def extra(self) -> Extra | None:
        return Extra(self._dialect, self.rest) if self.rest else None
