"""Chat Completions messages to neutral ones."""

from typing import Any

from playground.dialects.openai_chat.field_map import DIALECT, REASONING_FIELDS
from playground.dialects.shared.caching import BREAKPOINT, CONTROL, take_mark
from playground.dialects.shared.reading import expected, read_span, string, take, unread
from playground.model import media
from playground.model.conversation import (
    Audio,
    Blob,
    Citation,
    Document,
    Image,
    Message,
    Opaque,
    Part,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    Uploaded,
)
from playground.model.jsontext import Json

_ROLES = ("user", "assistant", "system", "developer")


def read_message(message: Any, at: str, model: str | None) -> Message:
    if not isinstance(message, dict):
        raise expected("a message object", at)
    rest = message.copy()
    role = rest.pop("role", None)
    content = rest.pop("content", None)
    parts = _content(content, at)
    if role in _ROLES:
        if role == "assistant":
            parts = _assistant_parts(parts, rest, at, model)
        return Message(role, parts, key=at, extra=unread(DIALECT, rest))
    call_id = None
    if role == "tool":
        call_id = take(rest, "tool_call_id", str)
    elif role == "function":
        call_id = ""  # this deprecated role has no ids: its results pair with their calls by order
    if call_id is None:
        return Message("tool", [Opaque(DIALECT, message, key=at)], key=at)
    return Message("tool", [ToolResult(call_id, parts, key=at, extra=unread(DIALECT, rest))], key=at)


def _content(content: Any, at: str) -> list[Part]:
    if isinstance(content, str):
        return [Text(content, key=f"{at}/content")]
    if content is None:
        return []
    if isinstance(content, list):
        return [_part(part, f"{at}/content/{index}") for index, part in enumerate(content)]
    raise expected("text or an array of parts", f"{at}/content")


def _part(raw: Any, at: str) -> Part:
    part: Part
    name = ""
    inner: dict[Any, Any] = {}
    match raw:
        case {"type": "text", "text": str(text), **rest}:
            part = Text(text, key=at)
        case {"type": "refusal", "refusal": str(text), **rest}:
            part = Text(text, refusal=True, key=at)
        case {"type": "image_url" as name, "image_url": {"url": str(url), **inner}, **rest}:
            part = Image(media.from_url(url), take(inner, "detail", str), key=at)
        case {"type": "file" as name, "file": {"file_id": str(file_id), **inner}, **rest}:
            part = Document(Uploaded("openai", file_id), take(inner, "filename", str), key=at)
        case {"type": "file" as name, "file": {"file_data": str(url), **inner}, **rest}:
            part = Document(media.from_url(url), take(inner, "filename", str), key=at)
        case {"type": "input_audio" as name, "input_audio": {"data": str(data), "format": str(form), **inner}, **rest}:
            part = Audio(Blob(media.audio_type(form), data), key=at)
        case _:
            return Opaque(DIALECT, raw, key=at)
    part.cache = take_mark(rest, BREAKPOINT, CONTROL)
    part.extra = unread(DIALECT, rest, name, inner)
    return part


def _assistant_parts(parts: list[Part], rest: Json, at: str, model: str | None) -> list[Part]:
    """Return the content with what stands beside it, which is taken out of `rest`."""
    calls = _calls(rest.get("tool_calls"), f"{at}/tool_calls")
    if calls:
        del rest["tool_calls"]
    if rest:
        _take_citations(parts, rest, at)
        parts = _take_thinking(rest, at, model) + parts + _take_refusal(rest, at) + _take_audio(rest, at)
        calls += _take_function_call(rest, at)
    return parts + calls


def _take_thinking(rest: Json, at: str, model: str | None) -> list[Part]:
    thinking: list[Part] = []
    for name in REASONING_FIELDS:
        if rest.get(name):
            value = rest.pop(name)
            thinking.append(Thinking(string(value) or "", DIALECT, {name: value}, model, key=f"{at}/{name}"))
    return thinking


def _take_citations(parts: list[Part], rest: Json, at: str) -> None:
    citations = _citations(rest.get("annotations"), at)
    if citations and len(parts) == 1 and isinstance(parts[0], Text):
        parts[0].citations = citations
        del rest["annotations"]


def _take_refusal(rest: Json, at: str) -> list[Part]:
    if not string(rest.get("refusal")):
        return []
    return [Text(rest.pop("refusal"), refusal=True, key=f"{at}/refusal")]


def _take_audio(rest: Json, at: str) -> list[Part]:
    match rest:
        case {"audio": {"id": str(audio_id), **inner}} if audio_id:
            del rest["audio"]
            data = take(inner, "data", str)
            transcript = take(inner, "transcript", str)
            source = Blob(media.sniff_audio(data) or "audio/pcm16", data) if data else None
            return [Audio(source, transcript, audio_id, key=f"{at}/audio", extra=unread(DIALECT, inner))]
    return []


def _take_function_call(rest: Json, at: str) -> list[Part]:
    match rest:
        case {"function_call": {"name": str(name), "arguments": str(text), **inner}} if name and not inner:
            del rest["function_call"]
            return [ToolCall("", name, text, key=f"{at}/function_call")]
    return []


def _citations(annotations: Any, at: str) -> list[Citation] | None:
    if not isinstance(annotations, list):
        return None
    found = []
    for index, annotation in enumerate(annotations):
        match annotation:
            case {"url_citation": dict(cited)}:
                title = string(cited.get("title"))
                url = string(cited.get("url"))
                key = f"{at}/annotations/{index}"
                found.append(Citation(DIALECT, annotation, key, title, url, span=read_span(cited)))
            case _:
                return None
    return found


def _calls(calls: Any, at: str) -> list[Part]:
    """Read the tool calls. Unless every one is understood none is read, and the list stays whole as an extra."""
    if not isinstance(calls, list):
        return []
    parts: list[Part] = []
    for index, call in enumerate(calls):
        if not isinstance(call, dict):
            return []
        rest = call.copy()
        call_id = rest.pop("id", None)
        kind = rest.pop("type", "function")
        if kind not in ("function", "custom") or type(rest.get(kind)) is not dict:
            return []
        inner = rest.pop(kind).copy()
        name = inner.pop("name", None)
        text = inner.pop("arguments" if kind == "function" else "input", None)
        if not (type(call_id) is str and type(name) is str and type(text) is str):
            return []
        extra = unread(DIALECT, rest, kind, inner)
        parts.append(ToolCall(call_id, name, text, kind == "custom", key=f"{at}/{index}", extra=extra))
    return parts
