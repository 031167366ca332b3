"""A conversation to a Responses request."""

from typing import Any

from playground.dialects.openai_responses.field_map import DIALECT, LOGPROBS, SETTINGS, VENDOR_TOOLS
from playground.dialects.openai_responses.write_items import bare_text, write_items
from playground.dialects.shared.caching import drop_mark
from playground.dialects.shared.parts import vendor_tool_fields
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import AnyTool, Conversation, Message, Opaque, Text, Tool, VendorTool
from playground.model.jsontext import Json, present
from playground.model.settings import NamedTool


def write_request(conversation: Conversation, context: WriteContext) -> Json:
    body: Json = {}
    context.set(body, "model", "/model", context.target.model or None)
    messages = conversation.messages
    instructions = _as_string(messages[0]) if messages and messages[0].role == "system" else None
    if instructions:
        _write_string(messages[0], instructions, "instructions", body, context)
        messages = messages[1:]
    was_string = len(messages) == 1 and messages[0].key == "/input" and messages[0].role == "user"
    question = _as_string(messages[0]) if was_string else None
    had_none = context.source == DIALECT and "input" not in context.as_read and not messages
    if question:
        _write_string(messages[0], question, "input", body, context)
    elif not had_none:
        body["input"] = write_items(messages, context)
    context.set(body, "tools", "/tools", _tools(conversation.tools, context) or None)
    context.set(body, "tool_choice", "/tool_choice", _tool_choice(conversation, context))
    field_map = dict(SETTINGS)
    if context.round_trip and context.as_read.get("user_id") == "/user":
        field_map["user_id"] = ("/user", (str,))
    context.set_all(body, conversation.settings, field_map)
    if conversation.settings.logprobs is not None:
        _ask_for_logprobs(conversation, body, context)
    return body


def _as_string(message: Message) -> Text | None:
    """Return the message's text if a plain string can stand for the message.

    What was read as an item stays one: unlike `instructions`, an item outlives its own response.
    """
    return None if message.extra or message.key.startswith("/input/") else bare_text(message.parts)


def _write_string(message: Message, text: Text, name: str, body: Json, context: WriteContext) -> None:
    body[name] = text.text
    context.places[message.key] = f"/{name}"
    context.places[text.key] = f"/{name}"


def _ask_for_logprobs(conversation: Conversation, body: Json, context: WriteContext) -> None:
    extra = conversation.extra
    given = extra.fields.get("/include") if extra and extra.dialect == DIALECT else None
    include = list(given) if isinstance(given, list) else []
    if conversation.settings.logprobs and LOGPROBS not in include:
        include.append(LOGPROBS)
    context.set(body, "logprobs", "/include", include or None)


def _tool_choice(conversation: Conversation, context: WriteContext) -> Any:
    def reference(name: str) -> Json:
        for tool in conversation.tools:
            if isinstance(tool, VendorTool) and tool.name == name and name in VENDOR_TOOLS:
                return {"type": "web_search_preview" if name == "web_search" else VENDOR_TOOLS[tool.name]["type"]}
            if isinstance(tool, Tool) and tool.name == name and tool.freeform is not None:
                return {"type": "custom", "name": name}
        return {"type": "function", "name": name}

    choice = conversation.settings.tool_choice
    allowed = conversation.settings.allowed_tools
    if isinstance(choice, NamedTool):
        return reference(choice.name)
    if allowed is None or choice == "none":
        return choice
    context.places["allowed_tools"] = "/tool_choice"
    return {"type": "allowed_tools", "mode": choice or "auto", "tools": [reference(name) for name in allowed]}


def _tools(tools: list[AnyTool], context: WriteContext) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        drop_mark(tool, context)
        if isinstance(tool, Opaque):
            context.opaque(tool, "tool", written, "/tools")
        elif raw := _function(tool, context) if isinstance(tool, Tool) else _vendor_tool(tool, context):
            written.append(context.place(tool, raw, f"/tools/{len(written)}"))
    return written


def _function(tool: Tool, context: WriteContext) -> Json:
    if tool.freeform is not None:
        return present(type="custom", name=tool.name, description=tool.description, format=tool.freeform or None)
    strict = None if tool.strict and tool.strict_by_default else tool.strict
    if tool.strict is None:
        strict = False
        context.added(tool.key, "On Responses a tool is strict unless it says otherwise.", "strict")
    raw = present(
        type="function", name=tool.name, description=tool.description, parameters=tool.parameters, strict=strict
    )
    return raw if context.round_trip else raw | {"parameters": tool.parameters}


def _vendor_tool(tool: VendorTool, context: WriteContext) -> Json | None:
    if tool.name not in VENDOR_TOOLS:
        context.dropped(tool.key, f"Responses has no `{tool.name}` tool.")
        return None
    return vendor_tool_fields(tool, context, VENDOR_TOOLS[tool.name]) | present(
        filters=None if tool.allowed_domains is None else {"allowed_domains": tool.allowed_domains},
        user_location=None if tool.location is None else {"type": "approximate"} | tool.location,
        search_context_size=tool.context_size,
    )
