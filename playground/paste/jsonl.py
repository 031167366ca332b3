"""Reading JSON Lines: a batch, or request bodies one to a line. Each line is read alone, and none is skipped."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from playground.dialects.registry import dialect_at
from playground.model.jsontext import Json, parse_object
from playground.paste.context import Context
from playground.paste.envelopes import is_envelope, read_envelope
from playground.paste.found import (
    INVALID_BATCH_LINE,
    INVALID_JSON,
    Found,
    Item,
    Unread,
    found_in,
    opens_body,
    unread_in,
)
from playground.paste.literals import read_json
from playground.paste.search import may_be_request, requests_in
from playground.paste.strict import as_malformed, read_strictly

_ENVELOPE = re.compile(r"""\{(?:[^{]*|\s*["'](?:method|url|body|params)["'].*)["']custom_id["']""")
_CUSTOM_ID = re.compile(r"""["']custom_id["']\s*+:\s*+["']([^"']{1,200})["']""")
_URL = re.compile(r"""["']url["']\s*+:\s*+["'](/[^"']{1,200})["']""")
_BODY = re.compile(r"""["'](body|params)["']\s*+:\s*+(?=\{)""")
_ENVELOPE_END = re.compile(r"""(?:,\s*["'](?:custom_id|method|url)["']\s*:\s*["'][^"']*["'])*[\s,]*\}[\s,]*$""")
_MAX_END_LENGTH = 500


def is_jsonl(text: str) -> bool:
    """Whether a line of the text is a batch's envelope, or most of its lines are request bodies."""
    lines = [line for line in text.split("\n") if line.strip()]
    neighbours = zip(["", *lines], lines, [*lines[1:], ""], strict=False)
    alone = [line.strip() for before, line, after in neighbours if _stands_alone(before, line.strip(), after)]
    if any(map(_opens_envelope, alone)):
        return True
    bodies = sum(line.startswith('{"') and opens_body(line) for line in alone)
    return bodies > 1 and bodies > len(lines) / 2


def read_jsonl(text: str) -> Iterator[Item]:
    """Yield at least one item for each line that is not blank."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield from (replace(item, line=number) for item in _read_line(line, number))


def _stands_alone(preceding: str, line: str, following: str) -> bool:
    """Whether the line is an object by itself, and not an array's item or the start of a value on several lines."""
    if not line.startswith("{"):
        return False
    if following.lstrip().startswith(("]", ",", "}")):
        return not preceding.rstrip().endswith(("[", ",", ":")) and parse_object(line) is not None
    return line.endswith("}") or not following or following.startswith("{")


def _opens_envelope(line: str) -> bool:
    if "custom_id" not in line:
        return False
    value = parse_object(line)
    if value is None:
        return _ENVELOPE.match(line) is not None
    return is_envelope(value)


def _read_line(line: str, number: int) -> list[Item]:
    parsed = read_strictly(line, number)
    items = _read_object(parsed.value) if isinstance(parsed.value, dict) else []
    if parsed.fault is None:
        return items or [unread_in("", Context(), "There is no request on this line.", INVALID_BATCH_LINE)]
    if len(items) == 1 and isinstance(items[0], Found):
        return [as_malformed(items[0], _body_text(line), parsed.fault)]
    return [_unread(line, parsed.fault)]


def _read_object(value: Json) -> list[Item]:
    if may_be_request(value):
        return [found_in(value, Context())]
    if is_envelope(value) or "params" in value or value.keys() >= {"url", "body"}:
        return [read_envelope(value)]
    return [replace(item, column=None) if isinstance(item, Found) else item for item in requests_in(value)]


def _unread(line: str, fault: str) -> Unread:
    """Describe a line that does not parse, with as much as patterns can find in it."""
    body = _BODY.search(line)
    url = _URL.search(line)
    context = Context()
    if url:
        context = Context(dialect_at(url[1]))
    elif body and body[1] == "params":
        context = Context("anthropic")
    custom_id = _CUSTOM_ID.search(line)
    unread = unread_in(_body_text(line), context, fault, INVALID_JSON)
    return replace(unread, custom_id=custom_id[1] if custom_id else None)


def _body_text(line: str) -> str:
    """The body on a line that is not valid JSON, without its envelope."""
    if opens_body(line):
        return line.strip()
    opening = _BODY.search(line)
    if opening is None:
        return ""
    text = line[opening.end() :]
    with suppress(ValueError, RecursionError):
        _, body_end = read_json(text, 0)
        return text[:body_end]
    is_envelope_closed = text.count("}") > text.count("{")
    end = _ENVELOPE_END.search(text, max(len(text) - _MAX_END_LENGTH, 0))
    return text[: end.start()] if end and is_envelope_closed else text
