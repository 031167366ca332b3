"""Finding the literals in a text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playground.model.errors import InputError
from playground.model.jsontext import explained
from playground.paste.literals import Unreadable, read_json, read_loosely
from playground.paste.quoting import unquotings

_NOT_JSON = re.compile(r"\{\s*+['\w\\]|\(")
_START = re.compile(
    r"""\{(?=\s*+[\w"'\\`^/#.“])|\[(?=\s*+\{\s*+["']?(?:role|content)\b)"""
    r"""|\((?:(?<=create\()|(?<=stream\()|(?<=parse\()|(?<=completion\())"""
)
_REQUEST_WORD = re.compile(r"""\b(?:model|messages|input|max_tokens|postData)\\*["'”]?\s*[:=]""")
_NO_NUMBER = re.compile(r"[:,\[]\s*(NaN|-?Infinity)\b")
_DATA_OPTION = re.compile(r"""\s(?:-d|--data[\w-]*|--json)[= ]*[$^]?['"]\^?\s*$""")
_ENDS_COMMAND = re.compile(r" *+(?:[\n;]|[\\^`]\n|$)| ++(?:-|\||http)")
_STRETCH = 4000
_MAX_REREADS = 6
_MAX_BROKEN = 1000
_MAX_LAYERS = 2


@dataclass(slots=True)
class Literal:
    """A value that was read from a text, and where it stands there."""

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
    has_wanted_word: bool = False

    def cause(self, line: int) -> str:
        """Why it cannot be read. `line` is the one that it starts on."""
        # Only its own stretch is read again, so that many broken literals take linear time.
        text = self.quoted or self.text[self.start : self.end + _STRETCH]
        try:
            if not _NOT_JSON.match(text):
                read_json(text, 0)
        except (ValueError, RecursionError) as error:
            word = None if isinstance(error, json.JSONDecodeError) else _NO_NUMBER.search(text)
            if word:
                error = json.JSONDecodeError(str(error), text, word.start(1))
            if self.quoted:
                return explained(error).replace("Not valid", "The quoted body is not valid")
            if isinstance(error, json.JSONDecodeError):
                if error.lineno == 1:
                    error.colno += self.start - self.text.rfind("\n", 0, self.start) - 1
                error.lineno += line - 1
            return explained(error)
        return f"What starts at line {line} is cut off, or holds code that is no literal."


def scan(text: str, wanted: re.Pattern[str] = _REQUEST_WORD) -> Iterator[Literal | Broken]:
    """Yield the outermost literals of a text.

    A broken one is yielded if it holds a `wanted` word or is a command's data. The search then goes on inside it.
    """
    position = 0
    reread = 0
    broken = 0
    while found := _START.search(text, position):
        start = found.start()
        outcome = _literal_at(text, start, 0)
        if isinstance(outcome, Literal):
            position = outcome.end
            yield outcome
            continue
        position = start + 1
        reread += outcome.end - start
        outcome.has_wanted_word = wanted.search(text, start, outcome.end) is not None
        is_wanted = outcome.has_wanted_word or _is_command_data(text, start)
        if is_wanted:
            broken += 1
        if reread > _MAX_REREADS * len(text) + 1_000_000 or broken > _MAX_BROKEN:
            raise InputError("There are too many broken brackets and quotes here. Paste only the request.")
        if is_wanted:
            yield outcome


def _is_command_data(text: str, start: int) -> bool:
    """Whether an option such as curl's `-d` stands just before `start`."""
    return _DATA_OPTION.search(text, max(start - 40, 0), start) is not None


def _literal_at(text: str, start: int, layer: int) -> Literal | Broken:
    """Read the literal that opens at `start`. `layer` counts the quotes that have been taken off already."""
    quotes_end = start
    quoted = None
    if layer < _MAX_LAYERS and text[start] == "{":
        for inner, end in unquotings(text, start):
            inner = inner.strip()
            quotes_end = max(quotes_end, end)
            if not inner.startswith("{"):
                continue
            outcome = _literal_at(inner, 0, layer + 1)
            if isinstance(outcome, Literal):
                return Literal(outcome.value, start, end, outcome.json, outcome.quoted or inner)
            quoted = quoted or inner
    if quoted and _ENDS_COMMAND.match(text, quotes_end) and _is_command_data(text, start):
        return Broken(text, start, quotes_end, quoted)  # reading on would run into the next command
    try:
        as_json = None if _NOT_JSON.match(text, start) else _as_json(text, start)
        if as_json:
            return as_json
        value, end = read_loosely(text, start)
        return Literal(value, start, end)
    except Unreadable as error:
        return Broken(text, start, max(quotes_end, error.reached), quoted)


def _as_json(text: str, start: int) -> Literal | None:
    """Read strict JSON at `start`, or return None.

    A short stretch is tried first, since `json` takes time in proportion to how far into a text it fails.
    """
    for stretch, offset in ((text[start : start + _STRETCH], 0), (text, start)):
        try:
            value, end = read_json(stretch, offset)
            return Literal(value, start, start + end - offset, stretch[offset:end])
        except json.JSONDecodeError as error:
            may_be_cut_short = error.pos >= _STRETCH - 10 or error.msg.startswith("Unterminated")
            if len(stretch) < _STRETCH or not may_be_cut_short:
                break
        except ValueError:
            word = _NO_NUMBER.search(text, start)
            raise Unreadable(word.end() if word else start + _STRETCH) from None
        except RecursionError:
            raise Unreadable(len(text)) from None
    return None
