"""Neutral messages to Chat Completions ones."""

from typing import Any

from playground.dialects.openai_chat.field_map import CACHE_LIFETIMES, DIALECT
from playground.dialects.shared import parts as shared
from playground.dialects.shared.caching import BREAKPOINT, drop_mark, write_mark
from playground.dialects.shared.write_context import WriteContext
from playground.model import media
from playground.model.conversation import (
    Audio,
    Blob,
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
from playground.model.jsontext import Json, present


def write_messages(messages: list[Message], context: WriteContext) -> list[Any]:
    written: list[Any] = []
    attachments: list[Part] = []
    for message in messages:
        parts = message.parts
        if parts and message.role != "assistant":
            parts = _write_results(message, written, attachments, context)
            if not parts:
                continue
        if attachments:
            _flush(attachments, written, context)
        raw = write_message(message, parts, f"/messages/{len(written)}", context)
        if raw["content"] is not None or len(raw) > 2 or context.round_trip:
            written.append(raw)
        else:
            context.leave_out(message)
    _flush(attachments, written, context)
    return written


def _write_results(message: Message, written: list[Any], attachments: list[Part], context: WriteContext) -> list[Part]:
    """Write each tool result as a message of its own, and return the other parts."""
    others: list[Part] = []
    for part in message.parts:
        if type(part) is ToolResult:
            written.append(_tool_message(part, attachments, f"/messages/{len(written)}", context))
        elif message.role == "tool" and isinstance(part, Opaque):
            context.opaque(part, "item", written, "/messages")
        else:
            others.append(part)
    if message.extra and not others:
        context.discard(message.extra, message.key)
    return others


def _flush(attachments: list[Part], written: list[Any], context: WriteContext) -> None:
    """Write the media that tool results could not hold, as a user message after the last result."""
    if content := _content(attachments, f"/messages/{len(written)}/content", context):
        written.append({"role": "user", "content": content})
    attachments.clear()


def _tool_message(result: ToolResult, attachments: list[Part], at: str, context: WriteContext) -> Json:
    parts = result.content
    for part in result.content:
        if type(part) in shared.MEDIA and not context.round_trip:
            parts = [other for other in parts if other is not part]
            attachments.append(part)
            context.changed(part.key, "A tool message holds only text, so this follows it in a user message.")
    if result.is_error or result.cache:
        parts = shared.result_parts(result, parts, context)
    content = _content(parts, f"{at}/content", context) or ""
    if context.round_trip and not result.call_id and result.extra and "/name" in result.extra.fields:
        return context.place(result, {"role": "function", "content": content}, at)
    return context.place(result, {"role": "tool", "tool_call_id": result.call_id, "content": content}, at)


def write_message(message: Message, parts: list[Part], at: str, context: WriteContext) -> Json:
    role = "user" if message.role == "tool" else message.role
    raw: Json = {"role": role, "content": None}
    context.places[message.key] = at  # first, so that a part which shares the key gives the closer place
    if role == "assistant":
        content = []
        for part in parts:
            if not _write_as_field(part, raw, at, context):
                content.append(part)
        parts = content
    if role != "user" and not context.round_trip:
        parts = shared.without_media(parts, context)
    if parts:
        raw["content"] = _content(parts, f"{at}/content", context)
    if message.extra:
        context.restore(message.extra, raw, message.key)
    return raw


def _write_as_field(part: Part, raw: Json, at: str, context: WriteContext) -> bool:
    """Write a part that stands beside an assistant's content, such as a call. False for any other."""
    if type(part) is Text:
        if part.citations:
            raw |= present(annotations=shared.citations(part, context) or None)
        if part.refusal and not part.key.startswith(f"{at}/content/"):
            raw["refusal"] = raw.get("refusal", "") + part.text
            context.place(part, {}, f"{at}/refusal")
            return True
        if "tool_calls" in raw:
            context.changed(part.key, "Text stands before all tool calls in a Chat Completions message.")
        return False
    if type(part) is ToolCall:
        _call(part, raw, at, context)
    elif isinstance(part, Thinking) and part.dialect == DIALECT:
        raw |= part.wire
    elif isinstance(part, Audio) and part.id:
        raw["audio"] = {"id": part.id}
        context.places[part.key] = f"{at}/audio"
    else:
        return False
    return True


def _call(call: ToolCall, message: Json, at: str, context: WriteContext) -> None:
    if call.cache:
        drop_mark(call, context)
    kind, field = ("custom", "input") if call.freeform else ("function", "arguments")
    inner = {"name": call.name, field: call.arguments_text}
    if context.round_trip and call.key.endswith("/function_call"):
        message["function_call"] = inner
    else:
        calls = message.setdefault("tool_calls", [])
        calls.append(context.place(call, {"id": call.id, "type": kind, kind: inner}, f"{at}/tool_calls/{len(calls)}"))


def _content(parts: list[Part], at: str, context: WriteContext) -> str | list[Any] | None:
    """Write content as a string if that can hold it, or else as parts. None if nothing is left of it."""
    only = parts[0] if len(parts) == 1 else None
    if type(only) is Text and not (only.extra or only.cache or only.refusal or only.logprobs):
        context.places[only.key] = at
        return only.text
    written: list[Any] = []
    for part in parts:
        if isinstance(part, Opaque):
            context.opaque(part, "block", written, at)
        elif raw := _part(part, context):
            write_mark(part, raw, BREAKPOINT, CACHE_LIFETIMES, context)
            written.append(context.place(part, raw, f"{at}/{len(written)}"))
    return written or None


def _part(part: Part, context: WriteContext) -> Json | None:
    match part:
        case Text(text=text):
            shared.drop_logprobs(part, context)
            return {"type": "refusal", "refusal": text} if part.refusal else {"type": "text", "text": text}
        case Image() | Document() if not shared.is_reachable(part, "openai", context):
            pass
        case Image(source=Blob() | str() as source):
            return {"type": "image_url", "image_url": present(url=media.to_url(source), detail=part.detail)}
        case Image():
            context.dropped(part.key, "Chat Completions takes no image by file id. Attach the image itself.")
        case Document():
            return _document(part, context)
        case Audio(source=Blob(media_type=media_type, data=data)):
            return {"type": "input_audio", "input_audio": {"data": data, "format": media.audio_format(media_type)}}
        case _:
            context.dropped(part.key, f"Chat Completions has no place for this {part.kind} here.")
    return None


def _document(document: Document, context: WriteContext) -> Json | None:
    source = document.source
    if isinstance(source, Uploaded):
        return {"type": "file", "file": present(file_id=source.id, filename=document.title)}
    is_pdf = isinstance(source, Blob) and source.media_type == "application/pdf"
    if is_pdf or context.round_trip:
        name = shared.file_name(document, "document.pdf", context)
        return {"type": "file", "file": name | {"file_data": media.to_url(source)}}
    if isinstance(source, Blob) and source.media_type == "text/plain":
        return {"type": "text", "text": shared.as_text(document, source.data, context)}
    reason = "Chat Completions takes a document only as an attached PDF or as text."
    context.dropped(document.key, reason)
    if context.target.facts:
        context.needs_other_api(reason)
    return None
