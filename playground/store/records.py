"""Dataclasses as stored JSON, and back."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from playground.model.jsontext import encode

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def plain(value: object) -> Any:
    """Return a value as dicts and lists. Pydantic's own JSON would refuse a lone surrogate."""
    return _adapter(type(value)).dump_python(value)


def dump(value: object) -> str:
    """Return a value as JSON text."""
    return encode(plain(value)).decode()


def build[T](kind: type[T], fields: Any) -> T:
    """Make a value from dicts and lists, checking its fields."""
    value: T = _adapter(kind).validate_python(fields)
    return value


def load[T](kind: type[T], text: str) -> T:
    """Make a value from JSON text, checking its fields."""
    return build(kind, json.loads(text))
