"""Values of the wrong JSON type: what they mean where that is clear, and how to tell them from unknown fields."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from playground.dialects.shared.request_schema import Array, Record, RequestSchema, Tagged, mismatches

FieldSchemas = Mapping[str, list[RequestSchema]]
"""For each name of a field, the schemas that it has anywhere in a dialect's requests."""

_NUMBER = re.compile(r"-?[0-9]{1,16}(\.[0-9]{1,16})?")
_MAX_EXACT_FLOAT = 2**53
_FLAGS = {"true": True, "false": False, "1": True, "0": False}
_IDENTIFIERS = ("user_id", "cache_key")


def meaning(name: str, value: Any, kinds: Collection[type]) -> Any:
    """What a value of another type than `kinds` plainly stands for in a setting, or None."""
    if bool in kinds:
        return _FLAGS.get(str(value).lower())
    if int in kinds:
        return _number(value, is_whole=float not in kinds)
    if name in _IDENTIFIERS and type(value) is int:
        return str(value)
    if name == "stop" and value and isinstance(value, str):
        return [value]
    return None


def field_schemas(schema: RequestSchema, settings: Mapping[str, tuple[str, tuple[type, ...]]]) -> FieldSchemas:
    """Collect the fields of a request schema, and the settings that are read although the schema lacks them."""
    schemas: dict[str, list[RequestSchema]] = {}
    for name, inner in _fields(schema):
        known = schemas.setdefault(name, [])
        if inner not in known:
            known.append(inner)
    for pointer, kinds in settings.values():
        schemas.setdefault(pointer.rpartition("/")[2], [dict.fromkeys(kinds)])
    return schemas


def is_wrong_type(name: str, value: Any, known: FieldSchemas) -> bool:
    """Whether the dialect has fields of this name, and none of them takes a value of this type."""
    return name in known and not any(_has_type(value, schema) for schema in known[name])


def _number(value: Any, *, is_whole: bool) -> int | float | None:
    digits = _NUMBER.fullmatch(value) if isinstance(value, str) else None
    if digits:
        if digits[1] is None:
            return int(value)
        value = float(value)
    if not isinstance(value, float):
        return None
    if not is_whole:
        return value
    return int(value) if value.is_integer() and abs(value) <= _MAX_EXACT_FLOAT else None


def _fields(schema: RequestSchema) -> Iterator[tuple[str, RequestSchema]]:
    for check in schema.values():
        if isinstance(check, Record):
            for name, inner in check.fields.items():
                yield name, inner
                yield from _fields(inner)
        elif isinstance(check, Array):
            yield from _fields(check.item)
        elif isinstance(check, Tagged):
            for variant in check.variants.values():
                yield from _fields({dict: variant})


def _has_type(value: Any, schema: RequestSchema) -> bool:
    """Whether a value has a type that the schema allows. An array's items count too, but not an object's fields."""
    wrong = (each.path for each in mismatches(value, schema) if each.kind == "type")
    return not any(all(isinstance(step, int) for step in path) for path in wrong)
