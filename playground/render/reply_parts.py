"""The parts of a reply: text with its sources or probabilities, thinking, calls and vendors' blocks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice
from typing import Any

from markupsafe import Markup

from playground.model.conversation import Audio, Citation, Opaque, Part, Text, Thinking, ToolCall
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import Choice
from playground.render import markdown, pieces
from playground.render.html import bold, callout, chip, code, details, join, note, tag
from playground.render.json import json_block

_MAX_TEXT_LENGTH = 600_000
_MAX_PARTS = 500
_MAX_BLOCK_LENGTH = 20_000
_MAX_GIST_LINES = 12
_TOKENS_TO_A_PIECE = 200
_GIST_FIELDS = ("query", "command", "code", "url", "stdout", "stderr", "logs", "error_code")

_Sources = dict[tuple[str | None, str | None, str | None], int]
"""The number of each cited source, by its title, URL and quote."""


def choice_pieces(choice: Choice, *, is_done: bool, is_json: bool) -> Iterator[Markup]:
    """Render the parts of a choice. Neighbouring texts are one passage, since a citation may start a new part."""
    sources: _Sources = {}
    parts = choice.message.parts[:_MAX_PARTS]
    for is_plain_text, neighbours in groupby(map(_shortened, parts), _is_plain_text):
        if is_plain_text:
            texts = [part for part in neighbours if isinstance(part, Text)]
            yield from _passage(texts, sources, is_done=is_done, is_json=is_json)
        else:
            for part in neighbours:
                yield from _part(part, is_done=is_done, is_cut=is_done and part.key in choice.unfinished)
    if sources:
        yield tag("ol", "prose sources", *(_source(*source) for source in sources))
    if len(choice.message.parts) > _MAX_PARTS or any(map(_is_too_long, parts)):
        yield callout("warning", "This reply is too long to show whole. Download it under Raw.")


def part_title(name: str, *beside: str, call_id: str = "") -> Markup:
    return tag("div", "title", bold(name), *beside, tag("span", "pointer", call_id))


def _is_too_long(part: Part) -> bool:
    return isinstance(part, Text | Thinking) and len(part.text) > _MAX_TEXT_LENGTH


def _shortened(part: Part) -> Part:
    if isinstance(part, Text | Thinking) and _is_too_long(part):
        return replace(part, text=part.text[:_MAX_TEXT_LENGTH])
    return part


def _is_plain_text(part: Part) -> bool:
    return isinstance(part, Text) and not part.refusal and not part.logprobs


def _passage(texts: list[Text], sources: _Sources, *, is_done: bool, is_json: bool) -> Iterator[Markup]:
    if is_json:
        for block, classes in _json_pieces("".join(text.text for text in texts), is_done=is_done):
            yield tag("div", classes, block)
        return
    passage = "".join(_with_citations(text, sources) for text in texts)
    for block in markdown.blocks(passage, is_growing=not is_done):
        yield _prose(block, has_footnotes=bool(sources))


@lru_cache(maxsize=markdown.CACHED_PIECES)
def _prose(block: Markup, *, has_footnotes: bool) -> Markup:
    return tag("div", "prose", markdown.with_footnotes(block) if has_footnotes else block)


def _with_citations(text: Text, sources: _Sources) -> str:
    """Return the text with a footnote after each stretch that is cited. New sources are added to `sources`."""

    def end_of(citation: Citation) -> int:
        end = citation.span[1] if citation.span else None
        return len(text.text[:end].rstrip())

    stretches = ["\n\n"] if text.item else []
    start = 0
    for citation in sorted(text.citations or (), key=end_of):
        number = sources.setdefault((citation.title, citation.url, citation.quote), len(sources) + 1)
        end = end_of(citation)
        stretches += [text.text[start:end], markdown.footnote(number)]
        start = end
    return "".join(stretches) + text.text[start:]


def _link(title: str | None, url: str | None) -> str:
    """Return a link to a web page, or plain text for any other URL."""
    shown = title or url or "A source"
    if url and url.startswith(("https://", "http://")):
        return tag("a", None, shown, href=url)
    return shown


def _source(title: str | None, url: str | None, quote: str | None) -> Markup:
    content = [_link(title, url)]
    if quote:
        content += [" ", tag("q", None, quote.strip()[:400])]
    return tag("li", "", *content)


def _part(part: Part, *, is_done: bool, is_cut: bool) -> Iterator[Markup]:
    warning = chip("cut off", "warning") if is_cut else ""
    match part:
        case Text(refusal=True):
            yield from _text_pieces("callout warning", join(bold("Refusal"), " "), part.text, is_done=is_done)
        case Text():
            yield from _probabilities([token for token in part.logprobs or () if isinstance(token, dict)])
        case Thinking():
            remark = "" if part.text else tag("i", None, "The provider sent no readable text.")
            yield from _text_pieces(
                "thinking", join(part_title("Thinking", warning), remark), part.text, is_done=is_done
            )
        case ToolCall():
            if is_done and not is_cut and part.input is None:
                warning = chip("not valid JSON", "warning")
            title = part_title("Tool call", code(part.name), warning, call_id=part.id)
            for number, (block, classes) in enumerate(_json_pieces(part.arguments_text, is_done=is_done)):
                yield tag("div", f"card call {classes}", "" if number else title, block)
        case Audio():
            yield from _text_pieces("transcript", "", part.transcript or "", is_done=is_done)
        case Opaque():
            yield _vendor_block(part, warning)
        case _:
            yield note(f"The reply's {part.kind} is in the raw body.")


def _text_pieces(classes: str, title: str, text: str, *, is_done: bool) -> Iterator[Markup]:
    for number, (piece, joining) in enumerate(pieces.cut(text, cuts_lines=not is_done)):
        yield tag("div", f"{classes} {joining}", "" if number else title, piece)


def _json_pieces(text: str, *, is_done: bool) -> Iterator[tuple[Markup, str]]:
    """Render JSON text in pieces, each with its classes. While it grows, long text has no colours."""
    for piece, classes in pieces.cut(text, cuts_lines=not is_done):
        is_plain = classes and not is_done
        yield tag("pre", "json", piece) if is_plain else json_block(piece), classes


def _probabilities(tokens: list[Json]) -> Iterator[Markup]:
    for start in range(0, len(tokens), _TOKENS_TO_A_PIECE):
        yield tag("div", "tokens", *map(_token, tokens[start : start + _TOKENS_TO_A_PIECE]))
    yield note("Green is likely and red is unlikely. Point at a token for its alternatives.")


def _token(token: Json) -> Markup:
    alternatives = [other for other in token.get("top_logprobs") or () if isinstance(other, dict)]
    odds = "\n".join(f"{_chance(other):6.1%}  {other.get('token')!r}" for other in alternatives or [token])
    style = f"--chance: {_chance(token):.2f}"
    return tag("span", None, str(token.get("token")), tabindex="0", style=style, data_odds=odds)


def _chance(token: Json) -> float:
    logprob = token.get("logprob")
    if not isinstance(logprob, int | float):
        return 0
    return math.exp(max(min(logprob, 0), -99))


def _vendor_block(block: Opaque, warning: str) -> Markup:
    """Render what a vendor's own tool did: its gist, and the whole block on a click."""
    has_name = isinstance(block.wire, dict) and "name" in block.wire
    name = code(str(block.wire["name"])) if has_name else ""
    gist = islice(_gist(block.wire), _MAX_GIST_LINES)
    whole = json_block(encode(block.wire, indent=2).decode()[:_MAX_BLOCK_LENGTH])
    return tag("div", "card prose", part_title(block.name, name, warning), *gist, details("note", "JSON", whole))


def _gist(value: Any) -> Iterator[Markup]:
    """Find the links, queries, commands and outputs in a vendor's block."""
    match value:
        case {"title": str(title), "url": str(url)}:
            yield tag("div", "", _link(title, url))
        case dict():
            for name, item in value.items():
                if name in _GIST_FIELDS and isinstance(item, str) and item:
                    yield tag("pre", "", item[:2000])
                elif name == "arguments" and isinstance(item, str):
                    yield from _gist(parse_object(item))
                else:
                    yield from _gist(item)
        case list():
            for item in value:
                yield from _gist(item)
