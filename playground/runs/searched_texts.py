"""The texts by which a search finds a run."""

import re
from collections.abc import Iterator
from typing import Any

from playground.dialects.api import write_reply
from playground.model import media
from playground.model.jsontext import leaves, parse_object
from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Run
from playground.runs.run_summary import state_of

_STRUCTURE = {"role", "type", "object"}
_OPAQUE = re.compile(r"(data:[^,]{0,100},)?[A-Za-z0-9+/=_-]{200,}+")  # media, signatures and encrypted reasoning


def request_texts(run: Run) -> list[str]:
    """List where a request went and every text in it, each by itself, so that runs can share them."""
    request = run.request
    text = media.IN_JSON.sub(b"", request.body).decode(errors="replace")
    return [f"{run.origin} {request.dialect} {request.model} {request.connection}", *_texts(parse_object(text) or text)]


def reply_texts(parsed: ParsedRun) -> list[str]:
    """List how a run ended and every text in its reply."""
    reply = parsed.reply
    texts = [state_of(parsed), parsed.run.attempt.request_id]
    if reply.error:
        texts += [reply.error.message, reply.error.type, reply.error.code]
    if reply.choices:
        texts += _texts(write_reply(reply, parsed.run.request.dialect).body)
    return [str(text) for text in texts if text]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            if name != "logprobs" and not (name in _STRUCTURE and isinstance(item, str)):
                yield from _texts(item)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, str) and value.strip() and not _OPAQUE.fullmatch(value):
        yield _unescaped(value)


def _unescaped(text: str) -> str:
    r"""Undo the escapes in a text that is JSON, as a call's arguments are. Otherwise `\nword` would be one word."""
    inner = parse_object(text) if text.startswith("{") and "\\" in text else None
    if inner is None:
        return text
    return " ".join(f"{path[-1]}: {leaf}" for path, leaf in leaves(inner))
