"""The fields and types that a dialect's requests may have.

A request schema maps each JSON type that it allows to a further check, so `TEXT | array(TEXT)` is one too.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any, Literal, NamedTuple

from playground.model.jsontext import Json, Path


class Mismatch(NamedTuple):
    """One way in which a value departs from a request schema. What `expected` holds depends on the kind."""

    kind: Literal["type", "missing", "unknown", "tolerated", "value", "range", "empty", "many"]
    path: Path
    value: Any
    expected: Any = None


Check = Callable[[Any, Path, list[Mismatch]], None]
RequestSchema = dict[type, Check | None]

TEXT: RequestSchema = {str: None}
FLAG: RequestSchema = {bool: None}
NULL: RequestSchema = {NoneType: None}
OBJECT: RequestSchema = {dict: None}
ANY: RequestSchema = dict.fromkeys((str, bool, int, float, dict, list, NoneType))


def mismatches(value: Any, schema: RequestSchema, path: Path = ()) -> list[Mismatch]:
    found: list[Mismatch] = []
    _check(value, schema, path, found)
    return found


def _check(value: Any, schema: RequestSchema, path: Path, found: list[Mismatch]) -> None:
    if type(value) not in schema:
        found.append(Mismatch("type", path, value, schema))
    elif further := schema[type(value)]:
        further(value, path, found)


@dataclass(frozen=True, slots=True)
class Record:
    """The check of an object with known fields."""

    fields: dict[str, RequestSchema]
    required: frozenset[str]
    is_open: bool
    """The vendor takes fields that it does not know, or nothing says that it refuses them."""

    def __call__(self, value: Json, path: Path, found: list[Mismatch]) -> None:
        fields = self.fields
        for name, item in value.items():
            schema = fields.get(name)
            if schema is None:
                found.append(Mismatch("tolerated" if self.is_open else "unknown", (*path, name), item, fields))
            elif type(item) in schema:
                if further := schema[type(item)]:
                    further(item, (*path, name), found)
            elif item is not None or name in self.required:
                found.append(Mismatch("type", (*path, name), item, schema))
        if not value.keys() >= self.required:
            found += [Mismatch("missing", path, value, name) for name in sorted(self.required - value.keys())]


@dataclass(frozen=True, slots=True)
class Array:
    """The check of an array's length and items."""

    item: RequestSchema
    least: int
    most: float

    def __call__(self, value: list[Any], path: Path, found: list[Mismatch]) -> None:
        if not self.least <= len(value) <= self.most:
            found.append(Mismatch("many" if value else "empty", path, value, self.most))
        for index, item in enumerate(value):
            _check(item, self.item, (*path, index), found)


@dataclass(frozen=True, slots=True)
class Tagged:
    """The check of an object whose fields depend on one of them, such as `type`."""

    tag: str
    variants: dict[str, Check | None]
    otherwise: Callable[[Json], RequestSchema | None]

    def __call__(self, value: Json, path: Path, found: list[Mismatch]) -> None:
        name = value.get(self.tag)
        if type(name) is str and name in self.variants:
            if further := self.variants[name]:
                further(value, path, found)
        elif schema := self.otherwise(value):
            _check(value, schema, path, found)
        elif self.tag in value:
            found.append(Mismatch("value", (*path, self.tag), name, list(self.variants)))
        else:
            found.append(Mismatch("missing", path, value, self.tag))


@dataclass(frozen=True, slots=True)
class Range:
    """The check of a number's bounds, both of which are allowed."""

    least: float
    most: float

    def __call__(self, value: float, path: Path, found: list[Mismatch]) -> None:
        if not self.least <= value <= self.most:
            found.append(Mismatch("range", path, value, (self.least, self.most)))


def record(required: str = "", /, **fields: RequestSchema) -> RequestSchema:
    """Return the schema of an object. `required` names fields, with spaces between. The others may be null."""
    return {dict: Record(fields, frozenset(required.split()), False)}


def loose(required: str = "", /, **fields: RequestSchema) -> RequestSchema:
    """Return the schema of an object that may also have unknown fields."""
    return {dict: Record(fields, frozenset(required.split()), True)}


def array(item: RequestSchema, least: int = 0, most: float = math.inf) -> RequestSchema:
    return {list: Array(item, least, most)}


def mapping(item: RequestSchema) -> RequestSchema:
    def check(value: Json, path: Path, found: list[Mismatch]) -> None:
        for name, inner in value.items():
            _check(inner, item, (*path, name), found)

    return {dict: check}


def one_of(words: str) -> RequestSchema:
    allowed = words.split()

    def check(value: str, path: Path, found: list[Mismatch]) -> None:
        if value not in allowed:
            found.append(Mismatch("value", path, value, allowed))

    return {str: check}


def number(least: float = -math.inf, most: float = math.inf) -> RequestSchema:
    return dict.fromkeys((int, float), Range(least, most))


def integer(least: float = -math.inf, most: float = math.inf) -> RequestSchema:
    whole: RequestSchema = {int: Range(least, most)}

    def check(value: float, path: Path, found: list[Mismatch]) -> None:
        _check(int(value) if value.is_integer() else value, whole, path, found)

    return whole | {float: check}


def tagged(
    tag: str, variants: dict[str, RequestSchema], otherwise: Callable[[Json], RequestSchema | None] = lambda _: None
) -> RequestSchema:
    """Objects told apart by one field. A key of `variants` may name several, with spaces between."""
    checks: dict[str, Check | None] = {}
    for names, schema in variants.items():
        check = schema[dict]
        if isinstance(check, Record):
            check = replace(check, fields=check.fields | {tag: TEXT})
        checks |= dict.fromkeys(names.split(), check)
    return {dict: Tagged(tag, checks, otherwise)}


def field_of(schema: RequestSchema, name: str) -> RequestSchema | None:
    check = schema.get(dict)
    return check.fields.get(name) if isinstance(check, Record) else None
