"""Server-sent events, cut from raw bytes.

Lines end at CR, LF or CRLF only. `str.splitlines` and httpx's `iter_lines` also cut at U+2028, which is legal in JSON.
"""

import re

from playground.model.jsontext import Json, encode

_WORD = re.compile(r"\s*\S{1,12}|\s+")


class Framer:
    """Takes bytes cut anywhere, and gives each event's text once the blank line after it has come."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[str]:
        if not chunk:
            return []
        ends_crlf = self._after_cr and chunk.startswith(b"\n")
        self._after_cr = chunk.endswith(b"\r")
        searched = max(len(self._buffer) - 1, 0)
        if ends_crlf:
            chunk = chunk[1:]
        self._buffer += chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        end = self._buffer.rfind(b"\n\n", searched)
        if end < 0:
            return []
        text = self._buffer[:end].decode("utf-8-sig", errors="replace")
        del self._buffer[: end + 2]
        return [frame for frame in text.split("\n\n") if frame]

    def rest(self) -> str:
        """Return the last event, if no blank line has ended it."""
        return self._buffer.decode("utf-8-sig", errors="replace").strip("\n")


def field(frame: str, name: str) -> str | None:
    prefix = f"{name}:"
    values = [line[len(prefix) :].removeprefix(" ") for line in frame.split("\n") if line.startswith(prefix)]
    return "\n".join(values) if values else None


def frame(data: Json, name: str | None = None) -> bytes:
    return (f"event: {name}\n".encode() if name else b"") + b"data: " + encode(data) + b"\n\n"


def pieces(text: str) -> list[str]:
    """Cut text about as a model streams it."""
    return _WORD.findall(text)
