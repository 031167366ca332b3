"""A conversation to a Messages request."""

from itertools import takewhile
from typing import Any

from playground.dialects.anthropic import constraints
from playground.dialects.anthropic.constraints import MAX_CACHE_MARKS
from playground.dialects.anthropic.field_map import SERIAL_CALLS, SERVICE_TIERS, SETTINGS, TOOL_CHOICES, VENDOR_TOOLS
from playground.dialects.anthropic.write_messages import Writer
from playground.dialects.shared.caching import CONTROL
from playground.dialects.shared.parts import vendor_tool_fields
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import AnyTool, Conversation, Message, Node, Opaque, Tool, VendorTool
from playground.model.jsontext import Json, at, present
from playground.model.settings import NamedTool, Settings

_CHOICE_TYPES = {choice: kind for kind, choice in TOOL_CHOICES.items()}
_TIERS = {tier: name for name, tier in SERVICE_TIERS.items()}


def write_request(conversation: Conversation, context: WriteContext) -> Json:
    writer = Writer(context)
    prompt = list(takewhile(lambda message: _is_prompt(message, context), conversation.messages))
    tools = _tools(conversation.tools, writer)  # first, as in the order that the cache goes by
    body: Json = {}
    context.set(body, "model", "/model", context.target.model or None)
    context.set(body, "system", "/system", writer.system(prompt) or None)
    body["messages"] = writer.messages(conversation.messages[len(prompt) :])
    context.set(body, "tools", "/tools", tools or None)
    _tool_choice(conversation, body, context)
    _settings(conversation.settings, body, context)
    if not context.round_trip:
        _adapt_cache_marks(writer.marked, body, context)
    return body


def _is_prompt(message: Message, context: WriteContext) -> bool:
    # A body that wrongly opens `messages` with a system turn keeps that mistake on its way back.
    return message.role in ("system", "developer") and not (context.round_trip and message.key.startswith("/messages"))


def _tool_choice(conversation: Conversation, body: Json, context: WriteContext) -> None:
    choice = conversation.settings.tool_choice
    parallel = conversation.settings.parallel_calls
    if isinstance(choice, NamedTool):
        context.set(body, "tool_choice", "/tool_choice", {"type": "tool", "name": choice.name})
    elif choice or parallel is not None:
        context.set(body, "tool_choice", "/tool_choice", {"type": _CHOICE_TYPES[choice or "auto"]})
        if choice is None:
            context.added("tool_choice", "Messages keeps the switch for parallel calls inside `tool_choice`.")
    if parallel is not None and (choice != "none" or context.round_trip):
        context.set(body, "parallel_calls", SERIAL_CALLS, not parallel)


def _settings(settings: Settings, body: Json, context: WriteContext) -> None:
    if settings.cache_mode == "implicit":
        context.set(body, "cache_mode", "/cache_control/type", "ephemeral")
    context.set_all(body, settings, SETTINGS)
    context.set(body, "stop", "/stop_sequences", settings.stop)
    context.set(body, "service_tier", "/service_tier", _TIERS.get(settings.service_tier or ""))
    if settings.output_format:
        context.places["output_strict"] = "/output_config/format"


def _tools(tools: list[AnyTool], writer: Writer) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        if isinstance(tool, Opaque):
            writer.context.opaque(tool, "tool", written, "/tools")
        else:
            raw = _function(tool, writer.context) if isinstance(tool, Tool) else _vendor_tool(tool, writer.context)
            written.append(writer.place(tool, raw, f"/tools/{len(written)}"))
    return written


def _function(tool: Tool, context: WriteContext) -> Json:
    schema = tool.parameters
    if tool.freeform is not None:
        schema = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
        context.changed(
            tool.key, "Messages has no plain-text tools, so this one takes a string `input`, with no grammar."
        )
    elif schema is None:
        schema = {"type": "object", "properties": {}} | ({"additionalProperties": False} if tool.strict else {})
        context.added(tool.key, "Messages requires a schema, even for a tool with no arguments.", "parameters")
    return present(name=tool.name, description=tool.description, input_schema=schema, strict=tool.strict)


def _vendor_tool(tool: VendorTool, context: WriteContext) -> Json:
    if tool.context_size:
        context.dropped(tool.key, "Messages has no setting for how much a search reads.", "context_size")
    location = None if tool.location is None else {"type": "approximate"} | tool.location
    named = vendor_tool_fields(tool, context, VENDOR_TOOLS[tool.name])
    return named | present(allowed_domains=tool.allowed_domains, user_location=location)


def _adapt_cache_marks(marked: list[tuple[Node, Json]], body: Json, context: WriteContext) -> None:
    automatic = 1 if CONTROL in body else 0
    excess = max(len(marked) + automatic - MAX_CACHE_MARKS, 0)
    for node, raw in marked[:excess]:
        del raw[CONTROL]
        reason = f"Messages takes {MAX_CACHE_MARKS} cache breakpoints, so only the last are kept."
        context.dropped(node.key, reason, node.cache.field if node.cache else "")
    _adapt_lifetimes(marked[excess:], body, context)


def _adapt_lifetimes(marked: list[tuple[Node, Json]], body: Json, context: WriteContext) -> None:
    marks = [(node.key, raw[CONTROL]) for node, raw in marked]
    if marks and CONTROL in body:
        subject, last = marks[-1]
        automatic = body[CONTROL]
        ending = at(body, "messages", len(body["messages"]) - 1, "content")
        is_on_last_block = isinstance(ending, list) and ending[-1] is marked[-1][1]
        if is_on_last_block and constraints.outlasts_automatic_mark(last.get("ttl"), automatic.get("ttl")):
            last["ttl"] = "5m"
            context.changed(subject, "The last block's breakpoint must last as long as the automatic one.")
        marks.append(("cache_mode", automatic))
    for index in constraints.misordered_lifetimes([mark.get("ttl") for _, mark in marks]):
        subject, mark = marks[index]
        mark["ttl"] = "5m"
        context.changed(subject, "A one-hour breakpoint cannot follow a five-minute one, so it lasts five minutes.")
