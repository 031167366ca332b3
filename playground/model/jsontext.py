"""JSON text and JSON Pointers."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NoReturn

import pydantic_core

from playground.model.errors import InputError

Json = dict[str, Any]
Path = tuple[str | int, ...]
"""The keys and indexes that lead to a place."""

MAX_DEPTH = 100


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _finite(digits: str) -> float:
    number = float(digits)
    if math.isinf(number):
        raise ValueError(f"{digits[:40]} is too large a number")
    return number


def strict_decoder(make_object: Callable[[list[tuple[str, Any]]], Json] | None = None) -> json.JSONDecoder:
    """Return a decoder that refuses `NaN`, `Infinity` and numbers too large for a float."""
    return json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite, object_pairs_hook=make_object)


_decoder = strict_decoder()


def is_shallow(value: Any, text: str) -> bool:
    """Whether a value, parsed from this text, is nested no deeper than `MAX_DEPTH`."""
    if len(text) <= 2 * MAX_DEPTH or text.count("[") + text.count("{") <= MAX_DEPTH:
        return True
    level = [value]
    for _ in range(MAX_DEPTH):
        if not level:
            return True
        level = [item for holder in level for item in _items(holder) if isinstance(item, dict | list)]
    return False


def _shallow(value: Any, text: str) -> Any:
    if not is_shallow(value, text):
        raise RecursionError
    return value


def _items(value: Any) -> Any:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def explained(error: ValueError | RecursionError) -> str:
    """Return a message that says why a text is not JSON."""
    if isinstance(error, json.JSONDecodeError):
        return f"Not valid JSON at line {error.lineno}, column {error.colno}: {_cause(error)}."
    if isinstance(error, RecursionError):
        return f"The JSON is nested more than {MAX_DEPTH} levels deep."
    return f"Not valid JSON: {error}."


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if rest.startswith(("“", "”")):
        return "these are typographic quotes, not plain ones"
    if not rest.strip():
        return "it ends too early, as if cut off"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def decode(data: bytes) -> str:
    """A file's text, in any encoding that JSON may have."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"Byte {error.start:,} is not {error.encoding.upper()}. Save the file as UTF-8.") from None


def parse(text: str) -> Any:
    try:
        return _shallow(_decoder.decode(text.removeprefix("\ufeff")), text)
    except (ValueError, RecursionError) as error:
        raise InputError(explained(error)) from None


def parse_object(text: str) -> Json | None:
    """The object that the text holds, or None if it holds anything else."""
    text = text.strip(" \t\r\n")
    try:
        value, end = _decoder.raw_decode(text)
    except ValueError, RecursionError:
        return None
    is_whole = end == len(text) and is_shallow(value, text)
    return value if is_whole and isinstance(value, dict) else None


def encode(value: Any, *, indent: int | None = None) -> bytes:
    try:
        return pydantic_core.to_json(value, indent=indent)
    except pydantic_core.PydanticSerializationError:
        # JSON can hold a lone surrogate but UTF-8 cannot, so it has to go as an escape.
        return json.dumps(value, indent=indent, ensure_ascii=False).encode(errors="backslashreplace")


def present(**fields: Any) -> Json:
    """Return an object of the fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def step(name: str | int) -> str:
    """One step of a JSON Pointer."""
    return "/" + str(name).replace("~", "~0").replace("/", "~1")


def steps(pointer: str) -> list[str]:
    return [name.replace("~1", "/").replace("~0", "~") for name in pointer.split("/")[1:]]


def pointer_to(path: Path) -> str:
    return "".join(map(step, path))


def within(pointer: str, ancestor: str) -> bool:
    """Whether a pointer leads to this ancestor or to a place below it."""
    return f"{pointer}/".startswith(f"{ancestor}/")


def at(value: Any, *path: str | int) -> Any:
    """Return the value at a path, or None if there is none."""
    for name in path:
        if isinstance(value, dict):
            value = value.get(name)
        else:
            is_there = isinstance(value, list) and isinstance(name, int) and -len(value) <= name < len(value)
            value = value[name] if is_there else None
    return value


def with_value(holder: Any, path: Path, value: Any) -> Any:
    """Return a copy with a new value at a path. Only the containers along the path are copied."""
    if not path:
        return value
    copy = holder.copy()
    copy[path[0]] = with_value(copy[path[0]], path[1:], value)
    return copy


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each value that is neither an object nor an array, with its path."""
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, name))
    else:
        yield path, value


def resolve(value: Any, pointer: str) -> tuple[Any, str]:
    """Follow a pointer as far as it leads. Return the value there, and the part of the pointer that was followed."""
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
        copy = dict(inner)  # it may be an object that the caller owns
        document[name] = copy
        document = copy
    document.setdefault(last, value)
