"""A conversation to a Messages request."""

from itertools import takewhile
from typing import Any

from playground.dialects.anthropic.limits import MOST_CACHE_MARKS
from playground.dialects.anthropic.spelling import SERIAL_CALLS, SERVICE_TIERS, SETTINGS, TOOL_CHOICES, VENDOR_TOOLS
from playground.dialects.anthropic.write_messages import Writer
from playground.dialects.shared.caching import CONTROL
from playground.dialects.shared.ledger import Ledger
from playground.dialects.shared.tools import own_spelling
from playground.model.conversation import AnyTool, Conversation, Message, Node, Opaque, Tool, VendorTool
from playground.model.jsontext import Json, at, present
from playground.model.settings import NamedTool, Settings

_CHOICE_TYPES = {choice: kind for kind, choice in TOOL_CHOICES.items()}
_TIERS = {tier: name for name, tier in SERVICE_TIERS.items()}


def write_request(conversation: Conversation, ledger: Ledger) -> Json:
    writer = Writer(ledger)
    prompt = list(takewhile(lambda message: _is_prompt(message, ledger), conversation.messages))
    tools = _tools(conversation.tools, writer)  # first, as in the order that the cache goes by
    body: Json = {}
    ledger.set(body, "model", "/model", ledger.target.model or None)
    ledger.set(body, "system", "/system", writer.system(prompt) or None)
    body["messages"] = writer.messages(conversation.messages[len(prompt) :])
    ledger.set(body, "tools", "/tools", tools or None)
    _tool_choice(conversation, body, ledger)
    _settings(conversation.settings, body, ledger)
    if not ledger.faithful:
        _fit_cache_marks(writer.marked, body, ledger)
    return body


def _is_prompt(message: Message, ledger: Ledger) -> bool:
    # A body that wrongly opens `messages` with a system turn keeps that fault on its way back.
    return message.role in ("system", "developer") and not (ledger.faithful and message.key.startswith("/messages"))


def _tool_choice(conversation: Conversation, body: Json, ledger: Ledger) -> None:
    choice, parallel = conversation.settings.tool_choice, conversation.settings.parallel_calls
    if isinstance(choice, NamedTool):
        ledger.set(body, "tool_choice", "/tool_choice", {"type": "tool", "name": choice.name})
    elif choice or parallel is not None:
        ledger.set(body, "tool_choice", "/tool_choice", {"type": _CHOICE_TYPES[choice or "auto"]})
        if choice is None:
            ledger.added("tool_choice", "Messages keeps the switch for parallel calls inside `tool_choice`.")
    if parallel is not None and (choice != "none" or ledger.faithful):
        ledger.set(body, "parallel_calls", SERIAL_CALLS, not parallel)


def _settings(settings: Settings, body: Json, ledger: Ledger) -> None:
    if settings.cache_mode == "implicit":
        ledger.set(body, "cache_mode", "/cache_control/type", "ephemeral")
    ledger.set_all(body, settings, SETTINGS)
    ledger.set(body, "stop", "/stop_sequences", settings.stop)
    ledger.set(body, "service_tier", "/service_tier", _TIERS.get(settings.service_tier or ""))
    if settings.output_format:
        ledger.places["output_strict"] = "/output_config/format"


def _tools(tools: list[AnyTool], writer: Writer) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        if isinstance(tool, Opaque):
            writer.ledger.opaque(tool, "tool", written, "/tools")
        else:
            wire = _function(tool, writer.ledger) if isinstance(tool, Tool) else _vendor_tool(tool, writer.ledger)
            written.append(writer.place(tool, wire, f"/tools/{len(written)}"))
    return written


def _function(tool: Tool, ledger: Ledger) -> Json:
    schema = tool.parameters
    if tool.freeform is not None:
        schema = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
        ledger.changed(
            tool.key, "Messages has no plain-text tools, so this one takes a string `input`, with no grammar."
        )
    elif schema is None:
        schema = {"type": "object", "properties": {}} | ({"additionalProperties": False} if tool.strict else {})
        ledger.added(tool.key, "Messages requires a schema, even for a tool with no arguments.", "parameters")
    return present(name=tool.name, description=tool.description, input_schema=schema, strict=tool.strict)


def _vendor_tool(tool: VendorTool, ledger: Ledger) -> Json:
    if tool.context_size:
        ledger.dropped(tool.key, "Messages has no setting for how much a search reads.", "context_size")
    location = None if tool.location is None else {"type": "approximate"} | tool.location
    spelled = own_spelling(tool, ledger, VENDOR_TOOLS[tool.name])
    return spelled | present(allowed_domains=tool.allowed_domains, user_location=location)


def _fit_cache_marks(marked: list[tuple[Node, Json]], body: Json, ledger: Ledger) -> None:
    excess = max(len(marked) + (CONTROL in body) - MOST_CACHE_MARKS, 0)
    for node, wire in marked[:excess]:
        del wire[CONTROL]
        reason = f"Messages takes {MOST_CACHE_MARKS} cache breakpoints, so only the last are kept."
        ledger.dropped(node.key, reason, node.cache.field if node.cache else "")
    _fit_lifetimes(marked[excess:], body, ledger)


def _fit_lifetimes(marked: list[tuple[Node, Json]], body: Json, ledger: Ledger) -> None:
    marks = [(node.key, wire[CONTROL]) for node, wire in marked]
    if marks and CONTROL in body:
        (subject, last), automatic = marks[-1], body[CONTROL]
        ending = at(body, "messages", len(body["messages"]) - 1, "content")
        is_on_last_block = isinstance(ending, list) and ending[-1] is marked[-1][1]
        if is_on_last_block and last.get("ttl") == "1h" and automatic.get("ttl") != "1h":
            last["ttl"] = "5m"
            ledger.changed(subject, "The last block's breakpoint must last as long as the automatic one.")
        marks.append(("cache_mode", automatic))
    follows_short = False
    for subject, mark in marks:
        if mark.get("ttl") == "1h" and follows_short:
            mark["ttl"] = "5m"
            ledger.changed(subject, "A one-hour breakpoint cannot follow a five-minute one, so it lasts five minutes.")
        follows_short = mark.get("ttl") != "1h"
