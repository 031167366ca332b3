"""A conversation to a Responses request."""

from typing import Any

from playground.dialects.openai_responses.spelling import DIALECT, LOGPROBS, SETTINGS, VENDOR_TOOLS
from playground.dialects.openai_responses.write_items import bare_text, write_items
from playground.dialects.shared.caching import drop_mark
from playground.dialects.shared.ledger import Ledger
from playground.dialects.shared.tools import own_spelling
from playground.model.conversation import AnyTool, Conversation, Message, Opaque, Tool, VendorTool
from playground.model.jsontext import Json, present
from playground.model.settings import NamedTool


def write_request(conversation: Conversation, ledger: Ledger) -> Json:
    body: Json = {}
    ledger.set(body, "model", "/model", ledger.target.model or None)
    messages = conversation.messages
    if messages and messages[0].role == "system" and _as_string(messages[0], "instructions", body, ledger):
        messages = messages[1:]
    is_string = len(messages) == 1 and messages[0].key == "/input" and messages[0].role == "user"
    had_none = ledger.source == DIALECT and "input" not in ledger.as_read and not messages
    if not (is_string and _as_string(messages[0], "input", body, ledger)) and not had_none:
        body["input"] = write_items(messages, ledger)
    ledger.set(body, "tools", "/tools", _tools(conversation.tools, ledger) or None)
    ledger.set(body, "tool_choice", "/tool_choice", _tool_choice(conversation, ledger))
    spelling = dict(SETTINGS)
    if ledger.faithful and ledger.as_read.get("user_id") == "/user":
        spelling["user_id"] = ("/user", (str,))
    ledger.set_all(body, conversation.settings, spelling)
    if conversation.settings.logprobs is not None:
        _ask_for_logprobs(conversation, body, ledger)
    return body


def _as_string(message: Message, name: str, body: Json, ledger: Ledger) -> bool:
    """What was read as an item stays one: unlike `instructions`, an item outlives its own response."""
    text = None if message.extra or message.key.startswith("/input/") else bare_text(message.parts)
    if text:
        body[name] = text.text
        ledger.places[message.key] = ledger.places[text.key] = f"/{name}"
    return bool(text)


def _ask_for_logprobs(conversation: Conversation, body: Json, ledger: Ledger) -> None:
    extra = conversation.extra
    given = extra.fields.get("/include") if extra and extra.dialect == DIALECT else None
    include = list(given) if isinstance(given, list) else []
    if conversation.settings.logprobs and LOGPROBS not in include:
        include.append(LOGPROBS)
    ledger.set(body, "logprobs", "/include", include or None)


def _tool_choice(conversation: Conversation, ledger: Ledger) -> Any:
    def reference(name: str) -> Json:
        for tool in conversation.tools:
            if isinstance(tool, VendorTool) and tool.name == name and name in VENDOR_TOOLS:
                return {"type": "web_search_preview" if name == "web_search" else VENDOR_TOOLS[tool.name]["type"]}
            if isinstance(tool, Tool) and tool.name == name and tool.freeform is not None:
                return {"type": "custom", "name": name}
        return {"type": "function", "name": name}

    choice, allowed = conversation.settings.tool_choice, conversation.settings.allowed_tools
    if isinstance(choice, NamedTool):
        return reference(choice.name)
    if allowed is None or choice == "none":
        return choice
    ledger.places["allowed_tools"] = "/tool_choice"
    return {"type": "allowed_tools", "mode": choice or "auto", "tools": [reference(name) for name in allowed]}


def _tools(tools: list[AnyTool], ledger: Ledger) -> list[Any]:
    written: list[Any] = []
    for tool in tools:
        drop_mark(tool, ledger)
        if isinstance(tool, Opaque):
            ledger.opaque(tool, "tool", written, "/tools")
        elif wire := _function(tool, ledger) if isinstance(tool, Tool) else _vendor_tool(tool, ledger):
            written.append(ledger.place(tool, wire, f"/tools/{len(written)}"))
    return written


def _function(tool: Tool, ledger: Ledger) -> Json:
    if tool.freeform is not None:
        return present(type="custom", name=tool.name, description=tool.description, format=tool.freeform or None)
    strict = None if tool.strict and tool.strict_by_default else tool.strict
    if tool.strict is None:
        strict = False
        ledger.added(tool.key, "On Responses a tool is strict unless it says otherwise.", "strict")
    wire = present(
        type="function", name=tool.name, description=tool.description, parameters=tool.parameters, strict=strict
    )
    return wire if ledger.faithful else wire | {"parameters": tool.parameters}


def _vendor_tool(tool: VendorTool, ledger: Ledger) -> Json | None:
    if tool.name not in VENDOR_TOOLS:
        ledger.dropped(tool.key, f"Responses has no `{tool.name}` tool.")
        return None
    return own_spelling(tool, ledger, VENDOR_TOOLS[tool.name]) | present(
        filters=None if tool.allowed_domains is None else {"allowed_domains": tool.allowed_domains},
        user_location=None if tool.location is None else {"type": "approximate"} | tool.location,
        search_context_size=tool.context_size,
    )
