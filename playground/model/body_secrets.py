"""Finding the secrets inside a request body, such as an MCP server's token, and putting something in their place.

A secret is recognised by the name of its field, by its place in a server's URL, or by the form of an API key.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from playground.model.jsontext import Json, encode, parse_object
from playground.model.secret_text import (
    PUBLIC_HEADER,
    SECRET_NAME,
    URL_NAME,
    StandIn,
    replace_in_text,
    replace_in_url,
    replace_keys,
    replace_secret,
)

_FIELD = re.compile(rb'"([\w/.-]{3,80})"\s*:')
_FIELD_KINDS = {
    "secret": rf"[\w-]*?{SECRET_NAME}",
    "headers": r"[\w-]*headers",
    "url": URL_NAME,
    # Below these, as below a secret's name, `key` is secret, `url` names a server, and `parameters` is no schema.
    "server": r"mcp_?servers|data_?sources|domain_secrets|authentication|auth",
    # What these hold is said to the model, so a `password` in them is a word and not a credential.
    "content": r"\w*schema|properties|\$defs|input_examples|arguments|logprobs",
}


def replace_in_value(value: Any, stand_in: StandIn) -> Any:
    """Return a JSON value with a stand-in for each secret that its field shows to be one."""
    return _Replacer(stand_in).copy(value) if _may_hold_secret(encode(value)) else value


def replace_in_body(text: str, stand_in: StandIn) -> str:
    """Return a body's text with a stand-in for each secret. It need not be valid JSON, and it keeps its layout."""
    is_suspect = not text.lstrip().startswith("{") or _may_hold_secret(text.encode(errors="replace"))
    if is_suspect:
        body = parse_object(text)
        text = replace_in_text(text, stand_in) if body is None else _replace_in_json(text, body, stand_in)
    return replace_keys(text, stand_in)


def _replace_in_json(text: str, body: Json, stand_in: StandIn) -> str:
    replacer = _Replacer(stand_in)
    wanted = replacer.copy(body)
    if not replacer.changes:
        return text
    for old, new in replacer.changes.items():
        text = text.replace(encode(old).decode(), encode(new).decode())
    # The text may spell a secret with other escapes, or hold the same string as content.
    return text if parse_object(text) == wanted else encode(wanted, indent=2).decode()


def _may_hold_secret(body: bytes) -> bool:
    """Whether any field's name suggests a secret. This is much quicker than parsing the body."""
    names = {name.decode() for name in set(_FIELD.findall(body))}
    return "domain" in names or any(_kind_of(name) not in (None, "content") for name in names)


@lru_cache(maxsize=4096)
def _kind_of(key: str) -> str | None:
    name = key.rpartition("/")[2]  # a conversation keeps the fields that it has no word for under their pointers
    return next((kind for kind, pattern in _FIELD_KINDS.items() if re.fullmatch(pattern, name, re.IGNORECASE)), None)


class _Replacer:
    """Copies JSON values with their secrets replaced."""

    def __init__(self, stand_in: StandIn) -> None:
        self.changes: dict[str, str] = {}
        """Each string that held a secret, with what it became."""
        self._stand_in = stand_in

    def copy(self, value: Any, *, is_server: bool = False) -> Any:
        if isinstance(value, list):
            return [self.copy(item, is_server=is_server) for item in value]
        if not isinstance(value, dict) or str(value.get("type")).endswith("tool_use"):
            return value
        return {name: self._field(value, name, is_server=is_server) for name in value}

    def _field(self, holder: Json, key: str, *, is_server: bool) -> Any:
        item = holder[key]
        kind = _kind_of(key)
        if isinstance(item, str):
            if kind == "secret" or (is_server and key == "key") or (key == "value" and "domain" in holder):
                return self._string(item, replace_secret)
            if kind == "url" or (is_server and key == "url"):
                return self._string(item, replace_in_url)
            return item
        if kind == "content" or (key == "parameters" and not is_server):
            return item
        if kind == "headers" and isinstance(item, dict):
            return {name: self._header(name, value) for name, value in item.items()}
        return self.copy(item, is_server=is_server or kind in ("server", "secret"))

    def _header(self, name: str, value: Any) -> Any:
        is_private = isinstance(value, str) and not PUBLIC_HEADER.fullmatch(name)
        return self._string(value, replace_secret) if is_private else value

    def _string(self, text: str, replace: Callable[[str, StandIn], str]) -> str:
        new = replace(text, self._stand_in)
        if new != text:
            self.changes[text] = new
        return new
