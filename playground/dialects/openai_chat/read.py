"""A Chat Completions request to a conversation."""

from typing import Any

from playground.dialects.openai_chat.field_map import DIALECT, OLDER_SETTINGS, OPENED, SETTINGS
from playground.dialects.openai_chat.read_messages import read_message
from playground.dialects.shared.reading import Fields, expected, take, unread
from playground.model.conversation import AnyTool, Conversation, Opaque, SourceBody, Tool, VendorTool
from playground.model.jsontext import Json
from playground.model.settings import NamedTool, Settings


def read_request(body: Json) -> Conversation:
    fields = Fields(DIALECT, body, OPENED)
    model = fields.take("model", "/model", str)
    messages = fields.take("messages", "/messages", list)
    if messages is None:
        raise expected("an array of messages", "/messages")
    return Conversation.model_construct(
        messages=[read_message(message, f"/messages/{index}", model) for index, message in enumerate(messages)],
        tools=_tools(fields),
        settings=_settings(fields),
        extra=fields.extra(),
        origin=SourceBody(DIALECT, model, fields.pointers),
    )


def _settings(fields: Fields) -> Settings:
    values = fields.take_settings(SETTINGS)
    values |= {name: value for name, value in fields.take_settings(OLDER_SETTINGS).items() if value is not None}
    settings = Settings(**values)
    match fields.rest.get("/stop"):
        case str():
            settings.stop = [fields.take("stop", "/stop", str)]
        case [*stops] if all(isinstance(stop, str) for stop in stops):
            settings.stop = fields.take("stop", "/stop", list)
    if settings.voice and fields.rest.get("/modalities") == ["text", "audio"]:
        fields.take("modalities", "/modalities", list)
    at = "/tool_choice" if "/tool_choice" in fields.rest else "/function_call"
    _tool_choice(fields.rest.get(at), settings)
    if settings.tool_choice:
        fields.take("tool_choice", at, str, dict)
        fields.pointers["allowed_tools"] = at
    return settings


def _tool_choice(choice: Any, settings: Settings) -> None:
    match choice:
        case "auto" | "required" | "none":
            settings.tool_choice = choice
        case {"type": "allowed_tools", "allowed_tools": {"mode": "auto" | "required" as mode, "tools": [*tools]}}:
            names = list(filter(None, map(_name, tools)))
            if len(names) == len(tools):
                settings.tool_choice = mode
                settings.allowed_tools = names
        case {"name": str(name), **rest} if not rest:
            settings.tool_choice = NamedTool(name)
        case _:
            if chosen := _name(choice):
                settings.tool_choice = NamedTool(chosen)


def _name(reference: Any) -> str | None:
    match reference:
        case {"type": "function", "function": {"name": str(name), **inner}, **rest} if not inner and not rest:
            return name
        case {"type": "custom", "custom": {"name": str(name), **inner}, **rest} if not inner and not rest:
            return name
    return None


def _tools(fields: Fields) -> list[AnyTool]:
    tools = [_tool(tool, f"/tools/{index}") for index, tool in enumerate(fields.take_list("tools"))]
    functions = fields.rest.get("/functions")
    if isinstance(functions, list) and all(isinstance(f, dict) and isinstance(f.get("name"), str) for f in functions):
        for index, function in enumerate(fields.take_list("functions")):
            rest = dict(function)
            tools.append(Tool(*_described(rest), key=f"/functions/{index}", extra=unread(DIALECT, rest)))
    options = fields.take("web_search", "/web_search_options", dict)
    if options is not None:
        tools.append(_web_search(dict(options)))
    return tools


def _described(function: dict[Any, Any]) -> tuple[str, str | None, Json | None, bool | None]:
    name = function.pop("name")
    description = take(function, "description", str)
    return name, description, take(function, "parameters", dict), take(function, "strict", bool)


def _tool(tool: Any, at: str) -> AnyTool:
    match tool:
        case {"type": "function", "function": {"name": str()} as function, **rest}:
            function = dict(function)
            return Tool(*_described(function), key=at, extra=unread(DIALECT, rest, "function", function))
        case {"type": "custom", "custom": {"name": str(name), **inner}, **rest}:
            description = take(inner, "description", str)
            form = dict(take(inner, "format", dict) or {})
            form |= take(form, "grammar", dict) or {}
            return Tool(name, description, freeform=form, key=at, extra=unread(DIALECT, rest, "custom", inner))
    return Opaque(DIALECT, tool, key=at)


def _web_search(rest: Json) -> VendorTool:
    tool = VendorTool("web_search", context_size=take(rest, "search_context_size", str), key="/web_search_options")
    match rest:
        case {"user_location": {"type": "approximate", "approximate": dict(location)}}:
            tool.location = location
            del rest["user_location"]
    tool.spelled = (DIALECT, {})
    tool.extra = unread(DIALECT, rest)
    return tool
