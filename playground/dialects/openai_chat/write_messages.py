"""Neutral messages to Chat Completions ones."""

from typing import Any

from playground.dialects.openai_chat.spelling import CACHE_LIFETIMES, DIALECT
from playground.dialects.shared import parts as shared
from playground.dialects.shared.caching import BREAKPOINT, drop_mark, write_mark
from playground.dialects.shared.ledger import Ledger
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


def write_messages(messages: list[Message], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    attachments: list[Part] = []
    for message in messages:
        parts = message.parts
        if not attachments and ledger.place_plain(message, message.role, written):
            continue
        if (
            not attachments
            and not message.extra
            and len(parts) == 1
            and _write_alone(message, written, attachments, ledger)
        ):
            continue
        if parts and message.role != "assistant" and (len(parts) > 1 or type(parts[0]) is not Text):
            parts = _write_results(message, written, attachments, ledger)
            if not parts:
                continue
        if attachments:
            _flush(attachments, written, ledger)
        wire = write_message(message, parts, f"/messages/{len(written)}", ledger)
        if wire["content"] is not None or len(wire) > 2 or ledger.faithful:
            written.append(wire)
        else:
            ledger.leave_out(message)
    _flush(attachments, written, ledger)
    return written


def _write_alone(message: Message, written: list[Any], attachments: list[Part], ledger: Ledger) -> bool:
    """A message that is one call or one result needs no sorting of its parts."""
    only, at = message.parts[0], f"/messages/{len(written)}"
    if type(only) is ToolResult and message.role != "assistant":
        written.append(_tool_message(only, attachments, at, ledger))
    elif type(only) is ToolCall and message.role == "assistant":
        ledger.places[message.key] = at
        written.append(wire := {"role": "assistant", "content": None})
        _call(only, wire, at, ledger)
    else:
        return False
    return True


def _write_results(message: Message, written: list[Any], attachments: list[Part], ledger: Ledger) -> list[Part]:
    """Each tool result is a message of its own. Returns the other parts."""
    others: list[Part] = []
    for part in message.parts:
        if type(part) is ToolResult:
            written.append(_tool_message(part, attachments, f"/messages/{len(written)}", ledger))
        elif message.role == "tool" and isinstance(part, Opaque):
            ledger.opaque(part, "item", written, "/messages")
        else:
            others.append(part)
    if message.extra and not others:
        ledger.discard(message.extra, message.key)
    return others


def _flush(attachments: list[Part], written: list[Any], ledger: Ledger) -> None:
    """What tool results could not hold follows them, once the last of them is written."""
    if content := _content(attachments, f"/messages/{len(written)}/content", ledger):
        written.append({"role": "user", "content": content})
    attachments.clear()


def _tool_message(result: ToolResult, attachments: list[Part], at: str, ledger: Ledger) -> Json:
    parts = result.content
    for part in result.content:
        if type(part) is not Text and not ledger.faithful and isinstance(part, Image | Document | Audio):
            parts = [other for other in parts if other is not part]
            attachments.append(part)
            ledger.changed(part.key, "A tool message holds only text, so this follows it in a user message.")
    if result.is_error or result.cache:
        parts = shared.result_parts(result, parts, ledger)
    content = _content(parts, f"{at}/content", ledger) or ""
    if ledger.faithful and not result.call_id and result.extra and "/name" in result.extra.fields:
        return ledger.place(result, {"role": "function", "content": content}, at)
    return ledger.place(result, {"role": "tool", "tool_call_id": result.call_id, "content": content}, at)


def write_message(message: Message, parts: list[Part], at: str, ledger: Ledger) -> Json:
    role = "user" if message.role == "tool" else message.role
    wire: Json = {"role": role, "content": None}
    if role == "assistant":
        parts = [part for part in parts if not _write_as_field(part, wire, at, ledger)]
    if role != "user" and not ledger.faithful and (len(parts) > 1 or (parts and type(parts[0]) is not Text)):
        parts = shared.without_media(parts, ledger)
    if parts:
        wire["content"] = _content(parts, f"{at}/content", ledger)
    return ledger.place(message, wire, at)


def _write_as_field(part: Part, wire: Json, at: str, ledger: Ledger) -> bool:
    """Much of an assistant's turn stands beside its content, not in it."""
    if type(part) is Text:
        if part.citations and (annotations := shared.citations(part, ledger)):
            wire["annotations"] = annotations
        if part.refusal and not part.key.startswith(f"{at}/content/"):
            wire["refusal"] = wire.get("refusal", "") + part.text
            ledger.place(part, {}, f"{at}/refusal")
            return True
        if "tool_calls" in wire:
            ledger.changed(part.key, "Text stands before all tool calls in a Chat Completions message.")
        return False
    if type(part) is ToolCall:
        _call(part, wire, at, ledger)
    elif isinstance(part, Thinking) and part.dialect == DIALECT:
        wire |= part.wire
    elif isinstance(part, Audio) and part.id:
        wire["audio"] = {"id": part.id}
        ledger.places[part.key] = f"{at}/audio"
    else:
        return False
    return True


def _call(call: ToolCall, message: Json, at: str, ledger: Ledger) -> None:
    if call.cache:
        drop_mark(call, ledger)
    kind, field = ("custom", "input") if call.freeform else ("function", "arguments")
    inner = {"name": call.name, field: call.arguments_text}
    if ledger.faithful and call.key.endswith("/function_call"):
        message["function_call"] = inner
    else:
        calls = message.setdefault("tool_calls", [])
        calls.append(ledger.place(call, {"id": call.id, "type": kind, kind: inner}, f"{at}/tool_calls/{len(calls)}"))


def _content(parts: list[Part], at: str, ledger: Ledger) -> str | list[Any] | None:
    if (
        len(parts) == 1
        and type(only := parts[0]) is Text
        and not (only.extra or only.cache or only.refusal or only.logprobs)
    ):
        ledger.places[only.key] = at
        return only.text
    written: list[Any] = []
    for part in parts:
        if isinstance(part, Opaque):
            ledger.opaque(part, "block", written, at)
        elif wire := _part(part, ledger):
            write_mark(part, wire, BREAKPOINT, CACHE_LIFETIMES, ledger)
            written.append(ledger.place(part, wire, f"{at}/{len(written)}"))
    return written or None


def _part(part: Part, ledger: Ledger) -> Json | None:
    match part:
        case Text(text=text):
            shared.drop_logprobs(part, ledger)
            return {"type": "refusal", "refusal": text} if part.refusal else {"type": "text", "text": text}
        case Image() | Document() if not shared.is_reachable(part, "openai", ledger):
            pass
        case Image(source=Blob() | str() as source):
            return {"type": "image_url", "image_url": present(url=media.to_url(source), detail=part.detail)}
        case Image():
            ledger.dropped(part.key, "Chat Completions takes no image by file id. Attach the image itself.")
        case Document():
            return _document(part, ledger)
        case Audio(source=Blob(media_type=media_type, data=data)):
            return {"type": "input_audio", "input_audio": {"data": data, "format": media.audio_format(media_type)}}
        case _:
            ledger.dropped(part.key, f"Chat Completions has no place for this {part.kind} here.")
    return None


def _document(document: Document, ledger: Ledger) -> Json | None:
    source = document.source
    if isinstance(source, Uploaded):
        return {"type": "file", "file": present(file_id=source.id, filename=document.title)}
    is_pdf = isinstance(source, Blob) and source.media_type == "application/pdf"
    if is_pdf or ledger.faithful:
        name = shared.file_name(document, "document.pdf", ledger)
        return {"type": "file", "file": name | {"file_data": media.to_url(source)}}
    if isinstance(source, Blob) and source.media_type == "text/plain":
        return {"type": "text", "text": shared.as_text(document, source.data, ledger)}
    ledger.dropped(document.key, reason := "Chat Completions takes a document only as an attached PDF or as text.")
    if ledger.target.facts:
        ledger.shortfall(reason)
    return None
