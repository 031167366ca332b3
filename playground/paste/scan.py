"""Finding the literals in a text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from playground.model.errors import InputError
from playground.model.jsontext import explained
from playground.paste.literals import Unreadable, read_json, read_loosely
from playground.paste.quoting import unquotings

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TIMESTAMP = r"\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:[\d.,]+(?:Z|[+-][\d:]+)?\]?(?: +\[?[A-Z]{4,7}\]?:?)?"
_MARGIN = re.compile(rf"^(?:[\w.-]++ *+\| ?|[│┃>] ?|{_TIMESTAMP} |\[[\w.:-]++\] )++|[│┃]$", re.MULTILINE)
_START = re.compile(
    r"""\{(?=\s*+[\w"'\\`^/#.])|\[(?=\s*+\{\s*+["']?(?:role|content)\b)"""
    r"""|\((?:(?<=create\()|(?<=stream\()|(?<=parse\()|(?<=completion\())"""
)
_REQUEST_WORD = re.compile(r"""\b(?:model|messages|input|max_tokens)\\*["']?\s*[:=]""")
_PATIENCE = 6
_MOST_BROKEN = 5000
_MOST_LAYERS = 2


@dataclass(slots=True)
class Literal:
    value: Any
    start: int
    end: int
    json: str | None = None
    """Its own text, if that is plain JSON."""


@dataclass(slots=True)
class Broken:
    """Something that looks like a request but cannot be read."""

    cause: str
    start: int
    end: int


def tidied(text: str) -> str:
    """Without a byte order mark, Windows line ends, colours, or the margins that logs and quotations add."""
    return _MARGIN.sub("", _COLOURS.sub("", text.replace("\r\n", "\n").removeprefix("\ufeff")))


def scan(text: str, wanted: re.Pattern[str] = _REQUEST_WORD) -> Iterator[Literal | Broken]:
    """The outermost literals. A broken one counts if it holds a `wanted` word, and the search goes on inside it."""
    position, effort, broken = 0, 0, count()
    while found := _START.search(text, position):
        start = found.start()
        outcome = _literal_at(text, start, 0)
        if isinstance(outcome, Literal):
            position = outcome.end
            yield outcome
            continue
        position, effort = start + 1, effort + outcome.end - start
        if effort > _PATIENCE * len(text) + 1_000_000 or next(broken) > _MOST_BROKEN:
            raise InputError("There are too many broken brackets and quotes here. Paste only the request.")
        if outcome.cause and wanted.search(text, start, outcome.end):
            yield outcome


def _literal_at(text: str, start: int, layer: int) -> Literal | Broken:
    cause, reached = "", start
    for inner, end in unquotings(text, start) if layer < _MOST_LAYERS and text[start] == "{" else ():
        inner, reached = inner.strip(), max(reached, end)
        outcome = _literal_at(inner, 0, layer + 1) if inner.startswith("{") else None
        if isinstance(outcome, Literal):
            return Literal(outcome.value, start, end, outcome.json)
        cause = cause or (
            outcome.cause.replace("Not valid JSON", "The quoted body is not valid JSON") if outcome else ""
        )
    if not re.match(r"\{\s*['\w\\]|\(", text[start : start + 80]):
        try:
            value, end = read_json(text, start)
            return Literal(value, start, end, text[start:end])
        except (ValueError, RecursionError) as error:
            cause = cause or explained(error)
            if not isinstance(error, json.JSONDecodeError):
                return Broken(cause, start, len(text) if isinstance(error, RecursionError) else start + 10_000)
            reached = max(reached, error.pos)
    try:
        value, end = read_loosely(text, start)
        return Literal(value, start, end)
    except Unreadable as error:
        line = text.count("\n", 0, start) + 1
        cause = (
            cause or f"What starts at line {line} is cut off, or is neither JSON nor a Python or JavaScript literal."
        )
        return Broken(cause, start, max(reached, error.reached))
