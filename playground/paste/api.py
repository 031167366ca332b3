"""What a paste holds."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from playground import catalog
from playground.dialects.batches import unwrap
from playground.dialects.registry import WIRES, detect
from playground.model import body_secrets
from playground.model.body_secrets import MASK, without_keys
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.findings import Finding
from playground.model.gaps import gap
from playground.model.jsontext import Json, Path, at, collector_paused, encode, pointer_to
from playground.paste import responses
from playground.paste.context import Context, read_context
from playground.paste.literals import Repeated, read_json
from playground.paste.scan import Broken, Literal, scan, tidied

MOST_CHARACTERS = 100_000_000
KEY_REMOVED = "key-removed"

_NEAR = 4000
_MOST_LAYERS = 4
_REST_OF_COMMAND = re.compile(r"(?:[^\n\\^`{]++|[\\^`]\n?)*+")
_MAY_HOLD_REQUEST = re.compile(r"""\b(?:messages|input)\\*["']?\s*[:=]""")
_NOT_IN_THE_BODY = (
    *("extra_headers", "extra_query", "extra_body", "timeout", "betas", "workspace_id", "user_profile_id"),
    *("api_key", "api_base", "base_url"),
)

Hide = Callable[[Json], Json]


@dataclass(frozen=True, slots=True)
class Found:
    dialect: Dialect
    body: Json
    api_version: str | None = None
    betas: list[str] | None = None
    host: str | None = None
    line: int = 1
    findings: list[Finding] = field(default_factory=list)
    """What only its text shows: keys that were given twice, and API keys that were removed."""
    json: str | None = field(default=None, repr=False)
    """The body exactly as it was written, if that was plain JSON with no secret in it."""
    column: int | None = None
    """Where `json` starts on its line, if it stands there unquoted."""
    envelope: Json | None = field(default=None, repr=False)
    """The batch line that holds it."""

    @property
    def compatible(self) -> bool:
        """It went to another host than the vendor's, and not to a gateway for one of the vendor's models."""
        is_elsewhere = self.host is not None and not self.host.endswith((".openai.com", ".anthropic.com"))
        facts = catalog.find(str(self.body.get("model")))
        return is_elsewhere and not (facts and facts.vendor == WIRES[self.dialect].vendor)


@dataclass
class Paste:
    requests: list[Found] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    """Why something that looks like a request could not be read."""
    error: str | None = None
    """What a provider said in refusing."""
    response: tuple[Dialect, bytes] | None = None

    @property
    def remarks(self) -> list[str]:
        """What the user must be told, although a request was found."""
        removed = (each.message for found in self.requests for each in found.findings if each.rule == KEY_REMOVED)
        return [*self.troubles, *dict.fromkeys(removed)]


def find_requests(text: str) -> list[Found]:
    """Every request body in a text, with its credentials removed."""
    return read_paste(text, body_secrets.masked).requests


def read_paste(text: str, hide: Hide | None) -> Paste:
    """`hide` deals with the secrets inside a body. With None, the user's own text is left as it is."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    text = tidied(text)
    paste, values = Paste(), list[Any]()
    with collector_paused():
        try:
            for found in _requests(text, paste, values, 0):
                paste.requests.append(_cleared(found, hide) if hide else found)
        except InputError as error:
            paste.troubles.append(str(error))
    paste.error = without_keys(responses.error_in(values) or "") or None
    if not paste.requests and (response := responses.response_in(text, values)):
        paste.response = response[0], without_keys(response[1]).encode(errors="backslashreplace")
    return paste


def _cleared(found: Found, hide: Hide) -> Found:
    body = hide(found.body)
    text = found.json if found.json and body == found.body else encode(body).decode()
    if (cleared := without_keys(text)) != text:
        removed = Finding(KEY_REMOVED, "warning", "", f"An API key inside the body was replaced with `{MASK}`.")
        return replace(found, body=json.loads(cleared), json=None, envelope=None, findings=[*found.findings, removed])
    return found if body == found.body else replace(found, body=body, json=None, envelope=None)


def _requests(text: str, paste: Paste, values: list[Any], layer: int) -> Iterator[Found]:
    line, counted, after_last, broken_until = 1, 0, 0, 0
    for literal in scan(text):
        if isinstance(literal, Broken):
            if literal.start >= broken_until and not layer:
                paste.troubles.append(literal.cause)
            broken_until = max(broken_until, literal.end)
            continue
        value, start = literal.value, literal.start
        if start >= broken_until:
            values.append(value)
            value = _as_body(value)
        rest = _REST_OF_COMMAND.match(text, literal.end, literal.end + _NEAR)
        around = text[max(after_last, start - _NEAR) : start], rest[0] if rest else ""
        line, counted = line + text.count("\n", counted, start), start
        for found in _within(value, around, paste, layer, is_call=text[start] == "("):
            after_last = literal.end + len(around[1])
            if found.body == literal.value:
                found = replace(found, json=literal.json, column=_column(text, literal))
            yield replace(found, line=line)


def _column(text: str, literal: Literal) -> int | None:
    is_in_place = literal.json and text.startswith(literal.json, literal.start)
    return literal.start - text.rfind("\n", 0, literal.start) if is_in_place else None


def _as_body(value: Any) -> Any:
    """Messages on their own stand for a body whose other fields are not known."""
    is_history = isinstance(value, list) and value and all(at(item, "role") for item in value)
    return {"messages": value, gap("the other fields"): None} if is_history else value


def _is_request(value: Json) -> bool:
    if value.keys() & {"choices", "output", "object", "stop_reason", "custom_id"}:
        return False
    if "model" in value:
        return bool(value.keys() & {"messages", "input", "max_tokens", "system", "instructions", "tools", "prompt"})
    history = value.get("messages", value.get("input"))
    return isinstance(history, list) and any(at(item, "role") for item in history)


def _within(value: Any, around: tuple[str, str], paste: Paste, layer: int, *, is_call: bool = False) -> Iterator[Found]:
    """Requests anywhere in a value, also as text inside its strings."""
    if isinstance(value, str):
        if layer < _MOST_LAYERS and "{" in value and _MAY_HOLD_REQUEST.search(value):
            context = read_context(*around)
            inside = _requests(value, paste, [], layer + 1) if not context.is_other_api else ()
            yield from (_placed(replace(found, column=None), context) for found in inside)
    elif isinstance(value, list):
        for item in value:
            yield from _within(item, around, paste, layer, is_call=is_call)
    elif isinstance(value, dict) and _is_request(value):
        if not (context := read_context(*around)).is_other_api:
            yield _found(value, context, around[0], is_call=is_call)
    elif isinstance(value, dict):
        said = [value[name] for name in ("url", "path", "endpoint", "headers") if name in value]
        wrapped = unwrap(value)
        said += ["/messages"] if wrapped and wrapped[0] == "params" else []
        around = (encode(said).decode(), "") if said else around
        for name, item in value.items():
            if name != "response" and isinstance(item, dict | list | str):
                for found in _within(item, around, paste, layer):
                    yield replace(found, envelope=value) if wrapped and found.body is item else found


def _placed(found: Found, context: Context) -> Found:
    return replace(
        found,
        dialect=context.dialect or found.dialect,
        api_version=found.api_version or context.api_version,
        betas=context.betas if found.betas is None else found.betas,
        host=found.host or context.host,
    )


def _found(body: Json, context: Context, before: str, *, is_call: bool) -> Found:
    findings = list(_repeats(body, ()))
    if findings:
        body = _plain(body)
    if is_call:
        body, context = _sent_by_call(body, context, before)
    return _placed(Found(detect(body).dialect, body, findings=findings), context)


def _sent_by_call(arguments: Json, context: Context, before: str) -> tuple[Json, Context]:
    """Some of an SDK's arguments are headers or options."""
    body = {name: value for name, value in arguments.items() if name not in _NOT_IN_THE_BODY}
    body |= extra if isinstance(extra := arguments.get("extra_body"), dict) else {}
    body |= {"stream": True} if before.endswith(".stream") else {}
    headers = read_context(encode(arguments.get("extra_headers")).decode())
    betas = [str(beta) for beta in betas] if isinstance(betas := arguments.get("betas"), list) else headers.betas
    return body, replace(context, api_version=headers.api_version or context.api_version, betas=betas or context.betas)


def repeated_keys(text: str) -> list[Finding]:
    return list(_repeats(read_json(text, text.index("{"))[0], ()))


def _repeats(value: Any, path: Path) -> Iterator[Finding]:
    for name in value.names if type(value) is Repeated else ():
        message = f"The key `{name[:60]}` is given more than once. Its last value is the one that is read."
        yield Finding("duplicate-key", "warning", pointer_to((*path, name)), message)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from _repeats(item, (*path, key))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [*map(_plain, value)] if isinstance(value, list) else value
