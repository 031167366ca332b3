"""JSON text and JSON Pointers."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import pydantic_core

from playground.model.errors import InputError

Json = dict[str, Any]

DEEPEST = 100


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _finite(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise ValueError(f"{digits[:40]} is too large a number")
    return number


_decoder = json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite)
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")


def _shallow(value: Any, text: str) -> Any:
    level = [value] if len(text) > 2 * DEEPEST and text.count("[") + text.count("{") > DEEPEST else []
    for _ in range(DEEPEST):
        if not level:
            return value
        level = [item for holder in level for item in _items(holder) if isinstance(item, dict | list)]
    raise RecursionError


def _items(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError as error:
        raise InputError(f"Not valid JSON: {error}.") from None
    except RecursionError:
        raise InputError(f"The JSON is nested more than {DEEPEST} levels deep.") from None


def decode(data: bytes) -> str:
    """A file's text, in any encoding that JSON may have."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"Byte {error.start:,} is not {error.encoding.upper()}. Save the file as UTF-8.") from None


def parse(text: str) -> Any:
    with _explaining():
        return _shallow(_decoder.decode(text.removeprefix("\ufeff")), text)


def parse_each(text: str) -> Iterator[tuple[int, Any]]:
    """Values that follow one another, as in JSON Lines, each with the line on which it starts."""
    line, counted, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        with _explaining():
            value, end = _decoder.raw_decode(text, counted)
            _shallow(value, text[counted:end])
        yield line, value


def parse_object(text: str) -> Json | None:
    """The object that the text holds, or None if it holds anything else."""
    try:
        value = _shallow(_decoder.decode(text), text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def encode(value: Any, *, indent: int | None = None) -> bytes:
    try:
        return pydantic_core.to_json(value, indent=indent)
    except pydantic_core.PydanticSerializationError:
        # JSON can hold a lone surrogate but UTF-8 cannot, so it has to go as an escape.
        return json.dumps(value, indent=indent, ensure_ascii=False).encode(errors="backslashreplace")


def present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def step(name: str | int) -> str:
    """One step of a JSON Pointer."""
    return "/" + str(name).replace("~", "~0").replace("/", "~1")


def steps(pointer: str) -> list[str]:
    return [name.replace("~1", "/").replace("~0", "~") for name in pointer.split("/")[1:]]


def resolve(value: Any, pointer: str) -> tuple[Any, str]:
    """The value at as much of the pointer as leads somewhere, and that much of it."""
    depth = 0
    with suppress(LookupError, TypeError, ValueError):
        for name in steps(pointer):
            value = value[int(name)] if isinstance(value, list) else value[name]
            depth += 1
    return value, "/".join(pointer.split("/")[: depth + 1])


def put(document: Json, pointer: str, value: Any) -> None:
    """Fill a place that is still empty, making the objects on the way to it."""
    *path, last = steps(pointer)
    for name in path:
        inner = document.get(name, {})
        if not isinstance(inner, dict):
            return
        document[name] = document = dict(inner)  # it may be an object that the caller owns
    document.setdefault(last, value)
