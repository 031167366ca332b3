"""A Responses request to a conversation."""

from typing import Any

from playground.dialects.openai_responses.field_map import DIALECT, LOGPROBS, OPENED, SETTINGS
from playground.dialects.openai_responses.read_items import read_items
from playground.dialects.shared.reading import Fields, expected, string, take, take_location, take_strings, unread
from playground.model.conversation import (
    AnyTool,
    Conversation,
    Image,
    Message,
    Opaque,
    SourceBody,
    Text,
    Tool,
    VendorTool,
)
from playground.model.jsontext import Json
from playground.model.settings import NamedTool, Settings

_HISTORY_ELSEWHERE = ("previous_response_id", "conversation", "prompt", "instructions")


def read_request(body: Json) -> Conversation:
    fields = Fields(DIALECT, body, OPENED)
    model = fields.take("model", "/model", str)
    given = fields.take("input", "/input", str, list)
    if given is None and (body.get("input") is not None or not any(map(body.get, _HISTORY_ELSEWHERE))):
        raise expected("text or an array of items", "/input")
    messages = (
        [_text_message("user", given, "/input")] if isinstance(given, str) else read_items(given or [], "/input", model)
    )
    if string(body.get("instructions")):
        instructions = fields.take("instructions", "/instructions", str)
        messages.insert(0, _text_message("system", instructions, "/instructions"))
    return Conversation.model_construct(
        messages=messages,
        tools=[_tool(tool, f"/tools/{index}") for index, tool in enumerate(fields.take_list("tools"))],
        settings=_settings(fields),
        extra=fields.extra(),
        origin=SourceBody(DIALECT, model, fields.pointers),
    )


def _text_message(role: Any, text: str, at: str) -> Message:
    return Message(role, [Text(text, key=at)], key=at)


def _settings(fields: Fields) -> Settings:
    settings = Settings(**fields.take_settings(SETTINGS))
    if settings.user_id is None:
        settings.user_id = fields.take_setting("user_id", "/user", str)
    include = fields.rest.get("/include")
    if isinstance(include, list) and LOGPROBS in include:
        settings.logprobs = True
        fields.pointers["logprobs"] = f"/include/{include.index(LOGPROBS)}"
        if include == [LOGPROBS]:
            del fields.rest["/include"]
    choice = fields.rest.get("/tool_choice")
    match choice:
        case "auto" | "required" | "none":
            settings.tool_choice = choice
        case {"type": "allowed_tools", "mode": "auto" | "required" as mode, "tools": [*tools]}:
            names = list(filter(None, map(_name, tools)))
            if len(names) == len(tools):
                settings.tool_choice = mode
                settings.allowed_tools = names
        case _:
            if chosen := _name(choice):
                settings.tool_choice = NamedTool(chosen)
    if settings.tool_choice:
        fields.take("tool_choice", "/tool_choice", str, dict)
        fields.pointers["allowed_tools"] = "/tool_choice"
    return settings


def _name(reference: Any) -> str | None:
    match reference:
        case {"type": "function" | "custom", "name": str(name), **rest} if not rest:
            return name
    return None


def _tool(tool: Any, at: str) -> AnyTool:
    read: AnyTool
    match tool:
        case {"type": "function", "name": str(name), **rest}:
            description = take(rest, "description", str)
            schema = take(rest, "parameters", dict)
            strict = take(rest, "strict", bool)
            read = Tool(name, description, schema, strict is not False, strict is None, key=at)
        case {"type": "custom", "name": str(name), **rest}:
            read = Tool(name, take(rest, "description", str), freeform=take(rest, "format", dict) or {}, key=at)
        case {"type": str(version), **rest} if version.startswith("web_search"):
            read = _web_search(version, rest, at)
        case {"type": "code_interpreter", "container": {"type": "auto", **options} as container, **rest} if not options:
            named = {"type": "code_interpreter", "container": container}
            read = VendorTool("code_execution", spelled=(DIALECT, named), key=at)
        case {"type": "namespace", "tools": [*tools]}:
            inner = [_tool(each, f"{at}/tools/{index}") for index, each in enumerate(tools)]
            functions: list[Text | Image | Tool] = [each for each in inner if isinstance(each, Tool)]
            return Opaque(DIALECT, tool, functions, key=at)
        case _:
            return Opaque(DIALECT, tool, key=at)
    read.extra = unread(DIALECT, rest)
    return read


def _web_search(version: str, rest: dict[Any, Any], at: str) -> VendorTool:
    found = rest.get("filters")
    filters = dict(found) if isinstance(found, dict) and len(found) == 1 else {}
    domains = take_strings(filters, "allowed_domains")
    if domains is not None:
        del rest["filters"]
    location = take_location(rest)
    size = take(rest, "search_context_size", str)
    return VendorTool("web_search", domains, location, size, (DIALECT, {"type": version}), key=at)
