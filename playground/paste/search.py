"""Searching the literals of a text for request bodies."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from playground.dialects.registry import has_request_field
from playground.model.gaps import gap
from playground.model.jsontext import Json, at, encode
from playground.paste import curl, har
from playground.paste.context import Context, own_command, read_context
from playground.paste.envelopes import is_envelope, read_envelope
from playground.paste.found import (
    INVALID_JSON,
    Found,
    Item,
    OtherLine,
    Unread,
    found_in,
    opens_body,
    placed,
    unread_in,
)
from playground.paste.positions import Positions
from playground.paste.responses import PLAIN_ERROR, refusal_in
from playground.paste.scan import Broken, Literal, scan

_NEAR = 4000
_MAX_LAYERS = 4
_NOT_IN_A_REQUEST = {"choices", "output", "object", "stop_reason", "custom_id", "error", "body", "request"}
_REST_OF_COMMAND = re.compile(r"(?:[^\n\\^`{]++|[\\^`]\n?)*+")
_MAY_HOLD_REQUEST = re.compile(r"""\b(?:messages|input)\\*["']?\s*[:=]""")
_BODY_GOES_ON = re.compile(r"""\s*+[,"'\]}]""")
_NOT_IN_THE_BODY = (
    "extra_headers",
    "extra_query",
    "extra_body",
    "timeout",
    "betas",
    "workspace_id",
    "user_profile_id",
    "api_key",
    "api_base",
    "base_url",
)


class Around(NamedTuple):
    """The command or the HTTP head before a literal, and the rest of the command after it."""

    before: str = ""
    after: str = ""


class Search:
    """One search of a text for requests. `layer` counts the strings that the text is nested in."""

    def __init__(self, layer: int = 0) -> None:
        self._layer = layer
        self.values: list[Any] = []
        """The outermost literals, among which a provider's answer may be."""
        self.spans: list[tuple[int, int]] = []
        """Where each literal that could be read starts and ends."""

    def requests(self, text: str) -> Iterator[Item]:
        """Yield the text's requests, readable or not, each with its line."""
        line = 1
        counted = 0
        after_last = 0
        broken_until = 0
        for literal in scan(text):
            line += text.count("\n", counted, literal.start)
            counted = literal.start
            is_outermost = literal.start >= broken_until
            if isinstance(literal, Broken):
                broken_until = max(broken_until, literal.end)
                if not is_outermost:
                    continue
            around = _around(text, literal, after_last)
            if isinstance(literal, Broken):
                items = self._of_broken(literal, around, line)
            else:
                items = self._of_literal(text, literal, around, line, is_outermost=is_outermost)
            if items and (isinstance(literal, Literal) or literal.quoted):
                after_last = literal.end + len(around.after)
            yield from items

    def _of_broken(self, literal: Broken, around: Around, line: int) -> list[Item]:
        context = read_context(*around)
        if not literal.has_wanted_word and not context.dialect:
            return []
        sent = curl.sent_by(around.before, literal.text, literal)
        text = sent or literal.quoted or _own_text(literal)
        if self._layer and not sent and not (text.startswith('{"') and opens_body(text)):
            return []  # prose and code inside a string are full of brackets
        unread = unread_in(text, context, literal.cause(line), INVALID_JSON if sent else None)
        return [replace(unread, line=line)]

    def _of_literal(self, text: str, literal: Literal, around: Around, line: int, *, is_outermost: bool) -> list[Item]:
        value = literal.value
        self.spans.append((literal.start, literal.end))
        if is_outermost:
            self.values.append(value)
        entries = har.entries_of(value)
        if entries is not None:
            return list(self._of_har(entries, literal, line))
        items: list[Item]
        if (
            is_outermost
            and may_be_request(value)
            and (self._is_whole_paste(text, literal) or read_context(*around).dialect)
        ):
            items = [found_in(value, read_context(*around))]
        else:
            searched = _as_body(value) if is_outermost else value
            items = list(_within(searched, around, self._layer, is_call=text[literal.start] == "("))
        return [replace(_as_written(item, text, literal, around), line=line) for item in items]

    def _of_har(self, entries: list[Any], literal: Literal, line: int) -> Iterator[Item]:
        has_lines = literal.json and "\n" in literal.json
        positions = Positions(literal.json or "", line, 1)
        for index, entry in enumerate(entries):
            for item in _within(entry, Around(), self._layer):
                if not isinstance(item, OtherLine):
                    item = replace(item, is_in_har=True)
                yield replace(item, line=har.entry_line(positions, index) if has_lines else line)

    def _is_whole_paste(self, text: str, literal: Literal) -> bool:
        if self._layer or literal.start >= _NEAR:
            return False
        return not text[: literal.start].strip() and not text[literal.end :].strip()


def requests_in(value: Any) -> Iterator[Item]:
    """The requests anywhere in a value, such as a log's record."""
    return _within(value, Around(), 0)


def may_be_request(value: Any) -> bool:
    """Whether a value may be a request. This is laxer than `_is_request`, so as to admit faulty ones."""
    if not isinstance(value, dict):
        return False
    return has_request_field(value) and not value.keys() & _NOT_IN_A_REQUEST


def _within(value: Any, around: Around, layer: int, *, is_call: bool = False) -> Iterator[Item]:
    """Requests anywhere in a value, also as text inside its strings."""
    if isinstance(value, str):
        yield from _within_string(value, around, layer)
    elif isinstance(value, list):
        for item in value:
            yield from _within(item, around, layer, is_call=is_call)
    elif not isinstance(value, dict):
        return
    elif is_envelope(value) and value.keys() & {"body", "params", "method"}:
        yield read_envelope(value)
    elif isinstance(value.get("requests"), list) and any(map(is_envelope, value["requests"])):
        for item in value["requests"]:
            yield read_envelope(item if isinstance(item, dict) else {})
    elif _is_request(value):
        context = read_context(*around)
        if not context.is_other_api:
            yield _sent_by_call(value, context, around.before) if is_call else found_in(value, context)
    elif request := har.read_entry(value):
        yield request
    else:
        yield from _within_record(value, around, layer)


def _within_string(text: str, around: Around, layer: int) -> Iterator[Item]:
    if layer >= _MAX_LAYERS or "{" not in text or not _MAY_HOLD_REQUEST.search(text):
        return
    context = read_context(*around)
    if context.is_other_api:
        return
    for item in Search(layer + 1).requests(text):
        if isinstance(item, Found):
            yield placed(replace(item, column=None), context)
        elif isinstance(item, Unread):
            yield placed(item, context)


def _within_record(record: Json, around: Around, layer: int) -> Iterator[Item]:
    """Requests in the fields of an object, which may also give their URL, their headers and the response."""
    head = [record[name] for name in ("url", "path", "endpoint", "headers") if name in record]
    if head:
        around = Around(encode(head).decode())
    for name, value in record.items():
        if name == "response":
            continue
        for item in _within(value, around, layer):
            if isinstance(item, OtherLine) or item.refusal:
                yield item
            else:
                yield replace(item, refusal=refusal_in(record))


def _around(text: str, literal: Literal | Broken, after_last: int) -> Around:
    before = own_command(text[max(after_last, literal.start - _NEAR) : literal.start])
    rest = _REST_OF_COMMAND.match(text, literal.end, literal.end + _NEAR)
    return Around(before, rest[0] if rest else "")


def _as_written(item: Item, text: str, literal: Literal, around: Around) -> Item:
    """Give a request the text and the column of its literal, if it is that whole literal."""
    if not isinstance(item, Found) or item.body != literal.value:
        return item
    found = replace(item, json=literal.json, column=_column(text, literal))
    return curl.checked(found, around.before, text, literal)


def _own_text(literal: Broken) -> str:
    """The text of a broken body that has no quotes around it. Empty if it cannot be told from what follows."""
    text = literal.text
    span = text[literal.start : literal.end]
    if opens_body(span) and span.endswith("}") and not _BODY_GOES_ON.match(text, literal.end):
        return span
    if literal.start >= _NEAR or text[: literal.start].strip():
        return ""
    error = PLAIN_ERROR.search(text)
    is_error_below = error is not None and not text[error.end() :].strip()
    return text[: error.start()].strip() if error and is_error_below else text.strip()


def _column(text: str, literal: Literal) -> int | None:
    is_in_place = literal.json and text.startswith(literal.json, literal.start)
    return literal.start - text.rfind("\n", 0, literal.start) if is_in_place else None


def _as_body(value: Any) -> Any:
    """Wrap a bare list of messages in a body, with a gap for the other fields. Any other value stays as it is."""
    is_history = isinstance(value, list) and value and all(at(item, "role") for item in value)
    if not is_history:
        return value
    return {"messages": value, gap("the other fields"): None}


def _is_request(value: Json) -> bool:
    """Whether an object is certainly a request, even in the middle of a log."""
    if value.keys() & _NOT_IN_A_REQUEST:
        return False
    if "model" in value:
        return bool(value.keys() & {"messages", "input", "max_tokens", "system", "instructions", "tools", "prompt"})
    history = value.get("messages", value.get("input"))
    return isinstance(history, list) and any(at(item, "role") for item in history)


def _sent_by_call(arguments: Json, context: Context, before: str) -> Found:
    """The request that an SDK call sends. Some of its arguments are headers or options."""
    as_given = found_in(arguments, context)
    body = {name: value for name, value in as_given.body.items() if name not in _NOT_IN_THE_BODY}
    extra = as_given.body.get("extra_body")
    if isinstance(extra, dict):
        body |= extra
    if before.endswith(".stream"):
        body["stream"] = True
    headers = read_context(encode(arguments.get("extra_headers")).decode())
    given = arguments.get("betas")
    betas = [str(beta) for beta in given] if isinstance(given, list) else headers.betas
    context = replace(context, api_version=headers.api_version or context.api_version, betas=betas or context.betas)
    return replace(found_in(body, context), findings=as_given.findings)
