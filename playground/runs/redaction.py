"""Keeping secrets out of what a server sends back, since errors often quote the key."""

import json
import re
from collections.abc import Iterable

from playground.model.body_secrets import MASK

_SHORTEST = 8  # below this it is a placeholder such as `ollama`, and masking it would damage replies
_TOKEN = re.compile(r"(?!https?:)\S{16,}")


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._plain = plain = {secret for secret in secrets if len(secret) >= _SHORTEST}
        in_json = {json.dumps(secret)[1:-1] for secret in plain}
        forms = plain | in_json | {form.replace("/", r"\/") for form in in_json}
        self._secrets = sorted((form.encode() for form in forms), key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, self._secrets))) if forms else None
        self._held = b""

    def for_replies(self) -> "Redactor":
        """A model may well say a word or a title that was given as a key or a header. It cannot hit on a token."""
        return Redactor(filter(_TOKEN.fullmatch, self._plain))

    def text(self, text: str) -> str:
        return self.masked(text.encode(errors="replace")).decode()

    def feed(self, chunk: bytes) -> bytes:
        """Holds back an ending that could be the start of a secret."""
        data = self.masked(self._held + chunk)
        keep = max((_overlap(data, secret) for secret in self._secrets), default=0)
        self._held = data[len(data) - keep :]
        return data[: len(data) - keep]

    def close(self) -> bytes:
        held, self._held = self._held, b""
        return MASK.encode() if len(held) >= 2 * _SHORTEST else held

    def masked(self, data: bytes) -> bytes:
        return self._pattern.sub(MASK.encode(), data) if self._pattern else data


def _overlap(data: bytes, secret: bytes) -> int:
    tail = data[-len(secret) :]
    start = tail.find(secret[:1])
    while start >= 0 and not secret.startswith(tail[start:]):
        start = tail.find(secret[:1], start + 1)
    return len(tail) - start if start >= 0 else 0
