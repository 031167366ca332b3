"""How two JSON values differ, with all that they share folded."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from typing import Any

from markupsafe import Markup

from playground.model.jsontext import Json, at, encode
from playground.render import numbers, shorten
from playground.render.html import join, note, tag
from playground.render.json import folded_text, painted
from playground.render.word_diff import word_diff

FIRST_DIFFERENCE = ".diff del, .diff ins"
"""The selector of the place at which a diff should open."""

_MAX_LINES = 1200
_MAX_PAIRED_TEXT_LENGTH = 40
_ABSENT = object()


def json_diff(before: Any, after: Any) -> Markup:
    lines = list(islice(_lines("", before, after, 0), _MAX_LINES + 1))
    remark = note("The rest is not shown.") if len(lines) > _MAX_LINES else ""
    return join(tag("div", "diff", *lines[:_MAX_LINES]), remark)


def are_same(before: Any, after: Any) -> bool:
    """Return whether two values mean the same. To Python, `true` equals 1."""
    if isinstance(before, dict) and isinstance(after, dict):
        return before == after and all(are_same(item, after[name]) for name, item in before.items())
    if isinstance(before, list) and isinstance(after, list):
        return before == after and all(map(are_same, before, after, strict=True))
    return bool(before == after) and isinstance(before, bool) == isinstance(after, bool)


def _lines(label: str, before: Any, after: Any, depth: int) -> Iterator[Markup]:
    """Render a member of an object or array. `label` is its key with the colon."""
    if are_same(before, after):
        yield _line("div", label + encode(shorten.for_overview(before, depth=0)).decode(), depth)
    elif isinstance(before, dict) and isinstance(after, dict):
        yield _line("div", label + "{", depth)
        yield from _fields(before, after, depth + 1)
        yield _line("div", "}", depth)
    elif isinstance(before, list) and isinstance(after, list):
        yield _line("div", label + "[", depth)
        yield from _items(before, after, depth + 1)
        yield _line("div", "]", depth)
    elif _is_prose(before) and _is_prose(after) and max(len(before), len(after)) > _MAX_PAIRED_TEXT_LENGTH:
        if label:
            yield _line("div", label, depth)
        yield tag("div", "words", word_diff(before, after), style=f"--depth: {depth}")
    else:
        yield from _whole("del", label, before, depth)
        yield from _whole("ins", label, after, depth)


def _fields(before: Json, after: Json, depth: int) -> Iterator[Markup]:
    """Render the fields of an object. At the top, those that are unchanged say nothing about where a change is."""
    pairs = {name: (before.get(name, _ABSENT), after.get(name, _ABSENT)) for name in before | after}
    unchanged = {name for name, pair in pairs.items() if are_same(*pair)}
    is_folded = depth == 1 or len(unchanged) > shorten.FIRST_ITEMS
    if unchanged and is_folded:
        yield _fold(len(unchanged), "unchanged field", depth)
    for name, (old, new) in pairs.items():
        if name not in unchanged or not is_folded:
            yield from _lines(f"{encode(name).decode()}: ", old, new, depth)


def _items(before: list[Any], after: list[Any], depth: int) -> Iterator[Markup]:
    for verb, old, new in _aligned(before, after, [*map(encode, before)], [*map(encode, after)]):
        if verb == "equal":
            yield _fold(len(old), "unchanged item", depth)
            continue
        # Among the items that differ, those of one kind are most likely versions of each other.
        for _, old_alike, new_alike in _aligned(old, new, [*map(_kind, old)], [*map(_kind, new)]):
            for old_item, new_item in zip_longest(old_alike, new_alike, fillvalue=_ABSENT):
                yield from _lines("", old_item, new_item, depth)


def _aligned(
    before: list[Any], after: list[Any], old_keys: list[bytes], new_keys: list[bytes]
) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """Yield the stretches of two arrays, side by side, in which the items' keys are equal and in which they differ."""
    for verb, start, end, new_start, new_end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        yield verb, before[start:end], after[new_start:new_end]


def _kind(item: Any) -> bytes:
    return encode([at(item, "role"), at(item, "type"), at(item, "name"), at(item, "function", "name")])


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and not shorten.base64_opening(value)


def _whole(element: str, label: str, value: Any, depth: int) -> Iterator[Markup]:
    if value is not _ABSENT:
        for text in (label + folded_text(value)).split("\n"):
            yield _line(element, text, depth)


def _line(element: str, text: str, depth: int) -> Markup:
    return tag(element, None, painted(text), style=f"--depth: {depth}")


def _fold(number: int, noun: str, depth: int) -> Markup:
    return tag("div", None, tag("i", "fold", numbers.count(number, noun)), style=f"--depth: {depth}")
