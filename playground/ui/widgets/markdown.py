"""A model's Markdown as HTML: no raw HTML, no images, and nothing but CommonMark, tables and strikethrough."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BLOCK = 1500
_MAX_HIGHLIGHTED = 20_000
# It begins with a literal, which makes the search many times as fast.
_BOUNDARY = re.compile(r"\n(?=\n\S|[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*))", re.MULTILINE)


def blocks(text: str, *, is_growing: bool = False) -> Iterator[str]:
    """The HTML in pieces, so that a growing reply renders, sends and lays out only its tail."""
    start, fence = 0, ""
    for found in _BOUNDARY.finditer(f"\n{text}"):
        if marker := found["fence"]:
            fence = marker if not fence else "" if marker.startswith(fence) and not found["info"].strip() else fence
        elif not fence and found.end() - start >= _BLOCK:
            yield _rendered(text[start : (start := found.end())])
    yield _parser(highlight=not fence).render(text[start:]) if is_growing or fence else _rendered(text[start:])


@lru_cache(maxsize=1024)
def _rendered(block: str) -> str:
    return str(_parser(highlight=True).render(block))


@cache
def _parser(*, highlight: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {
        "html": False,
        "breaks": True,
        "highlight": (lambda code, language, _: highlighted(code, language)) if highlight else None,
    }
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("image")


def highlighted(code: str, language: str) -> str:
    from pygments import formatters, highlight, lexers, util

    if len(code) > _MAX_HIGHLIGHTED:
        return escape(code)
    try:
        lexer = lexers.get_lexer_by_name(language, stripnl=False)
    except util.ClassNotFound:
        return escape(code)
    return highlight(code, lexer, formatters.HtmlFormatter(nowrap=True, classprefix="t-"))
