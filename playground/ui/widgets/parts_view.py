"""The parts of a reply as HTML: text with its sources or probabilities, thinking, calls and vendors' blocks."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import is_not
from typing import Any

from playground.model.conversation import Audio, Citation, Opaque, Part, Text, Thinking, ToolCall
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import Choice
from playground.ui.widgets import json_view, markdown
from playground.ui.widgets.markup import chip, escape, tag

_MAX_TEXT_LENGTH = 600_000
_MAX_PARTS = 500
_MAX_BLOCK_LENGTH = 20_000
_TOKENS_TO_A_PIECE = 200
_MARKER = re.compile("\ue000([0-9]+)\ue001")  # private characters, which pass through Markdown as text
_GISTS = ("query", "command", "code", "url", "stdout", "stderr", "logs", "error_code")


def pieces(choice: Choice, *, is_done: bool, is_json: bool) -> Iterator[str]:
    """Neighbouring texts are one passage: Anthropic starts a new block at every citation."""
    sources: dict[tuple[str | None, ...], int] = {}
    parts = [_shortened(part) for part in choice.message.parts[:_MAX_PARTS]]
    for is_prose, run in groupby(parts, _is_prose):
        if is_prose and is_json:
            yield json_view.code("".join(part.text for part in run if isinstance(part, Text)))
        elif is_prose:
            text = "".join(_marked(part, sources) for part in run if isinstance(part, Text))
            for piece in markdown.blocks(text, is_growing=not is_done):
                yield tag("div", "prose", _MARKER.sub(r"<sup>\1</sup>", piece) if sources else piece)
        else:
            for part in run:
                yield from _part(part, is_done=is_done, is_cut=is_done and part.key in choice.unfinished)
    if sources:
        yield tag("ol", "prose sources", *(_source(*source) for source in sources))
    if len(parts) < len(choice.message.parts) or any(map(is_not, parts, choice.message.parts)):
        yield tag("div", "callout warning", "This reply is too long to show whole. Download it under Raw.")


def _shortened(part: Part) -> Part:
    if isinstance(part, Text | Thinking) and len(part.text) > _MAX_TEXT_LENGTH:
        return replace(part, text=part.text[:_MAX_TEXT_LENGTH])
    return part


def _is_prose(part: Part) -> bool:
    return isinstance(part, Text) and not part.refusal and not part.logprobs


def _marked(text: Text, sources: dict[tuple[str | None, ...], int]) -> str:
    def end(citation: Citation) -> int:
        return len(text.text[: citation.span[1] if citation.span else None].rstrip())

    marked, start = ["\n\n" if text.item else ""], 0
    for citation in sorted(text.citations or (), key=end):
        number = sources.setdefault((citation.title, citation.url, citation.quote), len(sources) + 1)
        marked += [text.text[start : (start := end(citation))], f"\ue000{number}\ue001"]
    return "".join(marked) + text.text[start:]


def _link(name: str | None, url: str | None) -> str:
    shown = escape(name or url or "A source")
    return f'<a href="{escape(url)}">{shown}</a>' if url and url.startswith(("https://", "http://")) else shown


def _source(name: str | None, url: str | None, quote: str | None) -> str:
    return tag("li", "", _link(name, url), f" <q>{escape(quote.strip()[:400])}</q>" if quote else "")


def title(name: str, *beside: str, call_id: str = "") -> str:
    return tag("div", "title", f"<b>{escape(name)}</b>", *beside, tag("span", "pointer", escape(call_id)))


def _part(part: Part, *, is_done: bool, is_cut: bool) -> Iterator[str]:
    cut = chip("cut off", "warning") if is_cut else ""
    match part:
        case Text(refusal=True):
            yield tag("div", "callout warning", "<b>Refusal</b> ", escape(part.text))
        case Text():
            yield from _probabilities([token for token in part.logprobs or () if isinstance(token, dict)])
        case Thinking():
            text = escape(part.text) or "<i>The provider sent no readable text.</i>"
            yield tag("div", "thinking", title("Thinking", cut), text)
        case ToolCall():
            fault = cut or (chip("not valid JSON", "warning") if is_done and part.input is None else "")
            heading = title("Tool call", f"<code>{escape(part.name)}</code>", fault, call_id=part.id)
            yield tag("div", "card call", heading, json_view.code(part.arguments_text))
        case Audio():
            yield tag("div", "transcript", escape(part.transcript or ""))
        case Opaque():
            yield _block(part, cut)
        case _:
            yield tag("div", "note", f"The reply's {part.kind} is in the raw body.")


def _chance(token: Json) -> float:
    logprob = token.get("logprob")
    return math.exp(max(min(logprob, 0), -99)) if isinstance(logprob, int | float) else 0


def _probabilities(tokens: list[Json]) -> Iterator[str]:
    def span(token: Json) -> str:
        rivals = [rival for rival in token.get("top_logprobs") or () if isinstance(rival, dict)] or [token]
        odds = "\n".join(f"{_chance(rival):6.1%}  {rival.get('token')!r}" for rival in rivals)
        style = f"--chance: {_chance(token):.2f}"
        return f'<span tabindex="0" style="{style}" data-odds="{escape(odds)}">{escape(token.get("token"))}</span>'

    for start in range(0, len(tokens), _TOKENS_TO_A_PIECE):
        yield tag("div", "tokens", *map(span, tokens[start : start + _TOKENS_TO_A_PIECE]))
    yield tag("div", "note", "Green is likely and red is unlikely. Point at a token for its alternatives.")


def _block(block: Opaque, cut: str) -> str:
    """What a vendor's own tool did: its gist, and the whole block on request."""
    name = f"<code>{escape(block.wire['name'])}</code>" if isinstance(block.wire, dict) and "name" in block.wire else ""
    whole = json_view.code(encode(block.wire, indent=2).decode()[:_MAX_BLOCK_LENGTH])
    details = tag("details", "note", "<summary>JSON</summary>", whole)
    return tag("div", "card prose", title(block.name, name, cut), *list(_gist(block.wire))[:12], details)


def _gist(value: Any) -> Iterator[str]:
    match value:
        case {"title": str(name), "url": str(url)}:
            yield tag("div", "", _link(name, url))
        case dict():
            for name, item in value.items():
                if name in _GISTS and isinstance(item, str) and item:
                    yield tag("pre", "", escape(item[:2000]))
                else:
                    yield from _gist(parse_object(item) if name == "arguments" and isinstance(item, str) else item)
        case list():
            for item in value:
                yield from _gist(item)
