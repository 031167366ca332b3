"""A JSON value as a tree whose objects, arrays and long texts fold."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from json.encoder import encode_basestring
from typing import Any

from markupsafe import Markup

from playground.model.jsontext import at, encode, step, steps, within
from playground.render import numbers, shorten
from playground.render.json_search import Match

_MAX_INLINE_LENGTH = 160
_MAX_TEXT_LENGTH = 500_000
_MAX_ROWS = 4000
_MAX_OPEN_TOOLS = 3
_MORE_ITEMS = 50


@dataclass
class Folds:
    """What the user has opened and closed in a tree."""

    is_open: dict[str, bool] = field(default_factory=dict)
    """By pointer."""
    more_items: dict[str, set[int]] = field(default_factory=dict)
    """The items that a long array or object shows beyond the usual ones, by its pointer."""

    def show_more(self, pointer: str, start: int) -> None:
        self.more_items.setdefault(pointer, set()).update(range(start, start + _MORE_ITEMS))


@dataclass(frozen=True)
class Marks:
    """What stands out in a tree."""

    focus: Collection[str] = ()
    """The pointers whose items a long array shows. With none, it shows its last."""
    places: Mapping[str, str] = field(default_factory=dict)
    """The pointer of each message, tool and setting, by the key that names it in every dialect."""
    pattern: re.Pattern[str] | None = None
    """The text that is being searched for."""
    match: Match | None = None
    """The occurrence of it to show."""


def json_tree(value: Any, folds: Folds, marks: Marks) -> Markup:
    return _Tree(folds, marks).render(value)


class _Tree:
    """One rendering. It builds plain strings, since a call of `tag` for each token would be several times as slow."""

    def __init__(self, folds: Folds, marks: Marks) -> None:
        self._folds = folds
        self._marks = marks
        self._rows: list[str] = []
        self._has_many_tools = False
        self._subjects: dict[str, str] = {}
        for key, pointer in marks.places.items():
            self._subjects[pointer] = f"{self._subjects[pointer]} {key}" if pointer in self._subjects else key

    def render(self, value: Any) -> Markup:
        tools = at(value, "tools")
        self._has_many_tools = isinstance(tools, list) and len(tools) > _MAX_OPEN_TOOLS
        if value and isinstance(value, dict | list):
            opening, closing = _brackets(value)
            self._rows.append(opening)
            self._members(value, "")
            self._rows.append(closing)
        else:
            self._member("", value, "", "")
        return Markup("".join(self._rows))

    def _members(self, holder: dict[str, Any] | list[Any], pointer: str) -> None:
        names: Sequence[Any] = list(holder) if isinstance(holder, dict) else range(len(holder))
        noun = "field" if isinstance(holder, dict) else "item"
        self._rows.append('<div role="group">')
        following = 0
        for index in self._shown_indexes(names, pointer):
            if index > following:
                self._gap(pointer, index - following, noun, max(index - _MORE_ITEMS, following))
            name = names[index]
            inner = pointer + step(name)
            label = f'<span class="key">{self._quoted(name, inner, is_key=True)}</span>: ' if noun == "field" else ""
            self._member(label, holder[name], inner, "," if index + 1 < len(names) else "")
            following = index + 1
        if following < len(names):
            self._gap(pointer, len(names) - following, noun, following)
        self._rows.append("</div>")

    def _shown_indexes(self, names: Sequence[Any], pointer: str) -> Sequence[int]:
        """Choose the members to show. A long array shows its start, its focus or else its end, and those asked for."""
        length = len(names)
        is_array = isinstance(names, range)
        if length <= (shorten.MAX_ITEMS if is_array else _MORE_ITEMS):
            return range(length)
        focused = _indexes_on_the_way(self._marks.focus, names, pointer)
        if focused:
            shown = {0, *range(min(focused), min(max(focused) + 1, min(focused) + shorten.MAX_ITEMS))}
        else:
            shown = {0, *range(length - shorten.LAST_ITEMS, length)} if is_array else set(range(_MORE_ITEMS))
        shown |= self._folds.more_items.get(pointer, set())
        if self._marks.match:
            shown.update(_indexes_on_the_way([self._marks.match.pointer], names, pointer))
        return sorted(index for index in shown if 0 <= index < length)

    def _gap(self, pointer: str, length: int, noun: str, start: int) -> None:
        attributes = f'role="treeitem" tabindex="-1" data-more="{start}" data-of="{escape(pointer)}"'
        label = _fold(f"… {numbers.count(length, f'more {noun}')}")
        self._rows.append(f"<div {attributes}>{label}</div>")

    def _member(self, label: str, value: Any, pointer: str, comma: str) -> None:
        start = f'<div role="treeitem" tabindex="-1" data-pointer="{escape(pointer)}"'
        if pointer in self._subjects:
            start += f' data-subject="{escape(self._subjects[pointer])}"'
        if isinstance(value, str) and len(value) > _MAX_INLINE_LENGTH:
            self._long_text(start, label, value, pointer, comma)
        elif isinstance(value, str):
            self._rows.append(f'{start}>{label}<span class="string">{self._quoted(value, pointer)}</span>{comma}</div>')
        elif not isinstance(value, dict | list):
            literal = self._highlighted(encode(value).decode(), pointer)
            self._rows.append(f'{start}>{label}<span class="literal">{literal}</span>{comma}</div>')
        elif value:
            self._holder(start, label, value, pointer, comma)
        else:
            self._rows.append(f"{start}>{label}{''.join(_brackets(value))}{comma}</div>")

    def _holder(self, start: str, label: str, value: dict[str, Any] | list[Any], pointer: str, comma: str) -> None:
        opening, closing = _brackets(value)
        tool_name = self._name_among_many_tools(value, pointer)
        if self._is_open(pointer, usually=len(self._rows) < _MAX_ROWS and not tool_name):
            self._rows.append(f'{start} aria-expanded="true"><div class="head">{label}{opening}</div>')
            self._members(value, pointer)
            self._rows.append(f"{closing}{comma}</div>")
        else:
            size = _fold(numbers.count(len(value), "field" if isinstance(value, dict) else "item"))
            name = f'<span class="string">{escape(tool_name)}</span> ' if tool_name else ""
            head = f'<div class="head">{label}{opening} {name}{size} {closing}{comma}</div>'
            self._rows.append(f'{start} aria-expanded="false">{head}</div>')

    def _name_among_many_tools(self, value: Any, pointer: str) -> str:
        """Return the name of a tool that starts folded, or nothing for any other value."""
        if not self._has_many_tools or pointer.rpartition("/")[0] != "/tools":
            return ""
        if any(within(target, pointer) for target in self._marks.focus):
            return ""
        return str(at(value, "function", "name") or at(value, "name") or "")[:_MAX_INLINE_LENGTH]

    def _long_text(self, start: str, label: str, text: str, pointer: str, comma: str) -> None:
        """Render a text as one line, or opened with its own line breaks and no escapes."""
        kept = shorten.base64_opening(text)
        size = _fold(f"{numbers.size(len(text))} of base64" if kept else _length_of(text))
        if not self._is_open(pointer, usually=False):
            opening = escape(encode_basestring(text[: kept or _MAX_INLINE_LENGTH])[:-1], quote=False)
            head = f'<div class="head folded">{label}<span class="string">{opening}…</span>{size}{comma}</div>'
            self._rows.append(f'{start} aria-expanded="false">{head}</div>')
            return
        limit = shorten.MAX_TEXT_LENGTH if kept else _MAX_TEXT_LENGTH
        shown = self._highlighted(text[:limit], pointer)
        if len(text) > limit:
            shown += _fold(f"… {len(text) - limit:,} more characters, which Copy value includes")
        head = f'<div class="head">{label}{size}{comma}</div>'
        self._rows.append(f'{start} aria-expanded="true">{head}<div class="text">{shown}</div></div>')

    def _is_open(self, pointer: str, *, usually: bool) -> bool:
        match = self._marks.match
        holds_match = match is not None and f"{match.pointer}/".startswith(f"{pointer}/")
        return self._folds.is_open.get(pointer, usually or holds_match)

    def _quoted(self, text: str, pointer: str, *, is_key: bool = False) -> str:
        if self._marks.pattern is None:
            return escape(encode_basestring(text), quote=False)
        stretches = [encode_basestring(stretch)[1:-1] for stretch in self._marks.pattern.split(text)]
        return f'"{self._with_marks(stretches, pointer, is_key=is_key)}"'

    def _highlighted(self, text: str, pointer: str) -> str:
        stretches = self._marks.pattern.split(text) if self._marks.pattern else [text]
        return self._with_marks(stretches, pointer, is_key=False)

    def _with_marks(self, stretches: list[str], pointer: str, *, is_key: bool) -> str:
        """Join stretches of a text, of which every second one is an occurrence of what is searched for."""
        escaped = [escape(stretch, quote=False) for stretch in stretches]
        for number, occurrence in enumerate(escaped[1::2]):
            is_current = self._marks.match == Match(pointer, is_key, number)
            opening = '<mark class="current">' if is_current else "<mark>"
            escaped[2 * number + 1] = f"{opening}{occurrence}</mark>"
        return "".join(escaped)


def _indexes_on_the_way(targets: Collection[str], names: Sequence[Any], pointer: str) -> list[int]:
    """List the members of the array or object at `pointer` that the targets lead into."""
    inside = [steps(target.removeprefix(pointer))[0] for target in targets if target.startswith(f"{pointer}/")]
    if isinstance(names, range):
        return [int(name) for name in inside if name.isdecimal()]
    return [names.index(name) for name in inside if name in names]


def _brackets(holder: dict[str, Any] | list[Any]) -> tuple[str, str]:
    return ("{", "}") if isinstance(holder, dict) else ("[", "]")


def _fold(text: str) -> str:
    return f'<i class="fold">{text}</i>'


def _length_of(text: str) -> str:
    """Give a text's length in words, or in characters if it has few spaces, as data and Chinese have."""
    words = len(text.split())
    return numbers.count(words, "word") if words * 15 > len(text) else numbers.count(len(text), "character")
