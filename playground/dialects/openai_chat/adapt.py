"""Changing what Chat Completions can say but an OpenAI model would refuse."""

from playground.catalog import Model
from playground.dialects.openai_chat import constraints
from playground.dialects.openai_chat.constraints import IDS, MAX_STOPS, MAX_TOOLS
from playground.dialects.openai_chat.field_map import CACHE_LIFETIMES
from playground.dialects.shared.adapting.history import adapt_history
from playground.dialects.shared.adapting.settings import Adapter
from playground.dialects.shared.adapting.tools import adapt_tools
from playground.dialects.shared.openai import adapt as openai_adapt
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Conversation, Tool, VendorTool


def adapt(conversation: Conversation, context: WriteContext) -> Conversation:
    facts = context.target.facts
    conversation = adapt_tools(conversation, context, openai_constraints.NAMES, openai_constraints.STRICT, _lacks)
    messages = adapt_history(
        conversation, context, ids=IDS if facts else openai_constraints.ANY_ID, names=openai_constraints.NAMES
    )
    openai_adapt.note_prefill(messages, context)
    adapter = Adapter(conversation, context)
    adapter.tools = [tool for tool in adapter.tools if not isinstance(tool, VendorTool)]  # web search is an option here
    adapter.tool_settings()
    openai_adapt.thinking_as_effort(adapter)
    if facts:
        _effort(adapter, facts)
        _limits(adapter, facts)
    openai_adapt.adapt_settings(adapter, messages, CACHE_LIFETIMES)
    _speech(adapter)
    return conversation.replace(messages=messages, settings=adapter.settings)


def _lacks(tool: VendorTool, context: WriteContext) -> str | None:
    facts = context.target.facts
    if tool.name == "web_search" and (facts.chat_search if facts else context.source == context.target.dialect):
        return None
    reason = f"{context.target.model} has no `{tool.name}` tool on Chat Completions."
    if facts and not facts.only_on and tool.name != "text_editor":
        context.needs_other_api(reason)
    return reason


def _effort(adapter: Adapter, facts: Model) -> None:
    asked = adapter.settings.effort
    if asked == "max" and "max" in facts.efforts:
        adapter.context.needs_other_api("Chat Completions has no effort `max`.")
    if adapter.settings.thinking_display not in (None, "omitted") and facts.efforts:
        adapter.context.needs_other_api("Chat Completions never shows a model's thinking.")
    adapter.nearest_effort()
    if not any(isinstance(tool, Tool) and tool.freeform is None for tool in adapter.tools):
        return
    if facts.chat_tools == "never":
        reason = f"{adapter.model} takes no function tools on Chat Completions."
        adapter.context.problem(reason)
        adapter.context.needs_other_api(reason)
    elif constraints.tools_need_effort_none(facts, asked):
        adapter.set(
            "effort", "none", f"{adapter.model} takes tools on Chat Completions only with `reasoning_effort: none`."
        )
        if asked not in (None, "none"):
            adapter.context.needs_other_api(f"{adapter.model} cannot both reason and use tools on Chat Completions.")


def _limits(adapter: Adapter, facts: Model) -> None:
    settings = adapter.settings
    if not facts.stop:
        adapter.drop("stop", because=f"{adapter.model} refuses {{name}}.")
    if settings.stop and len(settings.stop) > MAX_STOPS:
        adapter.set(
            "stop", settings.stop[:MAX_STOPS], "OpenAI takes four stop sequences, so only the first four are sent."
        )
    if not facts.choices:
        adapter.drop("n", because=f"{adapter.model} gives one choice, and refuses {{name}}.")
    if constraints.refuses_metadata(settings.store):
        adapter.drop("metadata", because="Chat Completions takes `metadata` only with `store: true`.")
    if settings.service_tier == "ultrafast":
        adapter.set("service_tier", "fast", "Chat Completions has no tier above `fast`.")
    if not facts.supports_audio_output:
        adapter.drop("voice", "audio_format", because=f"{adapter.model} does not speak. Choose an audio model.")
    if len(adapter.tools) > MAX_TOOLS:
        adapter.context.problem(f"OpenAI takes at most {MAX_TOOLS} tools. Remove some.")


def _speech(adapter: Adapter) -> None:
    if adapter.settings.voice is None:
        adapter.drop("audio_format", because="There is no audio without a voice.")
        return
    adapter.set("audio_format", adapter.settings.audio_format or "wav", "A spoken reply needs a format.")
    if adapter.settings.stream and not constraints.can_stream_audio(adapter.settings.audio_format):
        adapter.drop("stream", because="Only `pcm16` audio can be streamed, so a spoken reply comes whole.")
