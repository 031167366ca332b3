"""The secrets of request bodies. Workspaces and runs hold only placeholders, which are filled in on the wire."""

from collections.abc import Iterable, Mapping
from typing import Any

from playground.connections.connection import Credentials
from playground.connections.registry import Keys
from playground.model.body_secrets import replace_in_body, replace_in_value
from playground.model.secret_text import masked_text, new_placeholder, placeholder_names

_PLACE = "body"


class Vault:
    """Keeps each secret under the name of its placeholder: in the keyring, or only until the app stops."""

    def __init__(self, keys: Keys, environ: Mapping[str, str]) -> None:
        self._keys = keys
        self._environ = environ
        self._placeholders: dict[str, str] = {}
        """By their secret, so that one secret gets one placeholder."""
        self._unsaved: dict[str, str] = {}
        """The secrets that are not in the keyring, by name."""

    def hide(self, value: Any) -> Any:
        """Return a JSON value with placeholders for its secrets, which go to the keyring."""
        return replace_in_value(value, self.keep)

    def hide_in(self, text: str) -> str:
        """Return a body's text with placeholders for its secrets, which go to the keyring."""
        return replace_in_body(text, self.keep)

    def hold(self, secret: str) -> str:
        """Return a placeholder for a secret that is kept only in memory."""
        if secret not in self._placeholders:
            placeholder = new_placeholder()
            self._unsaved[placeholder[1:]] = secret
            self._placeholders[secret] = placeholder
        return self._placeholders[secret]

    def masked(self, error: str, body: str) -> str:
        """Mask the secrets in an error that may quote a body."""
        names = placeholder_names(body.encode(errors="replace"))
        return masked_text(error, self.secrets(names).values())

    def put(self, name: str, secret: str) -> None:
        """Save the secret behind a placeholder, as when it has been lost."""
        self._keys.put(name, _PLACE, Credentials(secret))
        self._unsaved.pop(name, None)

    def secrets(self, names: Iterable[str]) -> dict[str, str]:
        """Look secrets up by name. One that is no longer known is empty."""
        return {
            name: self._environ.get(name) or self._unsaved.get(name) or self._keys.get(name, _PLACE).key
            for name in names
        }

    def keep(self, secret: str) -> str:
        """Return a placeholder for a secret that goes to the keyring."""
        placeholder = self.hold(secret)
        name = placeholder[1:]
        if name in self._unsaved:
            self.put(name, secret)
        return placeholder
