"""JSON text and JSON Pointers."""

import json
from typing import Any, NoReturn

import pydantic_core

from playground.model.errors import InputError

Json = dict[str, Any]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode


def parse(text: str) -> Any:
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError as error:
        raise InputError(f"Not valid JSON: {error}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None


def parse_object(text: str) -> Json | None:
    """The object that the text holds, or None if it holds anything else."""
    try:
        value = _decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def encode(value: Any, *, indent: int | None = None) -> bytes:
    try:
        return pydantic_core.to_json(value, indent=indent)
    except pydantic_core.PydanticSerializationError:
        # JSON can hold a lone surrogate but UTF-8 cannot, so it has to go as an escape.
        return json.dumps(value, indent=indent, ensure_ascii=False).encode(errors="backslashreplace")


def step(name: str | int) -> str:
    """One step of a JSON Pointer."""
    return "/" + str(name).replace("~", "~0").replace("/", "~1")


def put(document: Json, pointer: str, value: Any) -> None:
    """Fill a place that is still empty, making the objects on the way to it."""
    *path, last = (name.replace("~1", "/").replace("~0", "~") for name in pointer.split("/")[1:])
    for name in path:
        document = document.setdefault(name, {})
        if not isinstance(document, dict):
            return
    document.setdefault(last, value)
