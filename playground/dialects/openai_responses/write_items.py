"""Neutral messages to Responses items."""

from typing import Any

from playground.dialects.openai_responses.field_map import CACHE_LIFETIMES, DIALECT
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


def bare_text(parts: list[Part]) -> Text | None:
    """The one text of content that a plain string can stand for."""
    only = parts[0] if len(parts) == 1 else None
    if type(only) is Text and not (only.extra or only.cache):
        return only
    return None


def write_items(messages: list[Message], context: WriteContext) -> list[Any]:
    items: list[Any] = []
    freeform_calls: set[str] = set()
    for message in messages:
        start = len(items)
        if message.role == "assistant":
            write_output(message.parts, items, "/input", context)
            context.discard(message.extra, message.key)
            freeform_calls.update(part.id for part in message.parts if type(part) is ToolCall and part.freeform)
        else:
            _input_message(message, items, freeform_calls, context)
        if len(items) > start:
            context.places.setdefault(message.key, f"/input/{start}")
        elif message.role != "tool":
            context.leave_out(message)
    return items


def _input_message(message: Message, items: list[Any], freeform_calls: set[str], context: WriteContext) -> None:
    others: list[Part] = []
    for part in message.parts:
        at = f"/input/{len(items)}"
        if type(part) is ToolResult:
            kind = "custom_tool_call_output" if part.call_id in freeform_calls else "function_call_output"
            output = _content(shared.result_parts(part, part.content, context), f"{at}/output", context) or ""
            items.append(context.place(part, {"type": kind, "call_id": part.call_id, "output": output}, at))
        elif message.role == "tool" and isinstance(part, Opaque):
            context.opaque(part, "message", items, "/input")
        else:
            others.append(part)
    role = "user" if message.role == "tool" else message.role
    at = f"/input/{len(items)}"
    if role != "user" and not context.round_trip:
        others = shared.without_media(others, context)
    content = _content(others, f"{at}/content", context)
    if content != [] or (context.round_trip and not message.parts):
        items.append(context.place(message, {"role": role, "content": content}, at))
    else:
        context.discard(message.extra, message.key)


def _content(parts: list[Part], at: str, context: WriteContext) -> str | list[Any]:
    text = bare_text(parts)
    if text and not text.citations:
        context.places[text.key] = at
        return text.text
    written: list[Any] = []
    for part in parts:
        if isinstance(part, Opaque):
            context.opaque(part, "block", written, at)
        elif raw := _input_part(part, context):
            write_mark(part, raw, BREAKPOINT, CACHE_LIFETIMES, context)
            written.append(context.place(part, raw, f"{at}/{len(written)}"))
    return written


def _input_part(part: Part, context: WriteContext) -> Json | None:
    match part:
        case Text():
            shared.citations(part, context)
            return {"type": "input_text", "text": part.text}
        case Image() | Document() if not shared.is_reachable(part, "openai", context):
            pass
        case Image(source=source, detail=detail):
            if detail is None and not context.round_trip:
                detail = "auto"
                context.added(part.key, "Responses wants an image's `detail` stated.", "detail")
            where = {"file_id": source.id} if isinstance(source, Uploaded) else {"image_url": media.to_url(source)}
            return present(type="input_image", **where, detail=detail)
        case Document(source=Blob() as source):
            shared.note_encoding(part, "base64", context)
            default = "document.txt" if source.media_type == "text/plain" else "document.pdf"
            name = shared.file_name(part, default, context)
            return {"type": "input_file", **name, "file_data": media.to_url(source)}
        case Document(source=source):
            where = {"file_id": source.id} if isinstance(source, Uploaded) else {"file_url": media.to_url(source)}
            if part.title is not None and not context.round_trip:
                context.dropped(part.key, "Responses takes a name only for a file that is attached.", "title")
                return {"type": "input_file", **where}
            return present(type="input_file", **where, filename=part.title)
        case Audio(source=Blob() as source):
            return {"type": "input_audio", "audio_url": media.to_url(source)}
        case _:
            context.dropped(part.key, f"Responses has no place for this {part.kind} here.")
    return None


def write_output(parts: list[Part], items: list[Any], at: str, context: WriteContext) -> None:
    """Write an assistant's turn as a row of items. Texts that stand together share one."""
    content: list[Json] | None = None
    for part in parts:
        here = f"{at}/{len(items)}"
        drop_mark(part, context)
        if isinstance(part, Audio) and part.transcript:
            context.changed(part.key, "Responses has no spoken replies, so the transcript stands for this one.")
            part = Text(part.transcript, key=part.key)
        if isinstance(part, Text):
            if content is None or part.item:
                content = []
                item = {"type": "message", "role": "assistant", "content": content}
                items.append(context.place(part.item, item, here) if part.item else item)
            content.append(
                context.place(part, _output_text(part, context), f"{at}/{len(items) - 1}/content/{len(content)}")
            )
            continue
        before = len(items)
        if isinstance(part, ToolCall):
            kind, field = ("custom_tool_call", "input") if part.freeform else ("function_call", "arguments")
            call = {"type": kind, "call_id": part.id, "name": part.name, field: part.arguments_text}
            items.append(context.place(part, call, here))
        elif isinstance(part, Opaque):
            context.opaque(part, "block", items, at)
        elif isinstance(part, Thinking) and part.dialect == DIALECT:
            items.append(context.place(part, dict(part.wire), here))
        else:
            context.dropped(part.key, f"Responses has no place for this {part.kind} in an assistant's turn.")
        if len(items) > before:
            content = None


def _output_text(text: Text, context: WriteContext) -> Json:
    if text.refusal:
        return {"type": "refusal", "refusal": text.text}
    annotations = shared.citations(text, context, lambda fields: {"type": "url_citation"} | fields)
    return present(type="output_text", text=text.text, annotations=annotations or None, logprobs=text.logprobs)
