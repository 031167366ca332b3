"""Searching the literals of a text for request bodies."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playground.dialects.batches import unwrap
from playground.dialects.registry import detect
from playground.model.gaps import gap
from playground.model.jsontext import Json, at, encode
from playground.paste.context import Context, own_command, read_context
from playground.paste.found import Found, as_sent, plain, repeats
from playground.paste.responses import refusal_in
from playground.paste.scan import Broken, Literal, scan

_NEAR = 4000
_MOST_LAYERS = 4
_MOST_TROUBLES = 20
_NOT_IN_A_REQUEST = {"choices", "output", "object", "stop_reason", "custom_id", "error", "body", "request"}
_REST_OF_COMMAND = re.compile(r"(?:[^\n\\^`{]++|[\\^`]\n?)*+")
_MAY_HOLD_REQUEST = re.compile(r"""\b(?:messages|input)\\*["']?\s*[:=]""")
_NOT_IN_THE_BODY = (
    *("extra_headers", "extra_query", "extra_body", "timeout", "betas", "workspace_id", "user_profile_id"),
    *("api_key", "api_base", "base_url"),
)


class Search:
    def __init__(self) -> None:
        self.troubles: list[str] = []
        self.broken = ""
        """A body that cannot be read, if it can be told from all around it."""
        self.values: list[Any] = []
        """The outermost literals, among which a provider's answer may be."""
        self.other_lines: list[tuple[int, Json]] = []
        """Batch lines for other APIs."""

    def requests(self, text: str, layer: int = 0) -> Iterator[Found]:
        line, counted, after_last, broken_until = 1, 0, 0, 0
        for literal in scan(text):
            if isinstance(literal, Broken):
                if literal.start >= broken_until and not layer:
                    self._note_broken(literal)
                broken_until = max(broken_until, literal.end)
                continue
            value, start, is_outermost = literal.value, literal.start, literal.start >= broken_until
            if is_outermost and not layer:
                self.values.append(value)
            rest = _REST_OF_COMMAND.match(text, literal.end, literal.end + _NEAR)
            around = own_command(text[max(after_last, start - _NEAR) : start]), rest[0] if rest else ""
            line, counted = line + text.count("\n", counted, start), start
            is_whole_text = start < _NEAR and not layer and not text[:start].strip() and not text[literal.end :].strip()
            if (
                isinstance(value, dict)
                and is_outermost
                and _may_be_request(value)
                and (is_whole_text or read_context(*around).dialect)
            ):
                founds = [_found(value, read_context(*around), around[0], is_call=False)]
            else:
                founds = list(
                    self._within(_as_body(value) if is_outermost else value, around, layer, is_call=text[start] == "(")
                )
            if not founds and not layer and unwrap(value):
                self.other_lines.append((line, value))
            for found in founds:
                after_last = literal.end + len(around[1])
                if found.body == value:
                    found = replace(found, json=literal.json, column=_column(text, literal))
                    if literal.quoted and not literal.json and "curl" in around[0]:
                        found = as_sent(found, literal.quoted)
                yield replace(found, line=line)

    def _note_broken(self, literal: Broken) -> None:
        if len(self.troubles) >= _MOST_TROUBLES:
            return
        self.troubles.append(literal.cause)
        if not self.broken:
            opens_text = not literal.text[: literal.start].strip()
            self.broken = literal.quoted or (literal.text.strip() if opens_text else "")

    def _within(self, value: Any, around: tuple[str, str], layer: int, *, is_call: bool = False) -> Iterator[Found]:
        """Requests anywhere in a value, also as text inside its strings."""
        if isinstance(value, str):
            if layer < _MOST_LAYERS and "{" in value and _MAY_HOLD_REQUEST.search(value):
                context = read_context(*around)
                inside = self.requests(value, layer + 1) if not context.is_other_api else ()
                yield from (_placed(replace(found, column=None), context) for found in inside)
        elif isinstance(value, list):
            for item in value:
                yield from self._within(item, around, layer, is_call=is_call)
        elif wrapped := unwrap(value):
            body = value[wrapped[0]]
            if wrapped[1] or ("url" not in value and _is_request(body)):
                yield replace(_found(body, Context(wrapped[1]), "", is_call=False), envelope=value)
        elif isinstance(value, dict) and _is_request(value):
            if not (context := read_context(*around)).is_other_api:
                yield _found(value, context, around[0], is_call=is_call)
        elif isinstance(value, dict):
            said = [value[name] for name in ("url", "path", "endpoint", "headers") if name in value]
            around = (encode(said).decode(), "") if said else around
            for name, item in value.items():
                for found in self._within(item, around, layer) if name != "response" else ():
                    yield replace(found, refusal=found.refusal or refusal_in(value.get("response")))


def _may_be_request(value: Json) -> bool:
    """A faulty one may lack what marks a request for sure."""
    return bool(value.keys() & {"model", "messages", "input"}) and not value.keys() & _NOT_IN_A_REQUEST


def _column(text: str, literal: Literal) -> int | None:
    is_in_place = literal.json and text.startswith(literal.json, literal.start)
    return literal.start - text.rfind("\n", 0, literal.start) if is_in_place else None


def _as_body(value: Any) -> Any:
    """Messages on their own stand for a body whose other fields are not known."""
    is_history = isinstance(value, list) and value and all(at(item, "role") for item in value)
    return {"messages": value, gap("the other fields"): None} if is_history else value


def _is_request(value: Json) -> bool:
    if value.keys() & _NOT_IN_A_REQUEST:
        return False
    if "model" in value:
        return bool(value.keys() & {"messages", "input", "max_tokens", "system", "instructions", "tools", "prompt"})
    history = value.get("messages", value.get("input"))
    return isinstance(history, list) and any(at(item, "role") for item in history)


def _placed(found: Found, context: Context) -> Found:
    return replace(
        found,
        dialect=context.dialect or found.dialect,
        api_version=found.api_version or context.api_version,
        betas=context.betas if found.betas is None else found.betas,
        host=found.host or context.host,
    )


def _found(body: Json, context: Context, before: str, *, is_call: bool) -> Found:
    findings = list(repeats(body, ()))
    if findings:
        body = plain(body)
    if is_call:
        body, context = _sent_by_call(body, context, before)
    return _placed(Found(detect(body).dialect, body, findings=findings), context)


def _sent_by_call(arguments: Json, context: Context, before: str) -> tuple[Json, Context]:
    """Some of an SDK's arguments are headers or options."""
    body = {name: value for name, value in arguments.items() if name not in _NOT_IN_THE_BODY}
    if isinstance(extra := arguments.get("extra_body"), dict):
        body |= extra
    if before.endswith(".stream"):
        body["stream"] = True
    headers = read_context(encode(arguments.get("extra_headers")).decode())
    given = arguments.get("betas")
    betas = [str(beta) for beta in given] if isinstance(given, list) else headers.betas
    return body, replace(context, api_version=headers.api_version or context.api_version, betas=betas or context.betas)
