"""Changing what Chat Completions can say but an OpenAI model would refuse."""

from playground.catalog import Model
from playground.dialects.openai_chat import constraints
from playground.dialects.openai_chat.constraints import IDS, MAX_STOPS, MAX_TOOLS
from playground.dialects.openai_chat.field_map import CACHE_LIFETIMES
from playground.dialects.shared.adapting.history import fit_history
from playground.dialects.shared.adapting.settings import Adapter
from playground.dialects.shared.adapting.tools import fit_tools
from playground.dialects.shared.openai import adapt as openai_adapt
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Conversation, Tool, VendorTool


def adapt(conversation: Conversation, context: WriteContext) -> Conversation:
    facts = context.target.facts
    conversation = fit_tools(conversation, context, openai_constraints.NAMES, openai_constraints.STRICT, _lacks)
    messages = fit_history(
        conversation, context, ids=IDS if facts else openai_constraints.ANY_ID, names=openai_constraints.NAMES
    )
    openai_adapt.note_prefill(messages, context)
    fit = Adapter(conversation, context)
    fit.tools = [tool for tool in fit.tools if not isinstance(tool, VendorTool)]  # web search is an option here
    fit.tool_settings()
    openai_adapt.thinking_as_effort(fit)
    if facts:
        _effort(fit, facts)
        _limits(fit, facts)
    openai_adapt.fit_settings(fit, messages, CACHE_LIFETIMES)
    _speech(fit)
    return conversation.replace(messages=messages, settings=fit.settings)


def _lacks(tool: VendorTool, context: WriteContext) -> str | None:
    facts = context.target.facts
    if tool.name == "web_search" and (facts.chat_search if facts else context.source == context.target.dialect):
        return None
    reason = f"{context.target.model} has no `{tool.name}` tool on Chat Completions."
    if facts and not facts.only_on and tool.name != "text_editor":
        context.shortfall(reason)
    return reason


def _effort(fit: Adapter, facts: Model) -> None:
    asked = fit.settings.effort
    if asked == "max" and "max" in facts.efforts:
        fit.context.shortfall("Chat Completions has no effort `max`.")
    if fit.settings.thinking_display not in (None, "omitted") and facts.efforts:
        fit.context.shortfall("Chat Completions never shows a model's thinking.")
    fit.nearest_effort()
    if not any(isinstance(tool, Tool) and tool.freeform is None for tool in fit.tools):
        return
    if facts.chat_tools == "never":
        reason = f"{fit.model} takes no function tools on Chat Completions."
        fit.context.problem(reason)
        fit.context.shortfall(reason)
    elif constraints.tools_need_effort_none(facts, asked):
        fit.set("effort", "none", f"{fit.model} takes tools on Chat Completions only with `reasoning_effort: none`.")
        if asked not in (None, "none"):
            fit.context.shortfall(f"{fit.model} cannot both reason and use tools on Chat Completions.")


def _limits(fit: Adapter, facts: Model) -> None:
    settings = fit.settings
    if not facts.stop:
        fit.drop("stop", because=f"{fit.model} refuses {{name}}.")
    if settings.stop and len(settings.stop) > MAX_STOPS:
        fit.set("stop", settings.stop[:MAX_STOPS], "OpenAI takes four stop sequences, so only the first four are sent.")
    if not facts.choices:
        fit.drop("n", because=f"{fit.model} gives one choice, and refuses {{name}}.")
    if constraints.refuses_metadata(settings.store):
        fit.drop("metadata", because="Chat Completions takes `metadata` only with `store: true`.")
    if settings.service_tier == "ultrafast":
        fit.set("service_tier", "fast", "Chat Completions has no tier above `fast`.")
    if not facts.supports_audio_output:
        fit.drop("voice", "audio_format", because=f"{fit.model} does not speak. Choose an audio model.")
    if len(fit.tools) > MAX_TOOLS:
        fit.context.problem(f"OpenAI takes at most {MAX_TOOLS} tools. Remove some.")


def _speech(fit: Adapter) -> None:
    if fit.settings.voice is None:
        fit.drop("audio_format", because="There is no audio without a voice.")
        return
    fit.set("audio_format", fit.settings.audio_format or "wav", "A spoken reply needs a format.")
    if fit.settings.stream and not constraints.can_stream_audio(fit.settings.audio_format):
        fit.drop("stream", because="Only `pcm16` audio can be streamed, so a spoken reply comes whole.")
