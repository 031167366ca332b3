"""A conversation to a Chat Completions request."""

from typing import Any

from playground.dialects.openai_chat.field_map import OLDER_SETTINGS, SETTINGS
from playground.dialects.openai_chat.write_messages import write_messages
from playground.dialects.shared.caching import drop_mark
from playground.dialects.shared.parts import vendor_tool_fields
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import AnyTool, Conversation, Opaque, Tool, VendorTool
from playground.model.jsontext import Json, present
from playground.model.settings import NamedTool, Settings


def write_request(conversation: Conversation, context: WriteContext) -> Json:
    body: Json = {}
    context.set(body, "model", "/model", context.target.model or None)
    body["messages"] = write_messages(conversation.messages, context)
    _tools(conversation.tools, body, context)
    _tool_choice(conversation, body, context)
    _settings(conversation.settings, body, context)
    has_options = (
        conversation.extra and context.source == "openai-chat" and "/stream_options" in conversation.extra.fields
    )
    if body.get("stream") and not has_options and not context.round_trip:
        context.set(body, "include_usage", "/stream_options/include_usage", True)
        context.added("include_usage", "A stream has no token counts unless it asks for them.")
    return body


def _settings(settings: Settings, body: Json, context: WriteContext) -> None:
    field_map = dict(SETTINGS)
    for name, older in OLDER_SETTINGS.items():
        pointer, _ = older
        wants_older = context.as_read.get(name) == pointer if context.round_trip else context.target.compatible
        if wants_older:
            field_map[name] = older
    context.set_all(body, settings, field_map)
    context.set(body, "stop", "/stop", settings.stop)
    if settings.voice and ("modalities" in context.as_read or not context.round_trip):
        context.set(body, "modalities", "/modalities", ["text", "audio"])


def _tool_choice(conversation: Conversation, body: Json, context: WriteContext) -> None:
    def reference(name: str) -> Json:
        is_custom = any(isinstance(t, Tool) and t.name == name and t.freeform is not None for t in conversation.tools)
        kind = "custom" if is_custom else "function"
        return {"type": kind, kind: {"name": name}}

    choice: Any = conversation.settings.tool_choice
    allowed = conversation.settings.allowed_tools
    is_legacy = context.round_trip and context.as_read.get("tool_choice") == "/function_call"
    if isinstance(choice, NamedTool):
        choice = {"name": choice.name} if is_legacy else reference(choice.name)
    elif allowed is not None and choice != "none":
        narrowed = {"mode": choice or "auto", "tools": [reference(name) for name in allowed]}
        choice = {"type": "allowed_tools", "allowed_tools": narrowed}
        context.places["allowed_tools"] = "/tool_choice"
    context.set(body, "tool_choice", "/function_call" if is_legacy else "/tool_choice", choice)


def _tools(tools: list[AnyTool], body: Json, context: WriteContext) -> None:
    written: list[Any] = []
    for tool in tools:
        drop_mark(tool, context)
        if isinstance(tool, Opaque):
            context.opaque(tool, "tool", written, "/tools")
        elif isinstance(tool, VendorTool):
            _web_search(tool, body, context)
        elif context.round_trip and tool.key.startswith("/functions/"):
            body.setdefault("functions", []).append(context.place(tool, _function(tool), tool.key))
        else:
            kind = "function" if tool.freeform is None else "custom"
            inner = _function(tool) if kind == "function" else _custom(tool)
            written.append(context.place(tool, {"type": kind, kind: inner}, f"/tools/{len(written)}"))
    context.set(body, "tools", "/tools", written or None)


def _function(tool: Tool) -> Json:
    return present(name=tool.name, description=tool.description, parameters=tool.parameters, strict=tool.strict)


def _custom(tool: Tool) -> Json:
    grammar = dict(tool.freeform or {})
    form = present(type=grammar.pop("type", None), grammar=grammar or None)
    return present(name=tool.name, description=tool.description, format=form or None)


def _web_search(tool: VendorTool, body: Json, context: WriteContext) -> None:
    if tool.name != "web_search":
        context.dropped(tool.key, f"Chat Completions has no `{tool.name}` tool.")
        return
    location = None if tool.location is None else {"type": "approximate", "approximate": tool.location}
    options = vendor_tool_fields(tool, context, {}) | present(
        search_context_size=tool.context_size, user_location=location
    )
    body["web_search_options"] = context.place(tool, options, "/web_search_options")
    if tool.allowed_domains:
        context.dropped(tool.key, "Chat Completions cannot limit a search to some domains.", "allowed_domains")
