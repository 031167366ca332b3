"""Changing what Responses can say but an OpenAI model would refuse."""

from dataclasses import replace

from playground.dialects.openai_responses.constraints import IDS, MIN_TOKENS
from playground.dialects.openai_responses.field_map import CACHE_LIFETIMES, DIALECT, VENDOR_TOOLS
from playground.dialects.shared.adapting.history import adapt_history
from playground.dialects.shared.adapting.settings import Adapter
from playground.dialects.shared.adapting.tools import adapt_tools
from playground.dialects.shared.openai import adapt as openai_adapt
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Conversation, Extra, Message, Node, Part, Text, Thinking, VendorTool


def adapt(conversation: Conversation, context: WriteContext) -> Conversation:
    facts = context.target.facts
    conversation = adapt_tools(conversation, context, openai_constraints.NAMES, openai_constraints.STRICT, _lacks)
    messages = adapt_history(
        conversation, context, ids=IDS if facts else openai_constraints.ANY_ID, names=openai_constraints.NAMES
    )
    openai_adapt.note_prefill(messages, context)
    adapter = Adapter(conversation, context)
    settings = adapter.settings
    adapter.tool_settings()
    openai_adapt.thinking_as_effort(adapter)
    adapter.nearest_effort()
    _summary(adapter)
    openai_adapt.adapt_settings(adapter, messages, CACHE_LIFETIMES)
    if settings.store is None:
        adapter.set("store", False, "OpenAI keeps a response unless told not to. Set `store` to have it kept.")
    if facts and settings.max_tokens is not None and settings.max_tokens < MIN_TOKENS:
        adapter.set("max_tokens", MIN_TOKENS, f"Responses takes no token limit below {MIN_TOKENS}.")
    reasoned = {message.key for message in conversation.messages if _has_reasoning(message.parts)}
    if reasoned and facts:
        messages = [_replayable(m, bool(settings.store), context) if m.key in reasoned else m for m in messages]
    return conversation.replace(messages=messages, settings=settings)


def _lacks(tool: VendorTool, _: WriteContext) -> str | None:
    return None if tool.name in VENDOR_TOOLS else f"Responses has no `{tool.name}` tool."


def _summary(adapter: Adapter) -> None:
    if adapter.settings.thinking_display == "omitted":
        adapter.drop("thinking_display", because="Responses omits the summary unless it is asked for.")
    elif adapter.facts and not adapter.facts.efforts:
        adapter.drop("thinking_display", because=f"{adapter.model} does not reason, so there is nothing to summarize.")
    elif adapter.settings.thinking_display == "summarized":
        adapter.set("thinking_display", "auto", "On Responses, `auto` asks for the fullest summary that the model has.")


def _has_reasoning(parts: list[Part]) -> bool:
    return any(type(part) is Thinking and part.dialect == DIALECT for part in parts)


def _replayable(message: Message, is_stored: bool, context: WriteContext) -> Message:
    """Return the message without the reasoning that OpenAI would refuse.

    A reasoning item and the items after it are tied by their ids: OpenAI refuses either without the other.
    """
    parts: list[Part] = []
    for part in message.parts:
        if isinstance(part, Thinking) and not (is_stored or part.wire.get("encrypted_content")):
            context.dropped(
                part.key, "Reasoning that is not stored can be sent back only with its `encrypted_content`."
            )
        else:
            parts.append(part)
    while parts and isinstance(parts[-1], Thinking):
        context.dropped(parts.pop().key, "Reasoning cannot be sent back without the output that followed it.")
    if not _has_reasoning(parts):
        parts = [_without_item_id(part, context) for part in parts]
    return replace(message, parts=parts)


def _without_item_id(part: Part, context: WriteContext) -> Part:
    if isinstance(part, Text) and part.item:
        return replace(part, item=_without_id(part.item, context))
    return _without_id(part, context)


def _without_id[N: Node](node: N, context: WriteContext) -> N:
    if node.extra is None or "/id" not in node.extra.fields:
        return node
    context.dropped(node.key, "An item's id ties it to reasoning that is not sent.", "/id")
    return replace(node, extra=Extra(DIALECT, {at: value for at, value in node.extra.fields.items() if at != "/id"}))
