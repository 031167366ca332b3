"""Messages events: accumulating them into a whole body, and making them from one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playground.dialects.anthropic.replies import read_reply
from playground.dialects.shared import sse
from playground.dialects.shared.accumulate import assembled, grow
from playground.model.conversation import Text, ToolCall
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import Reply

_GROWING = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "input_json_delta": "partial_json",
    "compaction_delta": "content",
}
_ENDING = ("stop_reason", "stop_sequence", "stop_details")


class EventAccumulator:
    """Builds a message from the events of a Messages stream."""

    def __init__(self) -> None:
        self.has_output = False
        self._message: Json = {"usage": {}}
        self._blocks: dict[int, Json] = {}
        self._open: set[int] = set()
        self._stopped = False

    def add(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                self.has_output = True
                self._add_delta(self._blocks[event["index"]], event["delta"])
            case "content_block_start":
                self._blocks[event["index"]] = dict(event["content_block"])
                self._open.add(event["index"])
            case "content_block_stop":
                self._open.discard(event["index"])
                if event.get("incomplete"):  # the message leaves this block out, and the next may take its index
                    self._blocks.pop(event["index"], None)
            case "message_start":
                self._update(event["message"])
                self._blocks = dict(enumerate(self._message.get("content", ())))
            case "message_delta":
                beside = {name: value for name, value in event.items() if name not in ("type", "delta")}
                self._update(event["delta"] | beside)
            case "message_stop":
                self._stopped = True
            case None:
                raise ValueError("every Messages event has a type")

    def _update(self, fields: Json) -> None:
        """Merge in fields of the message. Counts are running totals, and a null keeps the earlier value."""
        usage = self._message["usage"] | _without_nulls(fields.get("usage") or {})
        self._message |= _without_nulls(fields) | {"usage": usage}

    @staticmethod
    def _add_delta(block: Json, delta: Json) -> None:
        kind = delta["type"]
        if name := _GROWING.get(kind):
            grow(block, name, delta.get(name) or "")
            if encrypted := delta.get("encrypted_content"):
                block["encrypted_content"] = encrypted
        elif kind == "signature_delta":
            block["signature"] = delta["signature"]
        elif kind == "citations_delta":
            block["citations"] = [*(block.get("citations") or ()), delta["citation"]]

    def reply(self, *, saw_done: bool) -> Reply:
        blocks = [assembled(block) for block in self._blocks.values()]
        inputs = [block.pop("partial_json", "") for block in blocks]
        for block, text in zip(blocks, inputs, strict=True):
            if text:
                block["input"] = parse_object(text) or {}
            elif block.get("type") == "tool_use":
                block["input"] = block.get("input") or {}
        reply = read_reply(self._message | {"content": blocks})
        choice = reply.choices[0]
        parts = choice.message.parts
        for position, (index, text) in enumerate(zip(self._blocks, inputs, strict=True)):
            part = parts[position]
            if isinstance(part, ToolCall) and text and not part.arguments:
                parts[position] = replace(part, arguments=text)  # still arriving, or malformed
            if index in self._open and not self._stopped and not isinstance(part, Text):
                choice.unfinished |= {part.key}
        if not self._stopped:
            reply.outcome = "truncated"
        return reply


def _without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _event(kind: str, **fields: Any) -> bytes:
    return sse.frame({"type": kind} | fields, kind)


def to_events(body: Json, error: Json | None) -> Iterator[bytes]:
    ending = {name: body[name] for name in _ENDING if name in body}
    start: Json = body | dict.fromkeys(ending) | {"content": [], "usage": body["usage"] | {"output_tokens": 0}}
    yield _event("message_start", message=start)
    for index, block in enumerate(body["content"]):
        opening, deltas = _split(block)
        yield _event("content_block_start", index=index, content_block=opening)
        if index == 0:
            yield _event("ping")
        yield from (_event("content_block_delta", index=index, delta=delta) for delta in deltas)
        if body["stop_reason"] or index + 1 < len(body["content"]):
            yield _event("content_block_stop", index=index)
    if error:
        yield sse.frame(error, "error")
    elif body["stop_reason"]:
        yield _event("message_delta", delta=ending, usage=body["usage"])
        yield _event("message_stop")


def _split(block: Json) -> tuple[Json, list[Json]]:
    """A block as it opens, and the deltas that fill it."""

    def deltas(kind: str, text: str) -> list[Json]:
        return [{"type": kind, _GROWING[kind]: piece} for piece in sse.pieces(text)]

    match block:
        case {"type": "text", "text": str(text), "citations": [_, *_] as citations}:
            cited = [{"type": "citations_delta", "citation": citation} for citation in citations]
            return block | {"text": "", "citations": []}, [*cited, *deltas("text_delta", text)]
        case {"type": "text", "text": str(text)}:
            return block | {"text": ""}, deltas("text_delta", text)
        case {"type": "thinking", "thinking": str(text), "signature": signature}:
            signed = {"type": "signature_delta", "signature": signature}
            return block | {"thinking": "", "signature": ""}, [*deltas("thinking_delta", text), signed]
        case {"type": "tool_use" | "server_tool_use", "input": arguments}:
            return block | {"input": {}}, deltas("input_json_delta", encode(arguments).decode())
    return block, []
