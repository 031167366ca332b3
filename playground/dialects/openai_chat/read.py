"""A Chat Completions request to a conversation."""

from typing import Any

from playground.dialects.openai_chat.spelling import DIALECT, OLDER_SETTINGS, REASONING_FIELDS, SETTINGS
from playground.dialects.shared.reading import Fields, expected, take, unread
from playground.model import media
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

_ROLES = ("user", "assistant", "system", "developer")


def read_request(body: Json) -> Conversation:
    fields = Fields(DIALECT, body)
    model = fields.take("model", "/model", str)
    messages = fields.take("messages", "/messages", list)
    if messages is None:
        raise expected("an array of messages", "/messages")
    return Conversation.model_construct(
        messages=[read_message(message, f"/messages/{index}", model) for index, message in enumerate(messages)],
        tools=[_tool(tool, f"/tools/{index}") for index, tool in enumerate(fields.take_list("tools"))],
        settings=_settings(fields),
        extra=fields.extra(),
        origin=Origin(DIALECT, model, fields.pointers),
    )


def _settings(fields: Fields) -> Settings:
    values = fields.take_all(SETTINGS)
    values |= {name: value for name, value in fields.take_all(OLDER_SETTINGS).items() if value is not None}
    settings = Settings(**values)
    match fields.rest.get("/stop"):
        case str(stop):
            settings.stop = [stop]
        case [*stops] if all(isinstance(stop, str) for stop in stops):
            settings.stop = stops
    match fields.rest.get("/tool_choice"):
        case "auto" | "required" | "none" as choice:
            settings.tool_choice = choice
        case {"type": "function", "function": {"name": str(name), **inner}, **rest} if not inner and not rest:
            settings.tool_choice = NamedTool(name)
    for name in ("stop", "tool_choice"):
        if getattr(settings, name) is not None:
            fields.take(name, f"/{name}", str, list, dict)
    return settings


def _tool(tool: Any, at: str) -> AnyTool:
    match tool:
        case {"type": "function", "function": {"name": str(name), **inner}, **rest}:
            described = take(inner, "description", str), take(inner, "parameters", dict), take(inner, "strict", bool)
            return Tool(name, *described, key=at, extra=unread(DIALECT, rest, "function", inner))
    return Opaque(DIALECT, tool, key=at)


def read_message(message: Any, at: str, model: str | None) -> Message:
    if not isinstance(message, dict):
        raise expected("a message object", at)
    rest = message.copy()
    role = rest.pop("role", None)
    if role == "tool" and (call_id := take(rest, "tool_call_id", str)) is not None:
        result = ToolResult(call_id, _content(rest, at), key=at, extra=unread(DIALECT, rest))
        return Message("tool", [result], key=at)
    if role not in _ROLES:
        return Message("tool", [Opaque(DIALECT, message, key=at)], key=at)
    parts = _content(rest, at)
    if rest and role == "assistant":
        parts = [*_thinking(rest, at, model), *parts]
        if refusal := rest.get("refusal") and take(rest, "refusal", str):
            parts.append(Text(refusal, refusal=True, key=f"{at}/refusal"))
        if calls := _calls(rest.get("tool_calls"), f"{at}/tool_calls"):
            parts += calls
            del rest["tool_calls"]
    return Message(role, parts, key=at, extra=unread(DIALECT, rest))


def _content(rest: Json, at: str) -> list[Part]:
    content = rest.pop("content", None)
    if isinstance(content, str):
        return [Text(content, key=f"{at}/content")]
    if isinstance(content, list):
        return [_part(part, f"{at}/content/{index}") for index, part in enumerate(content)]
    if content is None:
        return []
    raise expected("text or an array of parts", f"{at}/content")


def _part(part: Any, at: str) -> Part:
    match part:
        case {"type": "text", "text": str(text), **rest}:
            return Text(text, key=at, cache=_cache(rest), extra=unread(DIALECT, rest))
        case {"type": "refusal", "refusal": str(text), **rest}:
            return Text(text, refusal=True, key=at, extra=unread(DIALECT, rest))
        case {"type": "image_url", "image_url": {"url": str(url), **inner}, **rest}:
            detail, cache = take(inner, "detail", str), _cache(rest)
            extra = unread(DIALECT, rest, "image_url", inner)
            return Image(media.from_url(url), detail, key=at, cache=cache, extra=extra)
        case {"type": "file", "file": {"file_data": str(url), **inner}, **rest}:
            source = media.from_url(url)
            if isinstance(source, Blob) and source.media_type == "application/pdf":
                title, cache = take(inner, "filename", str), _cache(rest)
                return Document(source, title, key=at, cache=cache, extra=unread(DIALECT, rest, "file", inner))
    return Opaque(DIALECT, part, key=at)


def _cache(rest: dict[Any, Any]) -> CacheMark | None:
    match rest.get("prompt_cache_breakpoint"):
        case {"mode": "explicit", **options} if options.keys() <= {"ttl"}:
            del rest["prompt_cache_breakpoint"]
            return CacheMark(take(options, "ttl", str))
    return None


def _thinking(rest: Json, at: str, model: str | None) -> list[Part]:
    found = {name: rest.pop(name) for name in REASONING_FIELDS if rest.get(name)}
    return [
        Thinking(value if isinstance(value, str) else "", DIALECT, {name: value}, model, key=f"{at}/{name}")
        for name, value in found.items()
    ]


def _calls(calls: Any, at: str) -> list[Part]:
    """Nothing unless every call is understood, so that the list stays whole as an extra otherwise."""
    parts: list[Part] = []
    for index, call in enumerate(calls if isinstance(calls, list) else ()):
        match call:
            case {"id": str(call_id), "function": {"name": str(name), "arguments": str(text), **inner}, **rest}:
                if rest.pop("type", "function") != "function":
                    return []
                extra = unread(DIALECT, rest, "function", inner)
                parts.append(ToolCall(call_id, name, text, key=f"{at}/{index}", extra=extra))
            case _:
                return []
    return parts
