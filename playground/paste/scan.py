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
_MARGIN = rf"(?:[\w.-]++ *+\| ?|[│┃>] ?|{_TIMESTAMP} |\[[\w.:-]++\] )++"
_MARGINS = re.compile(rf"^{_MARGIN}|[│┃]$", re.MULTILINE)
_LINES_WITH_MARGINS = re.compile(rf"^(?:{_MARGIN}.*+\n?)++", re.MULTILINE)
_GOES_ON = re.compile(r"""(?:[{(\[\\]|["'\]}],) *+[│┃]?$|\bdata: \{""", re.MULTILINE)
_NOT_JSON = re.compile(r"\{\s*+['\w\\]|\(")
_START = re.compile(
    r"""\{(?=\s*+[\w"'\\`^/#.“])|\[(?=\s*+\{\s*+["']?(?:role|content)\b)"""
    r"""|\((?:(?<=create\()|(?<=stream\()|(?<=parse\()|(?<=completion\())"""
)
_REQUEST_WORD = re.compile(r"""\b(?:model|messages|input|max_tokens)\\*["'”]?\s*[:=]""")
_NO_NUMBER = re.compile(r"[:,\[]\s*(NaN|-?Infinity)\b")
_STRETCH = 4000
_PATIENCE = 6
_MOST_BROKEN = 1000
_MOST_LAYERS = 2


@dataclass(slots=True)
class Literal:
    value: Any
    start: int
    end: int
    json: str | None = None
    """Its own text, if that is plain JSON."""
    quoted: str | None = None
    """What it says once its quotes are off, if it has any."""


@dataclass(slots=True)
class Broken:
    """Something that looks like a request but cannot be read."""

    text: str
    start: int
    end: int
    quoted: str | None
    """What it says once its quotes are off, if it has any."""

    @property
    def cause(self) -> str:
        text, start = (self.quoted, 0) if self.quoted else (self.text, self.start)
        try:
            if not _NOT_JSON.match(text, start):
                read_json(text, start)
        except (ValueError, RecursionError) as error:
            if not isinstance(error, json.JSONDecodeError) and (word := _NO_NUMBER.search(text, start)):
                error = json.JSONDecodeError(str(error), text, word.start(1))
            return explained(error).replace("Not valid", "The quoted body is not valid" if self.quoted else "Not valid")
        line = self.text.count("\n", 0, self.start) + 1
        return f"What starts at line {line} is cut off, or holds code that is no literal."


def tidied(text: str) -> str:
    """Without a byte order mark, Windows line ends, colours, or the margins that logs and quotations add."""

    def cleared(lines: re.Match[str]) -> str:
        # A prompt may hold a quotation or a table too, but no literal opens at the end of one of its lines.
        return _MARGINS.sub("", lines[0]) if _GOES_ON.search(lines[0]) else lines[0]

    return _LINES_WITH_MARGINS.sub(cleared, _COLOURS.sub("", text.replace("\r\n", "\n").removeprefix("\ufeff")))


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
        is_wanted = wanted.search(text, start, outcome.end)
        if effort > _PATIENCE * len(text) + 1_000_000 or (is_wanted and next(broken) > _MOST_BROKEN):
            raise InputError("There are too many broken brackets and quotes here. Paste only the request.")
        if is_wanted:
            yield outcome


def _literal_at(text: str, start: int, layer: int) -> Literal | Broken:
    reached, quoted = start, None
    for inner, end in unquotings(text, start) if layer < _MOST_LAYERS and text[start] == "{" else ():
        inner, reached = inner.strip(), max(reached, end)
        outcome = _literal_at(inner, 0, layer + 1) if inner.startswith("{") else None
        if isinstance(outcome, Literal):
            return Literal(outcome.value, start, end, outcome.json, outcome.quoted or inner)
        quoted = quoted or (inner if outcome else None)
    try:
        if not _NOT_JSON.match(text, start) and (as_json := _as_json(text, start)):
            return as_json
        value, end = read_loosely(text, start)
        return Literal(value, start, end)
    except Unreadable as error:
        return Broken(text, start, max(reached, error.reached), quoted)


def _as_json(text: str, start: int) -> Literal | None:
    """It tries a short stretch first, since `json` takes time in proportion to how far into a text it fails."""
    for stretch, offset in ((text[start : start + _STRETCH], 0), (text, start)):
        try:
            value, end = read_json(stretch, offset)
            return Literal(value, start, start + end - offset, stretch[offset:end])
        except json.JSONDecodeError as error:
            if len(stretch) < _STRETCH or (error.pos < _STRETCH - 10 and not error.msg.startswith("Unterminated")):
                break
        except ValueError:
            raise Unreadable(start + _STRETCH) from None
        except RecursionError:
            raise Unreadable(len(text)) from None
    return None
