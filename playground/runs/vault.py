"""Keeps the secrets of request bodies with the keys, so that workspaces and runs hold only their names."""

from collections.abc import Mapping
from typing import Any

from playground.model.body_secrets import PLACEHOLDER, hidden, may_hold_secret
from playground.model.jsontext import encode, parse_object
from playground.runs.connections import Credentials
from playground.runs.directory import Keys

_PLACE = "body"


class Vault:
    def __init__(self, keys: Keys, environ: Mapping[str, str]) -> None:
        self._keys = keys
        self._environ = environ

    def hide(self, value: Any) -> Any:
        found: dict[str, str] = {}
        value = hidden(value, found)
        for name, secret in found.items():
            self._keys.put(name, _PLACE, Credentials(secret))
        return value

    def hide_in(self, text: str) -> str:
        """JSON text keeps its layout, so that the same bytes go out once the secrets are filled in again."""
        body, found = parse_object(text) if may_hold_secret(text.encode(errors="replace")) else None, dict[str, str]()
        plain = hidden(body, found)
        for name, secret in found.items():
            self._keys.put(name, _PLACE, Credentials(secret))
            text = text.replace(encode(secret).decode(), f'"${name}"', 1)
        return text if not found or parse_object(text) == plain else encode(plain, indent=2).decode()

    def secrets(self, body: bytes) -> dict[str, str]:
        """Those that the body names. One that is no longer known is empty."""
        names = PLACEHOLDER.findall(body.decode()) if b'"$PLAYGROUND_SECRET_' in body else []
        return {name: self._environ.get(name) or self._keys.get(name, _PLACE).key for name in names}
