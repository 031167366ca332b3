"""A conversation to a Messages request."""

from itertools import takewhile
from typing import Any

from playground.dialects.anthropic.read import source_type
from playground.dialects.anthropic.spelling import DIALECT, SERIAL_CALLS, SETTINGS, TOOL_CHOICES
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
    Node,
    Opaque,
    Part,
    Settings,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
)
from playground.model.jsontext import Json

_CHOICE_TYPES = {choice: kind for kind, choice in TOOL_CHOICES.items()}
_ROLES = {"tool": "user", "developer": "system"}


def write_request(conversation: Conversation, ledger: Ledger) -> Json:
    body: Json = {}
    ledger.set(body, "model", "/model", ledger.target.model or None)
    prompt = list(takewhile(lambda message: _is_prompt(message, ledger), conversation.messages))
    ledger.set(body, "system", "/system", _system(prompt, ledger) or None)
    body["messages"] = _messages(conversation.messages[len(prompt) :], ledger)
    ledger.set(body, "tools", "/tools", _tools(conversation.tools, ledger) or None)
    _settings(conversation.settings, body, ledger)
    ledger.restore(conversation.extra, body)
    return body


def _is_prompt(message: Message, ledger: Ledger) -> bool:
    # A body that wrongly opens `messages` with a system turn keeps that fault on its way back.
    return message.role in ("system", "developer") and not (ledger.faithful and message.key.startswith("/messages"))


def _settings(settings: Settings, body: Json, ledger: Ledger) -> None:
    choice, parallel = settings.tool_choice, settings.parallel_calls
    if isinstance(choice, NamedTool):
        ledger.set(body, "tool_choice", "/tool_choice", {"type": "tool", "name": choice.name})
    elif choice or parallel is not None:
        ledger.set(body, "tool_choice", "/tool_choice", {"type": _CHOICE_TYPES[choice or "auto"]})
        if choice is None:
            ledger.added("tool_choice", "Messages keeps the switch for parallel calls inside `tool_choice`.")
    if parallel is not None and choice == "none" and not ledger.faithful:
        ledger.dropped("parallel_calls", "With tool choice `none`, Messages has no switch for parallel calls.")
    elif parallel is not None:
        ledger.set(body, "parallel_calls", SERIAL_CALLS, not parallel)
    ledger.set_all(body, settings, SETTINGS)
    ledger.set(body, "stop", "/stop_sequences", settings.stop)
    for name in ("frequency_penalty", "presence_penalty", "seed"):
        if getattr(settings, name) is not None:
            ledger.dropped(name, f"Messages has no `{name}`.")


def _tools(tools: list[AnyTool], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        if isinstance(tool, Opaque):
            ledger.opaque(tool, "tool", written, "/tools")
            continue
        schema = tool.parameters
        if schema is None:
            schema = {"type": "object", "properties": {}} | ({"additionalProperties": False} if tool.strict else {})
            ledger.added(tool.key, "Messages requires a schema, even for a tool with no arguments.", "parameters")
        fields = {"name": tool.name, "description": tool.description, "input_schema": schema, "strict": tool.strict}
        wire = {name: value for name, value in fields.items() if value is not None}
        written.append(_place(tool, wire, f"/tools/{len(written)}", ledger))
    return written


def _system(prompt: list[Message], ledger: Ledger) -> str | list[Any]:
    for message in prompt:
        ledger.places[message.key] = "/system"
        ledger.discard(message.extra, message.key)
    return _content([part for message in prompt for part in _allowed(message, "system", ledger)], "/system", ledger)


def _messages(messages: list[Message], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    results: list[Any] | None = None  # the blocks of the user turn that is gathering tool results
    for message in messages:
        parts, role = message.parts, _ROLES.get(message.role, message.role)
        if message.role == "tool" and parts and isinstance(parts[0], Opaque):
            ledger.opaque(parts[0], "message", written, "/messages")
            continue
        if results is not None and role == "user" and parts and type(parts[0]) is ToolResult:
            ledger.places[message.key] = at = f"/messages/{len(written) - 1}"
            write_blocks(parts, results, f"{at}/content", ledger)
            continue
        at = f"/messages/{len(written)}"
        content = _content(_allowed(message, role, ledger), f"{at}/content", ledger)
        if content or ledger.faithful:
            written.append(ledger.place(message, {"role": role, "content": content}, at))
            gathers = isinstance(content, list) and parts and type(parts[-1]) is ToolResult
            results = written[-1]["content"] if gathers and not (ledger.faithful and message.role == "user") else None
        else:
            ledger.dropped(message.key, "A message with nothing in it is left out.")
    return written


_NOT_IN = {
    "user": (ToolCall,),
    "assistant": (Image, Document, ToolResult),
    "system": (Image, Document, ToolCall, ToolResult),
}


def _allowed(message: Message, role: str, ledger: Ledger) -> list[Part]:
    if ledger.faithful:
        return message.parts
    parts: list[Part] = []
    for part in message.parts:
        if type(part) in _NOT_IN[role]:
            ledger.dropped(part.key, f"A message of role `{role}` cannot hold this {part.kind}.")
        else:
            parts.append(part)
    return parts


def _content(parts: list[Part], at: str, ledger: Ledger) -> str | list[Any]:
    if len(parts) == 1 and type(only := parts[0]) is Text:
        is_plain = not (only.extra or only.cache or only.refusal)
        if is_plain and (ledger.faithful or only.text.strip()):
            ledger.places[only.key] = at
            return only.text
    return write_blocks(parts, [], at, ledger)


def write_blocks(parts: list[Part], written: list[Any], at: str, ledger: Ledger) -> list[Any]:
    for part in parts:
        if isinstance(part, Opaque):
            ledger.opaque(part, "part", written, at)
        elif wire := _block(part, place := f"{at}/{len(written)}", ledger):
            written.append(_place(part, wire, place, ledger))
    return written


def _block(part: Part, at: str, ledger: Ledger) -> Json | None:
    match part:
        case ToolCall():
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": _input(part, ledger)}
        case ToolResult():
            return _result(part, at, ledger)
        case Text() if part.text.strip() or ledger.faithful:
            if part.refusal:
                ledger.changed(part.key, "Messages has no refusal field, so this goes as text.")
            return {"type": "text", "text": part.text}
        case Text():
            ledger.dropped(part.key, "Messages refuses blank text.")
        case Image():
            return _image(part, ledger)
        case Document():
            title = {} if part.title is None else {"title": part.title}
            return {"type": "document", "source": _source(part.source)} | title
        case Thinking() if part.dialect == DIALECT:
            return dict(part.wire)
        case _:
            ledger.dropped(part.key, "Messages takes only thinking that Anthropic has signed.")
    return None


def _input(call: ToolCall, ledger: Ledger) -> Json:
    if (arguments := call.input) is not None:
        return arguments
    reason = "Messages takes only an object as a call's input, so malformed arguments go under `invalid_json`."
    ledger.changed(call.key, reason, "arguments")
    return {"invalid_json": call.arguments}


def _result(result: ToolResult, at: str, ledger: Ledger) -> Json:
    wire: Json = {"type": "tool_result", "tool_use_id": result.call_id}
    if content := _content(result.content, f"{at}/content", ledger):
        wire["content"] = content
    if result.is_error:
        wire["is_error"] = True
        if not content:
            ledger.problem("A tool result that is marked as an error needs some text.")
    return wire


def _image(image: Image, ledger: Ledger) -> Json:
    source = image.source
    if image.detail:
        ledger.dropped(image.key, "Messages has no image `detail`.", "detail")
    if isinstance(source, Blob) and not ledger.faithful:
        real_type = media.sniff_image(source.data) or source.media_type
        if real_type != source.media_type:
            ledger.changed(image.key, f"The image is labelled {source.media_type} but holds {real_type}.", "source")
            source = Blob(real_type, source.data)
    return {"type": "image", "source": _source(source)}


def _source(source: Blob | str) -> Json:
    if isinstance(source, str):
        return {"type": "url", "url": source}
    return {"type": source_type(source.media_type), "media_type": source.media_type, "data": source.data}


def _place(node: Node, wire: Json, at: str, ledger: Ledger) -> Json:
    if node.cache:
        wire["cache_control"] = mark = {"type": "ephemeral"}
        if (ttl := node.cache.ttl) and (ledger.faithful or ttl in ("5m", "1h")):
            mark["ttl"] = ttl
        elif ttl:
            ledger.changed(node.key, f"Anthropic has no cache lifetime of {ttl}, so its default holds.", "cache")
    return ledger.place(node, wire, at)
