"""A conversation to a Chat Completions request."""

from typing import Any

from playground.dialects.openai_chat.spelling import OLDER_SETTINGS, SETTINGS
from playground.dialects.openai_chat.write_messages import write_messages
from playground.dialects.shared.caching import drop_mark
from playground.dialects.shared.ledger import Ledger
from playground.dialects.shared.tools import own_spelling
from playground.model.conversation import AnyTool, Conversation, Opaque, Tool, VendorTool
from playground.model.jsontext import Json, present
from playground.model.settings import NamedTool, Settings


def write_request(conversation: Conversation, ledger: Ledger) -> Json:
    body: Json = {}
    ledger.set(body, "model", "/model", ledger.target.model or None)
    body["messages"] = write_messages(conversation.messages, ledger)
    _tools(conversation.tools, body, ledger)
    _tool_choice(conversation, body, ledger)
    _settings(conversation.settings, body, ledger)
    has_options = (
        conversation.extra and ledger.source == "openai-chat" and "/stream_options" in conversation.extra.fields
    )
    if body.get("stream") and not has_options and not ledger.faithful:
        ledger.set(body, "include_usage", "/stream_options/include_usage", True)
        ledger.added("include_usage", "A stream has no token counts unless it asks for them.")
    return body


def _settings(settings: Settings, body: Json, ledger: Ledger) -> None:
    spelling = dict(SETTINGS)
    for name, older in OLDER_SETTINGS.items():
        wants_older = ledger.as_read.get(name) == older[0] if ledger.faithful else ledger.target.compatible
        if wants_older:
            spelling[name] = older
    ledger.set_all(body, settings, spelling)
    ledger.set(body, "stop", "/stop", settings.stop)
    if settings.voice and ("modalities" in ledger.as_read or not ledger.faithful):
        ledger.set(body, "modalities", "/modalities", ["text", "audio"])


def _tool_choice(conversation: Conversation, body: Json, ledger: Ledger) -> None:
    def reference(name: str) -> Json:
        is_custom = any(isinstance(t, Tool) and t.name == name and t.freeform is not None for t in conversation.tools)
        kind = "custom" if is_custom else "function"
        return {"type": kind, kind: {"name": name}}

    choice: Any = conversation.settings.tool_choice
    is_legacy = ledger.faithful and ledger.as_read.get("tool_choice") == "/function_call"
    if isinstance(choice, NamedTool):
        choice = {"name": choice.name} if is_legacy else reference(choice.name)
    elif (allowed := conversation.settings.allowed_tools) is not None and choice != "none":
        narrowed = {"mode": choice or "auto", "tools": [reference(name) for name in allowed]}
        choice = {"type": "allowed_tools", "allowed_tools": narrowed}
        ledger.places["allowed_tools"] = "/tool_choice"
    ledger.set(body, "tool_choice", "/function_call" if is_legacy else "/tool_choice", choice)


def _tools(tools: list[AnyTool], body: Json, ledger: Ledger) -> None:
    written: list[Any] = []
    for tool in tools:
        drop_mark(tool, ledger)
        if isinstance(tool, Opaque):
            ledger.opaque(tool, "tool", written, "/tools")
        elif isinstance(tool, VendorTool):
            _web_search(tool, body, ledger)
        elif ledger.faithful and tool.key.startswith("/functions/"):
            body.setdefault("functions", []).append(ledger.place(tool, _function(tool), tool.key))
        else:
            kind, inner = ("function", _function(tool)) if tool.freeform is None else ("custom", _custom(tool))
            written.append(ledger.place(tool, {"type": kind, kind: inner}, f"/tools/{len(written)}"))
    ledger.set(body, "tools", "/tools", written or None)


def _function(tool: Tool) -> Json:
    return present(name=tool.name, description=tool.description, parameters=tool.parameters, strict=tool.strict)


def _custom(tool: Tool) -> Json:
    grammar = dict(tool.freeform or {})
    form = present(type=grammar.pop("type", None), grammar=grammar or None)
    return present(name=tool.name, description=tool.description, format=form or None)


def _web_search(tool: VendorTool, body: Json, ledger: Ledger) -> None:
    if tool.name != "web_search":
        ledger.dropped(tool.key, f"Chat Completions has no `{tool.name}` tool.")
        return
    location = None if tool.location is None else {"type": "approximate", "approximate": tool.location}
    options = own_spelling(tool, ledger, {}) | present(search_context_size=tool.context_size, user_location=location)
    body["web_search_options"] = ledger.place(tool, options, "/web_search_options")
    if tool.allowed_domains:
        ledger.dropped(tool.key, "Chat Completions cannot limit a search to some domains.", "allowed_domains")
