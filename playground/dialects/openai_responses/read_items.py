"""Responses items to neutral messages. The items of one assistant turn become the parts of one message."""

from typing import Any

from playground.dialects.openai_responses.field_map import DIALECT
from playground.dialects.shared.caching import BREAKPOINT, take_mark
from playground.dialects.shared.reading import expected, read_span, string, take, take_objects, unread
from playground.model import media
from playground.model.conversation import (
    Audio,
    Blob,
    Citation,
    Document,
    Image,
    Message,
    Node,
    Opaque,
    Part,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    Uploaded,
)
from playground.model.jsontext import Json

_ROLES = ("user", "system", "developer")


def read_items(items: list[Any], at: str, model: str | None) -> list[Message]:
    messages: list[Message] = []
    for index, item in enumerate(items):
        key = f"{at}/{index}"
        if not isinstance(item, dict):
            raise expected("an item object", key)
        is_open = bool(messages) and messages[-1].role == "assistant"
        if message := _input_message(item, key):
            messages.append(message)
        elif is_open:
            messages[-1].parts += read_output(item, key, model)
        else:
            parts = read_output(item, key, model)
            messages.append(Message("tool" if type(parts[0]) is Opaque else "assistant", parts, key=key))
    return messages


def _input_message(item: Json, at: str) -> Message | None:
    rest = item.copy()
    kind = rest.pop("type", "message")
    if kind == "message" and rest.get("role") in _ROLES and "content" in rest:
        role = rest.pop("role")
        content = _content(rest.pop("content"), f"{at}/content")
        return Message(role, content, key=at, extra=unread(DIALECT, rest))
    is_result = kind in ("function_call_output", "custom_tool_call_output") and "output" in rest
    call_id = take(rest, "call_id", str) if is_result else None
    if call_id is not None:
        content = _content(rest.pop("output"), f"{at}/output")
        return Message("tool", [ToolResult(call_id, content, key=at, extra=unread(DIALECT, rest))], key=at)
    return None


def _content(content: Any, at: str) -> list[Part]:
    if isinstance(content, str):
        return [Text(content, key=at)]
    if isinstance(content, list):
        return [_input_part(part, f"{at}/{index}") for index, part in enumerate(content)]
    raise expected("text or an array of parts", at)


def _input_part(raw: Any, at: str) -> Part:
    part: Part
    match raw:
        case {"type": "input_text", "text": str(text), **rest}:
            part = Text(text, key=at)
        case {"type": "input_image", "image_url": str(url), **rest}:
            part = Image(media.from_url(url), take(rest, "detail", str), key=at)
        case {"type": "input_image", "file_id": str(file_id), **rest}:
            part = Image(Uploaded("openai", file_id), take(rest, "detail", str), key=at)
        case {"type": "input_file", "file_id": str(file_id), **rest}:
            part = Document(Uploaded("openai", file_id), take(rest, "filename", str), key=at)
        case {"type": "input_file", "file_url": str(url), **rest}:
            part = Document(url, take(rest, "filename", str), key=at)
        case {"type": "input_file", "file_data": str(url), **rest}:
            source = media.from_url(url)
            if not isinstance(source, Blob):
                return Opaque(DIALECT, raw, key=at)
            part = Document(source, take(rest, "filename", str), key=at)
        case {"type": "input_audio", "audio_url": str(url), **rest}:
            source = media.from_url(url)
            if not isinstance(source, Blob):
                return Opaque(DIALECT, raw, key=at)
            part = Audio(source, key=at)
        case _:
            return Opaque(DIALECT, raw, key=at)
    part.cache = take_mark(rest, BREAKPOINT)
    part.extra = unread(DIALECT, rest)
    return part


def read_output(item: Json, at: str, model: str | None) -> list[Part]:
    """The parts of one item that a model wrote. There is always at least one."""
    match item:
        case {"type": "function_call", "call_id": str(call_id), "name": str(name), "arguments": str(text), **rest}:
            return [ToolCall(call_id, name, text, key=at, extra=unread(DIALECT, rest))]
        case {"role": "assistant", "content": content, **rest} if rest.pop("type", "message") == "message":
            if texts := _texts(content, f"{at}/content"):
                texts[0].item = Node(key=at, extra=unread(DIALECT, rest))
                return [*texts]
        case {"type": "custom_tool_call", "call_id": str(call_id), "name": str(name), "input": str(text), **rest}:
            return [ToolCall(call_id, name, text, freeform=True, key=at, extra=unread(DIALECT, rest))]
        case {"type": "reasoning"}:
            return [Thinking(_thoughts(item), DIALECT, item, model, key=at)]
    return [Opaque(DIALECT, item, key=at)]


def _thoughts(item: Json) -> str:
    pieces = [piece for name in ("summary", "content") if isinstance(item.get(name), list) for piece in item[name]]
    return "\n\n".join(str(piece.get("text", "")) for piece in pieces if isinstance(piece, dict))


def _texts(content: Any, at: str) -> list[Text]:
    """Read an output message's texts. Unless every part is understood none is read, and the item stays whole."""
    if isinstance(content, str):
        return [Text(content, key=at)]
    if not isinstance(content, list):
        return []
    texts = []
    for index, raw in enumerate(content):
        key = f"{at}/{index}"
        match raw:
            case {"type": "output_text", "text": str(said), **rest}:
                logprobs = take(rest, "logprobs", list) if rest.get("logprobs") else None
                text = Text(said, False, _citations(rest, key), logprobs, key=key)
            case {"type": "refusal", "refusal": str(said), **rest}:
                text = Text(said, refusal=True, key=key)
            case _:
                return []
        text.extra = unread(DIALECT, rest)
        texts.append(text)
    return texts


def _citations(rest: dict[Any, Any], at: str) -> list[Citation] | None:
    given = take_objects(rest, "annotations")
    return [_citation(raw, f"{at}/annotations/{index}") for index, raw in enumerate(given)] or None


def _citation(raw: Json, at: str) -> Citation:
    title = string(raw.get("title")) or string(raw.get("filename"))
    return Citation(DIALECT, raw, at, title, string(raw.get("url")), span=read_span(raw))
