"""A Messages request to a conversation."""

from typing import Any

from playground.dialects.anthropic.spelling import DIALECT, SERIAL_CALLS, SETTINGS, TOOL_CHOICES
from playground.dialects.shared.reading import Fields, expected, take, unread
from playground.model.conversation import (
    AnyTool,
    Blob,
    CacheMark,
    Conversation,
    Document,
    Image,
    Message,
    NamedTool,
    Opaque,
    Origin,
    Part,
    Settings,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
)
from playground.model.jsontext import Json

_OPENED = ("/metadata", "/output_config", "/thinking", "/tool_choice")
_ROLES = ("user", "assistant", "system")


def read_request(body: Json) -> Conversation:
    fields = Fields(DIALECT, body, _OPENED)
    model = fields.take("model", "/model", str)
    turns = fields.take("messages", "/messages", list)
    if turns is None:
        raise expected("an array of messages", "/messages")
    messages = [_message(turn, f"/messages/{index}", model) for index, turn in enumerate(turns)]
    if fields.rest.get("/system"):
        messages.insert(0, Message("system", read_content(fields.rest.pop("/system"), "/system", model), key="/system"))
    return Conversation.model_construct(
        messages=messages,
        tools=[_tool(tool, f"/tools/{index}") for index, tool in enumerate(fields.take_list("tools"))],
        settings=_settings(fields),
        extra=fields.extra(),
        origin=Origin(DIALECT, model, fields.pointers),
    )


def _settings(fields: Fields) -> Settings:
    settings = Settings(**fields.take_all(SETTINGS))
    match fields.rest:
        case {"/stop_sequences": [*stops]} if all(isinstance(stop, str) for stop in stops):
            settings.stop = fields.take("stop", "/stop_sequences", list)
    match fields.rest:
        case {"/tool_choice/type": "tool", "/tool_choice/name": str()}:
            settings.tool_choice = NamedTool(fields.rest.pop("/tool_choice/name"))
        case {"/tool_choice/type": str(kind)} if kind in TOOL_CHOICES:
            settings.tool_choice = TOOL_CHOICES[kind]
    if settings.tool_choice:
        del fields.rest["/tool_choice/type"]
        fields.pointers["tool_choice"] = "/tool_choice"
        if (serial := fields.take("parallel_calls", SERIAL_CALLS, bool)) is not None:
            settings.parallel_calls = not serial
    return settings


def _tool(tool: Any, at: str) -> AnyTool:
    match tool:
        case {"name": str(name), "input_schema": dict(schema), **rest} if rest.get("type") in (None, "custom"):
            description, strict, cache = take(rest, "description", str), take(rest, "strict", bool), _cache(rest)
            return Tool(name, description, schema, strict, key=at, cache=cache, extra=unread(DIALECT, rest))
    return Opaque(DIALECT, tool, key=at)


def _message(message: Any, at: str, model: str | None) -> Message:
    if not isinstance(message, dict):
        raise expected("a message object", at)
    rest = message.copy()
    role, content = rest.pop("role", None), rest.pop("content", None)
    if role not in _ROLES or content is None:
        return Message("tool", [Opaque(DIALECT, message, key=at)], key=at)
    return Message(role, read_content(content, f"{at}/content", model), key=at, extra=unread(DIALECT, rest))


def read_content(content: Any, at: str, model: str | None) -> list[Part]:
    if isinstance(content, str):
        return [Text(content, key=at)]
    if isinstance(content, list):
        return [_block(block, f"{at}/{index}", model) for index, block in enumerate(content)]
    raise expected("text or an array of blocks", at)


def _block(block: Any, at: str, model: str | None) -> Part:
    match block:
        case {"type": "text", "text": str(text), **rest}:
            return Text(text, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
        case {"type": "tool_use", "id": str(call_id), "name": str(name), "input": dict(arguments), **rest}:
            return ToolCall(call_id, name, arguments, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
        case {"type": "tool_result", "tool_use_id": str(call_id), **rest}:
            given = rest.pop("content", None)
            content = [] if given is None else read_content(given, f"{at}/content", model)
            is_error = bool(take(rest, "is_error", bool))
            return ToolResult(call_id, content, is_error, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
        case {"type": "thinking" | "redacted_thinking"}:
            return Thinking(str(block.get("thinking", "")), DIALECT, block, model, key=at)
        case {"type": "image", "source": given, **rest} if source := _source(given):
            return Image(source, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
        case {"type": "document", "source": given, **rest} if source := _source(given):
            title = take(rest, "title", str)
            return Document(source, title, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
    return Opaque(DIALECT, block, key=at)


def _source(source: Any) -> Blob | str | None:
    match source:
        case {"type": "url", "url": str(url), **rest} if not rest:
            return url
        case {"type": kind, "media_type": str(media_type), "data": str(data), **rest} if not rest:
            return Blob(media_type, data) if kind == source_type(media_type) else None
    return None


def source_type(media_type: str) -> str:
    return "text" if media_type == "text/plain" else "base64"


def _cache(rest: dict[Any, Any]) -> CacheMark | None:
    if "cache_control" in rest:
        match rest["cache_control"]:
            case {"type": "ephemeral", **options} if options.keys() <= {"ttl"}:
                del rest["cache_control"]
                return CacheMark(take(options, "ttl", str))
    return None
