"""Secrets that stand inside a request body, such as an MCP server's token, and the names that stand in for them."""

import re
import secrets
from collections.abc import Callable
from typing import Any

from playground.model.jsontext import Json, encode, parse_object

PLACEHOLDER = re.compile(r'"\$(PLAYGROUND_SECRET_[0-9A-F]{12})"')
"""As it stands in JSON text. The name is also that of an environment variable that may hold the secret."""

_SECRET_NAME = re.compile(
    r"authorization(?:_token)?|(?:x-)?api[_-]?key|access_token|client_secret|password", re.IGNORECASE
)
_SAID_OR_DESCRIBED = ("parameters", "input_schema", "schema", "input_examples", "arguments", "output_schema")
_API_KEY = re.compile(r"sk-(?:(?<![\w-]sk-)|(?<=\\[nrt]sk-))[\w-]{20,}", re.ASCII)
_NAMED = re.compile(
    rf"""(\b(?:{_SECRET_NAME.pattern})\\*["']?\s*[:=]\s*\\*["']?(?:bearer )?)([^\s"'\\,}}]++)""", re.IGNORECASE
)
NAMED_STRING = re.compile(rf'("(?:{_SECRET_NAME.pattern})"\s*:\s*)("(?:[^"\\\n]|\\.)*+")', re.IGNORECASE)
"""A secret's field, in JSON that does not parse."""
_SIGNS = (b"authorization", b'key"', b"access_token", b"client_secret", b"password", b'"headers"', b'"domain"')

MASK = "********"


def without_keys(text: str) -> str:
    """Both vendors' keys can be told by their form, wherever they stand."""
    return _API_KEY.sub(MASK, text)


def masked_text(text: str) -> str:
    """For text that is not JSON, in which a secret can be told only by its form or by the name before it."""
    return _NAMED.sub(
        lambda found: found[0] if "PLAYGROUND_SECRET" in found[2] else found[1] + MASK, without_keys(text)
    )


def masked_body(body: bytes, found: list[str]) -> bytes:
    """For a record. The secrets join `found`, and a body with none stays as it is."""

    def mask(secret: str) -> str:
        found.append(secret)
        return MASK

    if not (is_suspect := may_hold_secret(body)) and b"sk-" not in body:
        return body
    text, known = body.decode(errors="surrogateescape"), len(found)
    if is_suspect:
        value = replaced(parse_object(text), mask)
        text = masked_text(text) if value is None else encode(value, indent=2).decode() if found[known:] else text
    return without_keys(text).encode(errors="surrogateescape")


def may_hold_secret(body: bytes) -> bool:
    lowered = body.lower()
    return any(sign in lowered for sign in _SIGNS)


def masked(value: Any) -> Any:
    return replaced(value, lambda _: MASK)


def hidden(value: Any, found: dict[str, str]) -> Any:
    """A copy with a placeholder for each secret. The secrets go into `found`, by name."""

    def placeholder(secret: str) -> str:
        found[name := f"PLAYGROUND_SECRET_{secrets.token_hex(6).upper()}"] = secret
        return f"${name}"

    return replaced(value, placeholder)


def replaced(value: Any, stand_in: Callable[[str], str]) -> Any:
    def copy(value: Any, is_secret: bool) -> Any:
        if isinstance(value, str):
            return stand_in(value) if is_secret and value and not PLACEHOLDER.fullmatch(f'"{value}"') else value
        if isinstance(value, list):
            return [copy(item, False) for item in value]
        if not isinstance(value, dict) or str(value.get("type")).endswith("tool_use"):
            return value
        return {
            name: item if name in _SAID_OR_DESCRIBED else copy(item, is_secret or _is_secret(name, value))
            for name, item in value.items()
        }

    return copy(value, False) if may_hold_secret(encode(value)) else value


def _is_secret(name: str, holder: Json) -> bool:
    return bool(
        name == "headers" or _SECRET_NAME.fullmatch(name.removeprefix("/")) or (name == "value" and "domain" in holder)
    )
