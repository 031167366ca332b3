"""A model's Markdown as HTML: no raw HTML, no images, and nothing but CommonMark, tables and strikethrough."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from playground.render.html import join, tag

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MIN_BLOCK_LENGTH = 1500
_MAX_HIGHLIGHTED = 20_000
# A blank line or a code fence. It begins with a literal, which makes the search many times as fast.
_BOUNDARY = re.compile(r"\n(?=\n\S|[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*))", re.MULTILINE)
_FOOTNOTE = re.compile("\ue000([0-9]+)\ue001")  # private characters, which pass through Markdown as text


def blocks(text: str, *, is_growing: bool = False) -> Iterator[Markup]:
    """Render Markdown in pieces, so that a growing reply renders, sends and lays out only its tail."""
    start = 0
    open_fence = ""
    for boundary in _BOUNDARY.finditer(f"\n{text}"):
        fence = boundary["fence"]
        if open_fence:
            if fence and fence.startswith(open_fence) and not boundary["info"].strip():
                open_fence = ""
        elif fence:
            open_fence = fence
        elif boundary.end() - start >= _MIN_BLOCK_LENGTH:
            yield _finished_block(text[start : boundary.end()])
            start = boundary.end()
    if is_growing or open_fence:
        yield Markup(_parser(highlight=not open_fence).render(text[start:]))
    else:
        yield _finished_block(text[start:])


def footnote(number: int) -> str:
    """Return a mark to put into Markdown. After rendering, `with_footnotes` makes it a superscript."""
    return f"\ue000{number}\ue001"


def with_footnotes(block: Markup) -> Markup:
    return Markup(_FOOTNOTE.sub(lambda mark: tag("sup", None, mark[1]), block))


def highlighted(code: str, language: str) -> Markup:
    """Colour source code. Very long code, and code in an unknown language, stays plain."""
    from pygments import formatters, highlight, lexers, util

    if len(code) > _MAX_HIGHLIGHTED:
        return join(code)
    try:
        lexer = lexers.get_lexer_by_name(language, stripnl=False)
    except util.ClassNotFound:
        return join(code)
    return Markup(highlight(code, lexer, formatters.HtmlFormatter(nowrap=True, classprefix="t-")))


@lru_cache(maxsize=1024)
def _finished_block(text: str) -> Markup:
    return Markup(_parser(highlight=True).render(text))


@cache
def _parser(*, highlight: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": False, "breaks": True, "highlight": _fenced_code if highlight else None}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("image")


def _fenced_code(code: str, language: str, _attributes: str) -> str:
    # The parser adds its own tags with `+`, and `Markup` would escape them.
    return str(highlighted(code, language))
