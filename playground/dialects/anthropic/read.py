"""A Messages request to a conversation."""

from typing import Any

from playground.dialects.anthropic.field_map import (
    DIALECT,
    OPENED,
    SERIAL_CALLS,
    SERVICE_TIERS,
    SETTINGS,
    TOOL_CHOICES,
    VENDOR_TOOLS,
)
from playground.dialects.anthropic.read_messages import read_content, read_message
from playground.dialects.shared.caching import CONTROL, take_mark
from playground.dialects.shared.reading import Fields, expected, take, take_location, take_strings, unread
from playground.model.conversation import (
    AnyTool,
    Conversation,
    Message,
    Opaque,
    SourceBody,
    Tool,
    VendorTool,
)
from playground.model.jsontext import Json
from playground.model.settings import NamedTool, Settings


def read_request(body: Json) -> Conversation:
    fields = Fields(DIALECT, body, OPENED)
    model = fields.take("model", "/model", str)
    turns = fields.take("messages", "/messages", list)
    if turns is None:
        raise expected("an array of messages", "/messages")
    messages = [read_message(turn, f"/messages/{index}", model) for index, turn in enumerate(turns)]
    if fields.rest.get("/system"):
        messages.insert(0, Message("system", read_content(fields.rest.pop("/system"), "/system", model), key="/system"))
    return Conversation.model_construct(
        messages=messages,
        tools=[_tool(tool, f"/tools/{index}") for index, tool in enumerate(fields.take_list("tools"))],
        settings=_settings(fields),
        extra=fields.extra(),
        origin=SourceBody(DIALECT, model, fields.pointers),
    )


def _settings(fields: Fields) -> Settings:
    settings = Settings(**fields.take_settings(SETTINGS))
    match fields.rest:
        case {"/stop_sequences": [*stops]} if all(isinstance(stop, str) for stop in stops):
            settings.stop = fields.take("stop", "/stop_sequences", list)
        case {"/stop_sequences": str()}:
            settings.stop = fields.take_setting("stop", "/stop_sequences", list)
    match fields.rest:
        case {"/tool_choice/type": "tool", "/tool_choice/name": str()}:
            settings.tool_choice = NamedTool(fields.rest.pop("/tool_choice/name"))
        case {"/tool_choice/type": str(kind)} if kind in TOOL_CHOICES:
            settings.tool_choice = TOOL_CHOICES[kind]
    if settings.tool_choice:
        del fields.rest["/tool_choice/type"]
        fields.pointers["tool_choice"] = "/tool_choice"
        serial = fields.take("parallel_calls", SERIAL_CALLS, bool)
        if serial is not None:
            settings.parallel_calls = not serial
    if fields.rest.get("/cache_control/type") == "ephemeral":
        fields.take("cache_mode", "/cache_control/type", str)
        settings.cache_mode = "implicit"
    if fields.rest.get("/service_tier") in tuple(SERVICE_TIERS):
        settings.service_tier = SERVICE_TIERS[fields.take("service_tier", "/service_tier", str)]
    if settings.output_format:
        settings.output_strict = True  # Messages has no other way
        fields.pointers["output_strict"] = "/output_config/format"
        fields.pointers["output_format"] = "/output_config/format"
    return settings


def _tool(tool: Any, at: str) -> AnyTool:
    match tool:
        case {"name": str(name), "input_schema": dict(schema), **rest} if rest.get("type") in (None, "custom"):
            description = take(rest, "description", str)
            strict = take(rest, "strict", bool)
            cache = take_mark(rest, CONTROL)
            return Tool(name, description, schema, strict, key=at, cache=cache, extra=unread(DIALECT, rest))
        case {"type": str(version), "name": str(name), **rest}:
            for known in VENDOR_TOOLS:
                if version.rpartition("_")[0] == known:
                    domains = take_strings(rest, "allowed_domains")
                    location = take_location(rest)
                    read = VendorTool(known, domains, location, key=at, cache=take_mark(rest, CONTROL))
                    read.spelled = (DIALECT, {"type": version, "name": name})
                    read.extra = unread(DIALECT, rest)
                    return read
    return Opaque(DIALECT, tool, key=at)
