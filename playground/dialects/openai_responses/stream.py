"""Responses events: accumulating them into a whole body, and making them from one."""

from collections.abc import Iterator
from typing import Any

from playground.dialects.openai_responses.replies import read_reply
from playground.dialects.shared import sse
from playground.dialects.shared.accumulate import assembled, grow
from playground.model.jsontext import Json
from playground.model.reply import Reply

_ENDINGS = ("response.completed", "response.incomplete", "response.failed")
_IN_PARTS = {
    # event: the item's list of parts, the part's type, and its field that grows
    "response.output_text.delta": ("content", "output_text", "text"),
    "response.refusal.delta": ("content", "refusal", "refusal"),
    "response.reasoning_text.delta": ("content", "reasoning_text", "text"),
    "response.reasoning_summary_text.delta": ("summary", "summary_text", "text"),
}
_IN_ITEMS = {
    "response.function_call_arguments.delta": "arguments",
    "response.mcp_call_arguments.delta": "arguments",
    "response.custom_tool_call_input.delta": "input",
    "response.code_interpreter_call_code.delta": "code",
}
_STREAMED = dict.fromkeys([*(among for among, _, _ in _IN_PARTS.values()), *_IN_ITEMS.values()])
_BLANK: dict[str, Json] = {"message": {"content": []}, "reasoning": {"summary": []}, "function_call": {"arguments": ""}}


class EventAccumulator:
    """Builds a response from the events of a Responses stream."""

    def __init__(self) -> None:
        self.has_output = False
        self._response: Json = {}
        self._items: dict[int, Json] = {}
        self._ended = False

    def add(self, event: Json) -> None:
        kind = event["type"]
        if place := _IN_PARTS.get(kind):
            self.has_output = True
            among, part_type, field = place
            part = self._part(event, among, part_type)
            grow(part, field, event["delta"])
            if tokens := event.get("logprobs"):
                part.setdefault("logprobs", []).extend(tokens)
        elif name := _IN_ITEMS.get(kind):
            self.has_output = True
            grow(self._items[self._index(event)], name, event["delta"])
        elif kind == "response.output_item.added":
            self._items[event.get("output_index", len(self._items))] = event["item"] | {"status": "in_progress"}
        elif kind == "response.output_item.done":
            index = self._index(event)
            self._items[index] = _completed(event["item"], self._items.get(index, {}))
        elif kind == "response.output_text.annotation.added":
            self._part(event, "content", "output_text").setdefault("annotations", []).append(event["annotation"])
        elif "response" in event:
            self._response = self._response | event["response"]
            self._ended = kind in _ENDINGS
            if self._ended and "status" not in event["response"]:
                self._response["status"] = kind.removeprefix("response.")

    def _index(self, event: Json) -> int:
        """Return the index of an event's item. llama.cpp gives none, so its items are found by their ids."""
        if "output_index" in event:
            return int(event["output_index"])
        item = event.get("item", {})
        wanted = {event.get("item_id"), item.get("id"), item.get("call_id")} - {None}
        found = (index for index, known in self._items.items() if wanted & {known.get("id"), known.get("call_id")})
        return next(found, max(self._items, default=0))

    def _part(self, event: Json, among: str, kind: str) -> Json:
        item = self._items[self._index(event)]
        parts: list[Json] = item.get(among) or []
        item[among] = parts
        index = event.get(f"{among}_index", 0)
        if index >= len(parts):
            parts.append({"type": kind, "refusal" if kind == "refusal" else "text": ""})
        return parts[min(index, len(parts) - 1)]

    def reply(self, *, saw_done: bool) -> Reply:
        # The last event repeats the whole output, except on some servers, where it is empty.
        output = self._response.get("output") if self._ended else None
        streamed = assembled(list(self._items.values()))
        if output and len(output) == len(streamed):
            output = list(map(_completed, output, streamed, strict=True))
        body = self._response | {"output": output or streamed}
        return read_reply(body if self._ended else body | {"status": "in_progress"})


def _completed(snapshot: Json, streamed: Json) -> Json:
    """Return an item's last form, with what was streamed in any field that the server has left empty."""
    if snapshot.get("type") != streamed.get("type"):
        return snapshot
    return snapshot | {name: streamed[name] for name in _STREAMED if streamed.get(name) and not snapshot.get(name)}


def to_events(body: Json, error: Json | None) -> Iterator[bytes]:
    for number, (kind, fields) in enumerate(_events(body, error)):
        yield sse.frame({"type": kind, "sequence_number": number} | fields, kind)


Event = tuple[str, Json]


def _events(body: Json, error: Json | None) -> Iterator[Event]:
    opening: Json = body | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield "response.created", {"response": opening}
    yield "response.in_progress", {"response": opening}
    for index, item in enumerate(body["output"]):
        yield from _item_events(item, index)
    if error:
        yield "response.failed", {"response": body | {"status": "failed"} | error}
    elif body["status"] != "in_progress":
        yield "response.incomplete" if body["status"] == "incomplete" else "response.completed", {"response": body}


def _item_events(item: Json, index: int) -> Iterator[Event]:
    kind = str(item.get("type"))
    at = {"item_id": item.get("id", ""), "output_index": index}
    opening = item | _BLANK[kind] | {"status": "in_progress"} if kind in _BLANK else item
    yield "response.output_item.added", {"output_index": index, "item": opening}
    match item:
        case {"type": "function_call", "arguments": str(arguments)}:
            yield from _string_events("function_call_arguments", "arguments", arguments, at)
        case {"type": "message", "content": [*parts]}:
            for number, part in enumerate(parts):
                yield from _part_events(part, "content_part", at | {"content_index": number})
        case {"type": "reasoning", "summary": [*parts]}:
            for number, part in enumerate(parts):
                yield from _part_events(part, "reasoning_summary_part", at | {"summary_index": number})
    yield "response.output_item.done", {"output_index": index, "item": item}


def _part_events(part: Any, event: str, at: Json) -> Iterator[Event]:
    """Yield the events that stream one part. A part that is not text comes only with its finished item."""
    if not isinstance(part, dict):
        return
    field = "refusal" if "refusal" in part else "text"
    if not isinstance(part.get(field), str):
        return
    name = "refusal" if field == "refusal" else "output_text"
    if "summary_index" in at:
        name = "reasoning_summary_text"
    empty: Json = {key: [] if isinstance(value, list) else value for key, value in part.items()}
    yield f"response.{event}.added", at | {"part": empty | {field: ""}}
    yield from _string_events(name, field, part[field], at | ({"logprobs": []} if name == "output_text" else {}))
    yield f"response.{event}.done", at | {"part": part}


def _string_events(name: str, field: str, text: Any, at: Json) -> Iterator[Event]:
    yield from ((f"response.{name}.delta", at | {"delta": piece}) for piece in sse.pieces(text))
    yield f"response.{name}.done", at | {field: text}
