"""A model's Markdown as HTML: no raw HTML, no images, and nothing but CommonMark, tables and strikethrough."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from markupsafe import Markup
lazy from markdown_it import MarkdownIt
lazy from pygments import formatters, highlight, lexers, util

from playground.render import pieces
from playground.render.html import join, tag

_MIN_BLOCK_LENGTH = 1500
_MAX_BLOCK_LENGTH = 4000
_MAX_HIGHLIGHTED = 20_000
_MAX_COLUMN_WEIGHT = 60
CACHED_PIECES = 2048  # four panes of the longest replies that are shown
# A blank line or a code fence. It begins with a literal, which makes the search many times as fast.
_BOUNDARY = re.compile(
    r"\n(?=\n\S|(?P<indent>[ \t]*)(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)(?P<end>\n?))", re.MULTILINE
)
_OUTER_LINE = re.compile(r"\n(?=\S)")
_TABLE_HEAD = re.compile(r"^[^\n|]*+\|.*\n(?=[^\n|]*+\|)[ |:]*+-[ |:-]*+\n", re.MULTILINE)
_TABLE_END = re.compile(r"\n(?![^\n|]*+\|)")
_FOOTNOTE = re.compile("\ue000([0-9]+)\ue001")  # private characters, which pass through Markdown as text


def blocks(text: str, *, is_growing: bool = False) -> Iterator[Markup]:
    """Render Markdown in pieces, so that a growing reply renders, sends and lays out only its tail."""
    text = f"\n{text}"
    start = 0
    opening: re.Match[str] | None = None
    for boundary in _BOUNDARY.finditer(text):
        if opening:
            if not _closes(opening, boundary):
                continue
            end = boundary.end("end")
            if end - start > _MAX_BLOCK_LENGTH:
                yield from _prose(text[start : opening.end()])
                yield from _code(opening, text[opening.end("end") : boundary.end()])
                start = end
            opening = None
        elif boundary["fence"]:
            opening = boundary
        elif boundary.end() - start >= _MIN_BLOCK_LENGTH:
            yield from _prose(text[start : boundary.end()])
            start = boundary.end()
    if opening and len(text) - start > _MAX_BLOCK_LENGTH:
        yield from _prose(text[start : opening.end()])
        yield from _code(opening, text[opening.end("end") :], is_growing=is_growing)
    elif opening:
        yield Markup(_parser(highlight=False).render(text[start:]))
    else:
        yield from _prose(text[start:], is_growing=is_growing)


def footnote(number: int) -> str:
    """Return a mark to put into Markdown. After rendering, `with_footnotes` makes it a superscript."""
    return f"\ue000{number}\ue001"


def with_footnotes(block: Markup) -> Markup:
    return Markup(_FOOTNOTE.sub(lambda mark: tag("sup", None, mark[1]), block))


def highlighted(code: str, language: str) -> Markup:
    """Colour source code. Very long code, and code in an unknown language, stays plain."""
    if len(code) > _MAX_HIGHLIGHTED:
        return join(code)
    try:
        lexer = lexers.get_lexer_by_name(language, stripnl=False)
    except util.ClassNotFound:
        return join(code)
    return Markup(highlight(code, lexer, formatters.HtmlFormatter(nowrap=True, classprefix="t-")))


def _closes(opening: re.Match[str], boundary: re.Match[str]) -> bool:
    fence = boundary["fence"]
    return fence is not None and fence.startswith(opening["fence"]) and not boundary["info"].strip()


def _code(opening: re.Match[str], code: str, *, is_growing: bool = False) -> Iterator[Markup]:
    """Render the code after a fence. Colours need all of it, so long or growing code is plain."""
    if opening["indent"]:
        code = f"\n{code}".replace(f"\n{opening['indent']}", "\n")[1:]
    if not is_growing and len(code) <= _MAX_HIGHLIGHTED:
        language, _, _ = opening["info"].strip().partition(" ")
        yield _coloured_code(code, language)
        return
    for piece, classes in pieces.cut(code, cuts_lines=is_growing):
        yield tag("pre", classes, tag("code", None, piece))


def _prose(text: str, *, is_growing: bool = False) -> Iterator[Markup]:
    """Render Markdown that has no long code. A long table, list or paragraph is cut between its lines."""
    while text.strip():
        piece, classes = next(pieces.cut(text, cuts_lines=is_growing, length=_MAX_BLOCK_LENGTH, boundary=_OUTER_LINE))
        is_last = "goes-on" not in classes
        end = len(piece)
        if table := _table_across(text, end):
            head, end = table
            yield from _prose(text[: head.start()])
            yield from _table(head[0], text[head.end() : end])
        elif is_last and is_growing:
            yield Markup(_parser(highlight=True).render(piece))
        else:
            yield _finished_block(piece)
        text = text[end:]


def _table_across(text: str, position: int) -> tuple[re.Match[str], int] | None:
    """Find the table that a cut at this position would break. Return its first two lines, and where it ends."""
    for head in _TABLE_HEAD.finditer(text, 0, position + _MAX_BLOCK_LENGTH):
        following = _TABLE_END.search(text, head.end() - 1)
        end = following.end() if following else len(text)
        if head.start() < position < end:
            return head, end
    return None


def _table(head: str, rows: str) -> Iterator[Markup]:
    """Render a table as several, one below the other. Its first rows set the widths of the columns for all."""
    columns = ""
    for piece, classes in pieces.cut(rows, cuts_lines=False):
        columns = columns or _columns(head + piece)
        yield _table_piece(head, piece, classes, columns)


@lru_cache(maxsize=16)
def _columns(table: str) -> Markup:
    """Render a table's columns, each as wide as its share of the text."""
    widths: dict[int, int] = {}
    column = 0
    for token in _parser(highlight=False).parse(table):
        if token.type == "tr_open":
            column = 0
        elif token.type == "inline":
            widths[column] = max(widths.get(column, 0), min(len(token.content), _MAX_COLUMN_WEIGHT) + 6)
            column += 1
    total = sum(widths.values())
    return tag("colgroup", None, *(tag("col", None, style=f"width: {width / total:.1%}") for width in widths.values()))


@lru_cache(maxsize=CACHED_PIECES)
def _table_piece(head: str, rows: str, classes: str, columns: str) -> Markup:
    html = _parser(highlight=False).render(head + rows)
    if "continued" in classes:
        html = re.sub(r"<thead>.*?</thead>", "", html, count=1, flags=re.DOTALL)
    return Markup(html.replace("<table>", f'<table class="long {classes}">{columns}', 1))


@lru_cache(maxsize=CACHED_PIECES)
def _coloured_code(code: str, language: str) -> Markup:
    return tag("pre", None, tag("code", None, highlighted(code, language)))


@lru_cache(maxsize=CACHED_PIECES)
def _finished_block(text: str) -> Markup:
    return Markup(_parser(highlight=True).render(text))


@cache
def _parser(*, highlight: bool) -> MarkdownIt:
    options = {"html": False, "breaks": True, "highlight": _fenced_code if highlight else None}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("image")


def _fenced_code(code: str, language: str, _attributes: str) -> str:
    # The parser adds its own tags with `+`, and `Markup` would escape them.
    return str(highlighted(code, language))
