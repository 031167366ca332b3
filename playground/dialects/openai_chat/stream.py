"""Chat Completions chunks: accumulating them into a whole body, and making them from one."""

import base64
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from playground.dialects.openai_chat.replies import read_reply
from playground.dialects.shared import sse
from playground.dialects.shared.accumulate import StreamedText, assembled, grow
from playground.model.jsontext import Json
from playground.model.reply import Reply

_GROWING = ("content", "refusal", "reasoning", "reasoning_content")
_CHUNK_ONLY = ("choices", "obfuscation")


class ChunkAccumulator:
    """Builds a completion from the chunks of a stream, allowing for the habits of compatible servers."""

    def __init__(self) -> None:
        self.has_output = False
        self._envelope: Json = {}
        self._choices: dict[int, Json] = {}
        self._calls: dict[tuple[int, Any], Json] = {}
        """The latest call under each choice and call index."""

    def add(self, event: Json) -> None:
        for name, value in event.items():
            if value and name not in _CHUNK_ONLY:
                self._envelope[name] = value
        for update in event.get("choices") or ():
            index = update.get("index") or 0
            choice = self._choices.setdefault(index, {"message": {}})
            for name, value in update.items():
                if not value or name == "message":  # Perplexity repeats the whole message so far
                    continue
                if name == "delta":
                    self._add_delta(index, choice["message"], value)
                else:
                    _merge(choice, name, value)

    def _add_delta(self, index: int, message: Json, delta: Json) -> None:
        for name, value in delta.items():
            if not value or name == "role":
                continue
            self.has_output = True
            if name in _GROWING and type(value) is str:
                grow(message, name, value)
            elif name == "tool_calls":
                for call in value:
                    self._add_call(index, message.setdefault("tool_calls", []), call)
            elif name == "content" and isinstance(value, dict):
                message[name] = value
            elif name == "content":
                _add_content_parts(message, value)
            elif name in ("audio", "function_call"):
                _add_fields(message.setdefault(name, {}), value)
            elif name == "reasoning_details":
                for detail in value:
                    _add_reasoning_detail(message.setdefault(name, []), detail)
            else:
                _merge(message, name, value)

    def _add_call(self, index: int, calls: list[Json], delta: Json) -> None:
        """Add a delta to its tool call, or start a new call.

        The index alone cannot be trusted: some servers leave it out, and some give every call the same one.
        """
        slot = (index, delta.get("index"))
        call = self._calls.get(slot)
        call_id = delta.get("id")
        function = delta.get("function") or delta.get("custom") or {}
        if call is None or (call_id and function.get("name") and call.get("id", call_id) != call_id):
            call = {}
            self._calls[slot] = call
            calls.append(call)
        for name, value in delta.items():
            if value and name in ("function", "custom"):
                _add_fields(call.setdefault(name, {}), value)
            elif value:
                call.setdefault(name, value)

    def reply(self, *, saw_done: bool) -> Reply:
        choices = [assembled(self._choices[index]) for index in sorted(self._choices)]
        body = self._envelope | {"choices": choices}
        match body:
            case {"x_groq": {"usage": usage}}:
                body.setdefault("usage", usage)
        reply = read_reply(body)
        ended = bool(choices) and (saw_done or all(choice.stop for choice in reply.choices))
        if not ended and not reply.error:
            reply.outcome = "truncated"
        return reply


def _add_fields(holder: Json, delta: Json) -> None:
    for name, value in delta.items():
        if name == "arguments" and str(value).lstrip().startswith("{") and _is_empty_object(holder.get(name)):
            del holder[name]  # some servers open a call with an empty object, and then send its arguments
        if name in ("arguments", "input", "transcript") and isinstance(value, str):
            grow(holder, name, value)
        elif name == "data" and value:
            # Each piece of audio is encoded by itself, and padding cannot stand in the middle of base64.
            holder.setdefault(name, StreamedAudio()).append(value)
        elif value:
            holder[name] = value


def _is_empty_object(so_far: object) -> bool:
    """Return whether a streamed text is `{}`. Joining all of it at each delta would take quadratic time."""
    return isinstance(so_far, StreamedText) and "".join(islice(chain.from_iterable(so_far), 3)) == "{}"


class StreamedAudio(StreamedText):
    """Audio that is still arriving, in pieces that are each encoded by themselves."""

    def joined(self) -> str:
        return base64.b64encode(b"".join(map(base64.b64decode, self))).decode()


def _merge(holder: Json, name: str, value: Any) -> None:
    """Merge a field that has no rule of its own: arrays grow, objects merge, and the last of anything else wins."""
    if isinstance(value, list):
        holder.setdefault(name, []).extend(value)
    elif isinstance(value, dict):
        for inner_name, inner in value.items():
            if inner is not None:
                _merge(holder.setdefault(name, {}), inner_name, inner)
    else:
        holder[name] = value


def _add_content_parts(message: Json, parts: list[Json]) -> None:
    """Add content that comes as parts, which is how Mistral streams its thinking."""
    for part in parts:
        if part["type"] == "text":
            grow(message, "content", part["text"])
        for thought in part.get("thinking", ()):
            grow(message, "reasoning_content", thought.get("text", ""))


def _add_reasoning_detail(details: list[Json], delta: Json) -> None:
    """Add a fragment of a reasoning detail. OpenRouter streams each in fragments, and wants it back whole."""
    continues = details and all(details[-1].get(name) == delta.get(name) for name in ("type", "index"))
    if not continues or "data" in delta:
        details.append({})
    for name, value in delta.items():
        if name in ("text", "summary"):
            grow(details[-1], name, value or "")
        elif value or name not in details[-1]:
            details[-1][name] = value


def to_events(body: Json, error: Json | None) -> Iterator[bytes]:
    envelope = {name: value for name, value in body.items() if name not in ("choices", "usage")}
    envelope["object"] = "chat.completion.chunk"
    for choice in body["choices"]:
        blank: Json = {"index": choice["index"], "delta": {}, "finish_reason": None}
        for delta in _deltas(choice["message"]):
            yield sse.frame(envelope | {"choices": [blank | {"delta": delta}]})
        if choice["finish_reason"] and not error:
            ending = {name: value for name, value in choice.items() if name != "message"}
            yield sse.frame(envelope | {"choices": [blank | ending]})
    if error:
        yield sse.frame(error)
    elif body["choices"] and all(choice["finish_reason"] for choice in body["choices"]):
        if "usage" in body:
            yield sse.frame(envelope | {"choices": [], "usage": body["usage"]})
        yield b"data: [DONE]\n\n"


def _deltas(message: Json) -> Iterator[Json]:
    yield {"role": "assistant", "content": None if message["content"] is None else ""}
    for name, value in sorted(message.items(), key=lambda field: not field[0].startswith("reasoning")):
        if name in _GROWING and isinstance(value, str):
            yield from ({name: piece} for piece in sse.pieces(value))
        elif name == "tool_calls":
            for index, call in enumerate(value):
                yield from ({name: [{"index": index} | delta]} for delta in _call_deltas(call))
        elif value and name != "role":
            yield {name: value}


def _call_deltas(call: Json) -> Iterator[Json]:
    if "function" not in call:
        yield call
        return
    yield call | {"function": call["function"] | {"arguments": ""}}
    yield from ({"function": {"arguments": piece}} for piece in sse.pieces(call["function"]["arguments"]))
