"""Keeping secrets out of what a server sends back, since errors often quote the key."""

import json
import re
from collections.abc import Iterable

from playground.model.secret_text import MASK, MIN_MASKED_LENGTH

_TOKEN = re.compile(r"(?!https?:)\S{16,}")
_DELTA = re.compile(
    rb'"(content|text|delta|arguments|partial_json|thinking|reasoning|reasoning_content|refusal|transcript)"'
    rb': ?"((?:[^"\\\n]++|\\.)++)'
)
_MASK = MASK.encode()


class Redactor:
    """Masks secrets in one response. `private` values may or may not be secret, and are masked only in errors."""

    def __init__(self, secrets: Iterable[str], private: Iterable[str] = ()) -> None:
        self._secrets = [secret for secret in secrets if secret]
        long = [value for value in (*self._secrets, *private) if len(value) >= MIN_MASKED_LENGTH]
        self._whole = _Masker(long, self._secrets)
        self._deltas: _DeltaMasker | None = None

    def expect_reply(self) -> None:
        """Prepare for a model's reply. It may well say a word that was given as a key, but cannot hit on a token."""
        tokens = [secret for secret in self._secrets if _TOKEN.fullmatch(secret)]
        self._whole = _Masker(tokens, self._secrets)
        self._deltas = _DeltaMasker(tokens) if tokens else None

    def text(self, text: str) -> str:
        return self._whole.masked(text.encode(errors="replace")).decode()

    def feed(self, chunk: bytes) -> bytes:
        """Return the part of the response that is now safe to keep."""
        data = self._whole.feed(chunk)
        return self._deltas.feed(data) if self._deltas else data

    def close(self) -> bytes:
        data = self._whole.close()
        return self._deltas.feed(data) + self._deltas.close() if self._deltas else data


def _spellings(secrets: Iterable[str]) -> set[bytes]:
    """Return each secret as it is, as JSON may write it, and as an error writes it that quotes such JSON."""
    forms = set(secrets)
    for _ in range(2):
        escaped = {json.dumps(form, ensure_ascii=is_ascii)[1:-1] for form in forms for is_ascii in (True, False)}
        forms |= escaped | {form.replace("/", r"\/") for form in escaped}
    return {form.encode(errors="replace") for form in forms}


class _Masker:
    """Masks secrets that stand whole in the bytes, however those are cut into chunks."""

    def __init__(self, anywhere: list[str], in_urls: list[str]) -> None:
        self._masks = dict.fromkeys(_spellings(anywhere), _MASK)
        for form in _spellings(set(in_urls) - set(anywhere)):
            self._masks[b":%b@" % form] = b":%b@" % _MASK
            if len(form) >= MIN_MASKED_LENGTH:
                self._masks[b"=" + form] = b"=" + _MASK
        longest_first = sorted(self._masks, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, longest_first)))
        self._held = b""

    def masked(self, data: bytes) -> bytes:
        return self._pattern.sub(lambda found: self._masks[found[0]], data) if self._masks else data

    def feed(self, chunk: bytes) -> bytes:
        """Mask a chunk, and hold back an ending that could be the start of a secret."""
        data = self.masked(self._held + chunk)
        end = len(data) - max((_overlap(data, secret) for secret in self._masks), default=0)
        self._held = data[end:]
        return data[:end]

    def close(self) -> bytes:
        held = self._held
        self._held = b""
        return _MASK if len(held) >= 2 * MIN_MASKED_LENGTH else held


def _overlap(data: bytes, secret: bytes) -> int:
    """Return how many of the last bytes of `data` are the first of `secret`."""
    tail = data[-len(secret) :]
    start = tail.find(secret[:1])
    while start >= 0 and not secret.startswith(tail[start:]):
        start = tail.find(secret[:1], start + 1)
    return len(tail) - start if start >= 0 else 0


def _common_length(one: bytes, other: bytes) -> int:
    length = min(len(one), len(other))
    return next((index for index in range(length) if one[index] != other[index]), length)


class _DeltaMasker:
    """Masks a secret that a stream spells out over several events.

    No event is held back, as that would falsify its time. So a secret's first few characters may pass, before it is
    clear what they are: at most a third of it, and at most 16.
    """

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = {form: form[: min(max(len(form) // 3, 6), 16)] for form in _spellings(secrets)}
        """The opening that gives each one away."""
        self._longest = max(map(len, self._secrets))
        self._recent: dict[bytes, bytes] = {}
        """The end of the text so far, by the name of the field that it comes in."""
        self._is_stream: bool | None = None
        self._line = bytearray()

    def feed(self, chunk: bytes) -> bytes:
        if self._is_stream is None and chunk.strip():
            self._is_stream = not chunk.lstrip().startswith((b"{", b"["))
        if not self._is_stream:
            return chunk
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1
        self._line += chunk[:end]
        lines = self.close() if end else b""
        self._line += chunk[end:]
        return lines

    def close(self) -> bytes:
        lines = _DELTA.sub(self._masked_delta, bytes(self._line))
        self._line.clear()
        return lines

    def _masked_delta(self, found: re.Match[bytes]) -> bytes:
        name, delta = found.groups()
        before = self._recent.get(name, b"")
        text = before + delta
        self._recent[name] = text[-self._longest :]
        for start, end in reversed(self._spans(text)):
            if end > len(before):
                is_masked_already = start + self._opening_length(text[start:]) <= len(before)
                mask = b"" if is_masked_already else _MASK
                delta = delta[: max(start - len(before), 0)] + mask + delta[end - len(before) :]
        return found[0][: found.start(2) - found.start()] + delta

    def _spans(self, text: bytes) -> list[tuple[int, int]]:
        """List where the text spells a secret, or as much of one as gives it away. The spans do not overlap."""
        ends: dict[int, int] = {}
        for secret, opening in self._secrets.items():
            start = text.find(opening)
            while start >= 0:
                length = _common_length(secret, text[start : start + len(secret)])
                ends[start] = max(ends.get(start, 0), start + length)
                start = text.find(opening, start + length)
        spans: list[tuple[int, int]] = []
        for start, end in sorted(ends.items()):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return spans

    def _opening_length(self, text: bytes) -> int:
        return min(len(opening) for opening in self._secrets.values() if text.startswith(opening))
