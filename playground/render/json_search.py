"""Finding text in the keys and values of a JSON value."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from playground.model.jsontext import encode, step
from playground.render.shorten import base64_opening

MAX_MATCHES = 10_000


class Match(NamedTuple):
    """One occurrence of a text."""

    pointer: str
    is_in_key: bool
    number: int
    """How many come before it in the same key or value."""


def pattern_for(text: str) -> re.Pattern[str] | None:
    """Return a pattern that finds the text in any letter case, and keeps it when it splits."""
    return re.compile(f"({re.escape(text)})", re.IGNORECASE) if text else None


def matches_in(value: Any, pattern: re.Pattern[str]) -> list[Match]:
    """List the occurrences in the order in which they are shown. Base64 is not searched."""
    return list(islice(_matches(value, pattern, ""), MAX_MATCHES))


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
