"""A conversation to a Chat Completions request."""

from dataclasses import replace
from typing import Any

from playground.dialects.openai_chat.spelling import DIALECT, OLDER_SETTINGS, SETTINGS
from playground.dialects.shared.ledger import Ledger
from playground.model import media
from playground.model.conversation import (
    AnyTool,
    Blob,
    Conversation,
    Document,
    Image,
    Message,
    NamedTool,
    Opaque,
    Part,
    Settings,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
)
from playground.model.jsontext import Json


def write_request(conversation: Conversation, ledger: Ledger) -> Json:
    body: Json = {}
    ledger.set(body, "model", "/model", ledger.target.model or None)
    body["messages"] = _messages(conversation.messages, ledger)
    ledger.set(body, "tools", "/tools", _tools(conversation.tools, ledger) or None)
    _settings(conversation.settings, body, ledger)
    ledger.restore(conversation.extra, body)
    if body.get("stream") and "stream_options" not in body and not ledger.faithful:
        ledger.set(body, "include_usage", "/stream_options/include_usage", True)
        ledger.added("include_usage", "A stream has no token counts unless it asks for them.")
    return body


def _settings(settings: Settings, body: Json, ledger: Ledger) -> None:
    choice: Any = settings.tool_choice
    if isinstance(choice, NamedTool):
        choice = {"type": "function", "function": {"name": choice.name}}
    ledger.set(body, "tool_choice", "/tool_choice", choice)
    spelling = dict(SETTINGS)
    for name, older in OLDER_SETTINGS.items():
        if ledger.as_read.get(name) == older[0] if ledger.faithful else ledger.target.compatible:
            spelling[name] = older
    ledger.set_all(body, settings, spelling)
    ledger.set(body, "stop", "/stop", settings.stop)
    for name in ("thinking", "thinking_budget", "thinking_display"):
        if getattr(settings, name) is not None:
            ledger.dropped(name, f"Chat Completions has no `{name}`: only the effort steers reasoning.")


def _tools(tools: list[AnyTool], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        if isinstance(tool, Opaque):
            ledger.opaque(tool, "tool", written, "/tools")
            continue
        fields = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        function = {name: value for name, value in (fields | {"strict": tool.strict}).items() if value is not None}
        written.append(ledger.place(tool, {"type": "function", "function": function}, f"/tools/{len(written)}"))
        _drop_cache_mark(tool, ledger)
    return written


def _messages(messages: list[Message], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    attachments: list[Part] = []
    for message in messages:
        parts = message.parts
        if message.role in ("user", "tool"):
            parts = []
            for part in message.parts:
                if type(part) is ToolResult:
                    written.append(_tool_message(part, attachments, f"/messages/{len(written)}", ledger))
                elif message.role == "tool" and isinstance(part, Opaque):
                    ledger.opaque(part, "message", written, "/messages")
                else:
                    parts.append(part)
            if message.parts and not parts:
                ledger.discard(message.extra, message.key)
                continue
        _flush(attachments, written, ledger)
        wire = write_message(message, parts, f"/messages/{len(written)}", ledger)
        if wire["content"] is not None or len(wire) > 2 or ledger.faithful:
            written.append(wire)
        else:
            ledger.dropped(message.key, "A message with nothing in it is left out.")
    _flush(attachments, written, ledger)
    return written


def _flush(attachments: list[Part], written: list[Any], ledger: Ledger) -> None:
    """What tool results could not hold follows them, once the last of them is written."""
    if attachments:
        if content := _content(attachments, f"/messages/{len(written)}/content", ledger):
            written.append({"role": "user", "content": content})
        attachments.clear()


def _tool_message(result: ToolResult, attachments: list[Part], at: str, ledger: Ledger) -> Json:
    parts: list[Part] = []
    for part in result.content:
        if isinstance(part, Image | Document) and not ledger.faithful:
            attachments.append(part)
            ledger.changed(part.key, "A tool message holds only text, so this follows it in a user message.")
        else:
            parts.append(part)
    if result.is_error:
        if parts and isinstance(parts[0], Text):
            parts[0] = replace(parts[0], text=f"Error: {parts[0].text}")
        else:
            parts.insert(0, Text("Error"))
        ledger.changed(result.key, "A tool message has no error flag, so its text starts with `Error`.", "is_error")
    if result.cache and parts and isinstance(parts[-1], Text):
        parts[-1] = replace(parts[-1], cache=result.cache)
    else:
        _drop_cache_mark(result, ledger)
    content = _content(parts, f"{at}/content", ledger) or ""
    return ledger.place(result, {"role": "tool", "tool_call_id": result.call_id, "content": content}, at)


def write_message(message: Message, parts: list[Part], at: str, ledger: Ledger) -> Json:
    role = "user" if message.role == "tool" else message.role
    wire: Json = {"role": role, "content": None}
    spoken: list[Part] = []
    for part in parts:
        if type(part) is Text and not (part.refusal and role == "assistant" and not part.extra):
            if "tool_calls" in wire:
                ledger.changed(part.key, "Text stands before all tool calls in a Chat Completions message.")
            spoken.append(part)
        elif type(part) is ToolCall and role == "assistant":
            calls = wire.setdefault("tool_calls", [])
            calls.append(_call(part, f"{at}/tool_calls/{len(calls)}", ledger))
        elif isinstance(part, Text):
            wire["refusal"] = wire.get("refusal", "") + part.text
            ledger.places[part.key] = f"{at}/refusal"
        elif isinstance(part, Thinking):
            if part.dialect == DIALECT:
                wire |= part.wire
            else:
                ledger.dropped(part.key, "Chat Completions has no place for another API's thinking.")
        elif isinstance(part, Image | Document) and role != "user" and not ledger.faithful:
            ledger.dropped(part.key, f"Only a user message can hold this {part.kind}.")
        else:
            spoken.append(part)
    if spoken:
        wire["content"] = _content(spoken, f"{at}/content", ledger)
    return ledger.place(message, wire, at)


def _call(call: ToolCall, at: str, ledger: Ledger) -> Json:
    _drop_cache_mark(call, ledger)
    function = {"name": call.name, "arguments": call.arguments_text}
    return ledger.place(call, {"id": call.id, "type": "function", "function": function}, at)


def _content(parts: list[Part], at: str, ledger: Ledger) -> str | list[Any] | None:
    if len(parts) == 1 and type(only := parts[0]) is Text and not only.extra and not only.cache:
        ledger.places[only.key] = at
        return only.text
    written: list[Any] = []
    for part in parts:
        if isinstance(part, Opaque):
            ledger.opaque(part, "block", written, at)
        elif wire := _part(part, ledger):
            _mark_cache(part, wire, ledger)
            written.append(ledger.place(part, wire, f"{at}/{len(written)}"))
    return written or None


def _part(part: Part, ledger: Ledger) -> Json | None:
    match part:
        case Text(text=text, refusal=True):
            return {"type": "refusal", "refusal": text}
        case Text(text=text):
            return {"type": "text", "text": text}
        case Image(source=source, detail=detail):
            image = {"url": media.to_url(source)} | ({"detail": detail} if detail else {})
            return {"type": "image_url", "image_url": image}
        case Document(source=Blob(media_type="text/plain", data=text), title=title):
            ledger.changed(part.key, "Chat Completions takes only PDF files, so this document goes as text.")
            return {"type": "text", "text": f"{title}\n\n{text}" if title else text}
        case Document(source=Blob() as source, title=title):
            if title is None and not ledger.faithful:
                title = "document.pdf"
                ledger.added(part.key, "A file needs a name.", "title")
            name = {} if title is None else {"filename": title}
            return {"type": "file", "file": name | {"file_data": media.to_url(source)}}
        case Document():
            ledger.dropped(part.key, "Chat Completions takes no document by URL. Attach the file itself.")
        case _:
            ledger.dropped(part.key, f"A tool {part.kind} cannot stand in a message of this role.")
    return None


def _mark_cache(part: Part, wire: Json, ledger: Ledger) -> None:
    facts = ledger.target.facts
    if part.cache is None:
        return
    if not ledger.faithful and not (facts and facts.cache_marks):
        ledger.dropped(part.key, f"{ledger.target.model} is not known to take cache breakpoints.", "cache")
        return
    wire["prompt_cache_breakpoint"] = mark = {"mode": "explicit"}
    if part.cache.ttl and (ledger.faithful or part.cache.ttl == "30m"):
        mark["ttl"] = part.cache.ttl
    elif part.cache.ttl:
        ledger.changed(part.key, f"OpenAI has no cache lifetime of {part.cache.ttl}, so its default holds.", "cache")


def _drop_cache_mark(node: AnyTool | Part, ledger: Ledger) -> None:
    if node.cache:
        ledger.dropped(node.key, "Chat Completions takes a cache breakpoint only on a content part.", "cache")
