"""Shortening a JSON value for display. What is left out becomes a fold: a marked string that says how much it was."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from playground.model.conversation import new_key
from playground.render import numbers

FOLD_MARK = new_key()
"""Stands on both sides of a fold's text. It is random, so no body can forge a fold."""
FIRST_ITEMS = 8
MAX_TEXT_LENGTH = 20_000
MAX_ITEMS = 24
LAST_ITEMS = 3

_BASE64_START = re.compile(r"(data:[^,]{0,100};base64,)?[A-Za-z0-9+/]{400}")
_BASE64_RUN = re.compile(r"([A-Za-z0-9+/]{24})[A-Za-z0-9+/]{400,}=*")


def fold(number: int, noun: str) -> str:
    return _marked(numbers.count(number, noun))


def folded_items(number: int) -> list[str]:
    """Return the item that stands for those left out of an array, if any were."""
    return [fold(number, "more item")] if number else []


def folded_fields(number: int, noun: str = "more field") -> dict[str, Any]:
    """Return the field that stands for those left out of an object, if any were."""
    return {fold(number, noun): None} if number else {}


def for_reading(value: Any) -> Any:
    """Fold base64, very long texts and all but the end of long arrays."""
    return _Limits(_text_for_reading, _last_items).apply(value)


def base64_opening(text: str) -> int:
    """Return how much of a long base64 text is worth showing, or 0 for any other text."""
    encoded = _BASE64_START.match(text)
    return len(encoded[1] or "") + 24 if encoded else 0


def for_overview(value: Any, depth: int) -> Any:
    """Keep the start of each text, array and object, and fold all that lies more than `depth` levels down."""
    return _Limits(_text_for_overview, _first_items, max_fields=MAX_ITEMS, max_depth=depth).apply(value)


def for_source_code(value: Any) -> Any:
    """Cut long texts and arrays with a plain ellipsis, since source code cannot show a fold."""
    return _Limits(_text_for_source_code, _first_items, gap=_ellipsis).apply(value)


@dataclass(frozen=True, slots=True)
class _Limits:
    """How much of a value is kept."""

    text: Callable[[str], str]
    indexes: Callable[[int], range]
    """Chooses the items of an array, given its length."""
    gap: Callable[[int], list[str]] = folded_items
    max_fields: int | None = None
    max_depth: int | None = None

    def apply(self, value: Any, depth: int = 0) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if not value or not isinstance(value, (dict, list)):
            return value
        if depth == self.max_depth:
            return fold(len(value), "field" if isinstance(value, dict) else "item")
        if isinstance(value, dict):
            kept_fields = islice(value.items(), self.max_fields)
            fields = {name: self.apply(item, depth + 1) for name, item in kept_fields}
            return fields | folded_fields(len(value) - len(fields))
        kept = self.indexes(len(value))
        items = [self.apply(value[index], depth + 1) for index in kept]
        return self.gap(kept.start) + items + self.gap(len(value) - kept.stop)


def _marked(text: str) -> str:
    return f"{FOLD_MARK}{text}{FOLD_MARK}"


def _last_items(length: int) -> range:
    return range(length - LAST_ITEMS if length > MAX_ITEMS else 0, length)


def _first_items(length: int) -> range:
    return range(min(length, FIRST_ITEMS))


def _ellipsis(number: int) -> list[str]:
    return ["…"] if number else []


def _text_for_reading(text: str) -> str:
    if len(text) <= 400:
        return text
    if kept := base64_opening(text):
        return text[:kept] + _marked(f"{numbers.size(len(text) - kept)} more base64")
    if len(text) > MAX_TEXT_LENGTH:
        return text[:MAX_TEXT_LENGTH] + _marked(f"{len(text) - MAX_TEXT_LENGTH:,} more characters")
    return text


def _text_for_overview(text: str) -> str:
    return text[:60] + _marked("") if len(text) > 70 else text


def _text_for_source_code(text: str) -> str:
    return _BASE64_RUN.sub(r"\1…", text[:MAX_TEXT_LENGTH])
