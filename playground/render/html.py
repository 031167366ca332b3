"""HTML elements that escape every plain string, and the small ones that all views share."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Literal

from markupsafe import Markup

Tone = Literal["plain", "good", "warning", "error", "accent"]

_CODE = re.compile(r"`([^`]+)`")


def tag(name: str, classes: str | None, *content: str, **attributes: str) -> Markup:
    """Return an element. `name` is trusted, and a keyword such as `data_copy` becomes the attribute `data-copy`."""
    source = _tag_start(name, classes)
    for attribute, value in attributes.items():
        source += f' {attribute.replace("_", "-")}="{escape(value)}"'
    if name in ("img", "col"):
        return Markup(f"{source}>")
    return Markup(f"{source}>{_escaped(content)}</{name}>")


def join(*content: str) -> Markup:
    """Return the content in a row, with no element around it."""
    return Markup(_escaped(content))


@lru_cache(maxsize=256)
def _tag_start(name: str, classes: str | None) -> str:
    return f"<{name}" if classes is None else f'<{name} class="{escape(classes)}"'


def _escaped(content: Iterable[str]) -> str:
    # markupsafe's `escape` makes a `Markup` of every part, which is too slow for a stream's thousands of elements.
    parts: list[str] = []
    for part in content:
        parts.append(part if isinstance(part, Markup) else escape(str(part)))
    return "".join(parts)


def printable(text: str) -> str:
    """Return the text with any lone surrogate spelled out. JSON can hold one, but a page cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def bold(text: str) -> Markup:
    return tag("b", None, text)


def code(text: str) -> Markup:
    return tag("code", None, text)


def sentence(text: str) -> Markup:
    """Render one of the app's own messages, in which backticks mark code."""
    pieces = _CODE.split(text)
    pieces[1::2] = map(code, pieces[1::2])
    return join(*pieces)


def note(*content: str) -> Markup:
    return tag("div", "note", *content)


def callout(tone: Tone, *content: str) -> Markup:
    return tag("div", f"callout {tone}", *content)


def chip(text: str, tone: Tone = "plain", hint: str = "") -> Markup:
    return tag("span", f"chip {tone}", text, title=hint)


def chips(*content: str) -> Markup:
    return tag("div", "chips", *content)


def details(classes: str, summary: str, *content: str) -> Markup:
    """Return content that stays hidden until its summary is clicked."""
    return tag("details", classes, tag("summary", None, summary), *content)


def field_list(fields: Iterable[tuple[str, object]]) -> Markup:
    """Render names with their values."""
    entries = (join(tag("dt", None, name), tag("dd", None, str(value))) for name, value in fields)
    return tag("dl", "fields", *entries)


def table(heads: Iterable[str], rows: Iterable[tuple[str, Iterable[str]]]) -> Markup:
    """Render a table from the heads of its columns, and each row's title and cells."""
    lines = [tag("tr", None, *(tag("th", None, head) for head in ("", *heads)))]
    for title, cells in rows:
        lines.append(tag("tr", None, tag("th", None, title), *(tag("td", None, cell) for cell in cells)))
    return tag("table", "summary", *lines)
