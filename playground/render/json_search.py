"""Finding text in the keys and values of a JSON value. Base64 is not searched."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from playground.model.jsontext import encode, step
from playground.render.shorten import base64_opening

MAX_MATCHES = 10_000

_AS_SHOWN = re.compile(r'"?(?P<name>[^":]++)"?\s*+(?::\s*+"?(?P<value>[^"]*?)"?,?)?')


class Match(NamedTuple):
    """One occurrence of a text."""

    pointer: str
    is_in_key: bool
    number: int
    """How many come before it in the same key or value."""


def search(value: Any, text: str) -> tuple[re.Pattern[str] | None, list[Match]]:
    """Find a text in any letter case. Return the pattern to mark, and its occurrences in the order of the body.

    A text that occurs nowhere is read as it is shown: `"role"` with its quotes, or `"role": "user"` as a field.
    """
    if not text:
        return None, []
    pattern = _pattern_for(text)
    matches = _first(_matches(value, pattern, ""))
    shown = _AS_SHOWN.fullmatch(text.strip())
    if matches or shown is None:
        return pattern, matches
    pattern = _pattern_for(shown["value"] or shown["name"])
    found = _matches(value, pattern, "")
    if shown["value"]:
        found = (match for match in found if not match.is_in_key and match.pointer.endswith(step(shown["name"])))
    return pattern, _first(found)


def _pattern_for(text: str) -> re.Pattern[str]:
    return re.compile(f"({re.escape(text)})", re.IGNORECASE)  # with a group, so that a split keeps the text


def _first(matches: Iterator[Match]) -> list[Match]:
    return list(islice(matches, MAX_MATCHES))


def _matches(value: Any, pattern: re.Pattern[str], pointer: str) -> Iterator[Match]:
    if isinstance(value, dict):
        for name, item in value.items():
            inner = pointer + step(name)
            yield from _occurrences(name, pattern, inner, is_in_key=True)
            yield from _matches(item, pattern, inner)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _matches(item, pattern, f"{pointer}/{index}")
    elif not isinstance(value, str):
        yield from _occurrences(encode(value).decode(), pattern, pointer, is_in_key=False)
    elif not base64_opening(value):
        yield from _occurrences(value, pattern, pointer, is_in_key=False)


def _occurrences(text: str, pattern: re.Pattern[str], pointer: str, *, is_in_key: bool) -> Iterator[Match]:
    for number, _ in enumerate(pattern.finditer(text)):
        yield Match(pointer, is_in_key, number)
