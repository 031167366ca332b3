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
    if math.isinf(number := float(digits)):
        raise ValueError(f"{digits[:40]} is too large a number")
    return number


def strict_decoder(make_object: Callable[[list[tuple[str, Any]]], Json] | None = None) -> json.JSONDecoder:
    return json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite, object_pairs_hook=make_object)


_decoder = strict_decoder()


def is_shallow(value: Any, text: str) -> bool:
    level = [value] if len(text) > 2 * MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH else []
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
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def explained(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        is_cut = not error.doc[error.pos :].strip()
        cause = (
            "it ends too early, as if cut off" if is_cut else error.msg.removesuffix(" at").removesuffix(" starting")
        )
        cause = "these are typographic quotes, not plain ones" if error.doc.startswith(("“", "”"), error.pos) else cause
        return f"Not valid JSON at line {error.lineno}, column {error.colno}: {cause}."
    if isinstance(error, RecursionError):
        return f"The JSON is nested more than {MAX_DEPTH} levels deep."
    return f"Not valid JSON: {error}."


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
    try:
        value, end = _decoder.raw_decode(text := text.strip(" \t\r\n"))
    except (ValueError, RecursionError):
        return None
    is_whole = end == len(text) and (end <= 2 * MAX_DEPTH or is_shallow(value, text))
    return value if is_whole and isinstance(value, dict) else None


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


def pointer_to(path: Path) -> str:
    return "".join(map(step, path))


def within(pointer: str, ancestor: str) -> bool:
    return f"{pointer}/".startswith(f"{ancestor}/")


def at(value: Any, *path: str | int) -> Any:
    """What stands there, or None."""
    for name in path:
        if isinstance(value, dict):
            value = value.get(name)
        else:
            is_there = isinstance(value, list) and isinstance(name, int) and -len(value) <= name < len(value)
            value = value[name] if is_there else None
    return value


def with_value(holder: Any, path: Path, value: Any) -> Any:
    """A copy that shares all but the way down to the place."""
    if not path:
        return value
    copy = holder.copy()
    copy[path[0]] = with_value(copy[path[0]], path[1:], value)
    return copy


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, name))
    else:
        yield path, value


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
