"""Turning the bytes of a response, whole or streamed, into a reply."""

import codecs
import re
from collections.abc import Callable
from typing import Any, Protocol

from playground.dialects.shared import sse
from playground.dialects.shared.errors import read_error
from playground.model.jsontext import Json, parse_object
from playground.model.reply import ProviderError, Reply

_MARKUP = re.compile(r"<(script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


class Accumulator(Protocol):
    """Gathers one dialect's events into the body that the provider would have sent whole."""

    has_output: bool

    def add(self, event: Json) -> None: ...

    def reply(self, *, saw_done: bool) -> Reply: ...


class StreamedText(list[str]):
    """A string that is still arriving."""

    def joined(self) -> str:
        # A server that counts in UTF-16 can end a delta between the halves of a surrogate pair.
        text = "".join(self).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
        self[:] = [text]  # so that the next call joins only the new deltas
        return text


def assembled(value: Any) -> Any:
    """A copy with every `StreamedText` in it joined."""
    if isinstance(value, StreamedText):
        return value.joined()
    if isinstance(value, dict):
        return {key: assembled(item) for key, item in value.items()}
    return [assembled(item) for item in value] if isinstance(value, list) else value


class ReplyReader:
    """Reads a response as it arrives. `reply` may be asked for at any point."""

    def __init__(self, accumulator: Accumulator, read_whole: Callable[[Json], Reply], reply_fields: set[str]) -> None:
        self.is_stream: bool | None = None
        self._accumulator = accumulator
        self._read_whole = read_whole
        self._reply_fields = reply_fields
        """A whole body with none of these is an error."""
        self._framer = sse.Framer()
        self._body = bytearray()
        self._saw_event = False
        self._saw_done = False
        self._error: ProviderError | None = None

    @property
    def has_output(self) -> bool:
        return self._accumulator.has_output

    def feed(self, chunk: bytes) -> list[str]:
        """Take the next bytes, and return the text of each event that they complete."""
        if not self._saw_event:
            self._body += chunk
        if self.is_stream is None:
            start = self._first_byte()
            if codecs.BOM_UTF8.startswith(self._body) or not start:
                return []
            self.is_stream = start not in b"{[<"
            chunk = bytes(self._body)
        if not self.is_stream:
            return []
        frames = self._framer.feed(chunk)
        for frame in frames:
            self._take(frame)
        return frames

    def close(self) -> list[str]:
        """End the response, and return a last event that lacked its blank line."""
        rest = self._framer.rest()
        if not rest:
            return []
        self._take(rest, may_be_cut=True)
        return [rest]

    def reply(self) -> Reply:
        try:
            reply = self._accumulator.reply(saw_done=self._saw_done) if self._saw_event else self._whole()
        except _MALFORMED:
            return _failed("The response does not have this API's shape.")
        if self._error:
            reply.outcome = "error"
            reply.error = self._error
        return reply

    def _first_byte(self) -> bytes:
        return bytes(self._body.removeprefix(codecs.BOM_UTF8).lstrip()[:1])

    def _take(self, frame: str, *, may_be_cut: bool = False) -> None:
        data = sse.field(frame, "data")
        if not data:
            return
        self._saw_event = True
        event = parse_object(data)
        if data.startswith("[DONE]"):
            self._saw_done = True
        elif event is None:
            if not may_be_cut:
                self._error = self._error or ProviderError(f"An event is not a JSON object: {data[:200]}")
        elif event.get("error") or event.get("type") == "error":
            self._error = self._error or read_error(event)
        else:
            try:
                self._accumulator.add(event)
            except _MALFORMED:
                self._error = self._error or ProviderError(f"An event does not have this API's shape: {data[:200]}")

    def _whole(self) -> Reply:
        text = self._body.decode("utf-8-sig", errors="replace").strip()
        # Gemini wraps an error in an array.
        body = parse_object(text[1:-1] if text.startswith("[") else text)
        if body is None:
            is_cut = any(text.startswith(start) or start.startswith(text) for start in ("{", ":", "event:", "data:"))
            return Reply(outcome="truncated") if is_cut else _not_an_api(text)
        if (body.get("error") and "output" not in body) or not body.keys() & self._reply_fields:
            return Reply(outcome="error", error=read_error(body))
        return self._read_whole(body)


def grow(holder: Json, name: str, piece: str) -> None:
    """Append a delta to a text field that is still arriving."""
    so_far = holder.get(name)
    if type(so_far) is not StreamedText:
        so_far = StreamedText([so_far or ""])
        holder[name] = so_far
    so_far.append(piece)


def _failed(message: str, kind: str | None = None) -> Reply:
    return Reply(outcome="error", error=ProviderError(message, kind))


def _not_an_api(text: str) -> Reply:
    if text.startswith("<"):
        return _failed(" ".join(_MARKUP.sub(" ", text[:20_000]).split())[:500], "html_page")
    return _failed(text[:500])
