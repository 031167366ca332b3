"""Keeps the secrets of request bodies with the keys, so that workspaces and runs hold only their names."""

from collections.abc import Mapping
from typing import Any

from playground.model.body_secrets import MASK, NAMED_STRING, PLACEHOLDER, hidden, may_hold_secret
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
        if not may_hold_secret(text.encode(errors="replace")):
            return text
        if (body := parse_object(text)) is None:
            return NAMED_STRING.sub(lambda found: found[1] + self._hidden_string(found[2]), text)
        found: dict[str, str] = {}
        plain = hidden(body, found)
        for name, secret in found.items():
            self._keys.put(name, _PLACE, Credentials(secret))
            text = text.replace(encode(secret).decode(), f'"${name}"', 1)
        return text if not found or parse_object(text) == plain else encode(plain, indent=2).decode()

    def _hidden_string(self, literal: str) -> str:
        return encode(self.hide(parse_object(f'{{"password": {literal}}}') or {"password": MASK})["password"]).decode()

    def secrets(self, body: bytes) -> dict[str, str]:
        """Those that the body names. One that is no longer known is empty."""
        names = PLACEHOLDER.findall(body.decode(errors="replace")) if b'"$PLAYGROUND_SECRET_' in body else []
        return {name: self._environ.get(name) or self._keys.get(name, _PLACE).key for name in names}
