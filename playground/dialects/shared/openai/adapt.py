"""Adapting settings to an OpenAI model, on either of its APIs."""

from playground.dialects.shared.adapting.settings import Adapter
from playground.dialects.shared.names import hashed
from playground.dialects.shared.openai import constraints
from playground.dialects.shared.openai.constraints import (
    CHAT_SAMPLING_WHILE_REASONING,
    MAX_USER_ID_LENGTH,
    NAMES,
    STRICT,
    is_reasoning,
)
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message, Text


def thinking_as_effort(adapter: Adapter) -> None:
    """Turn Anthropic's thinking settings into an effort."""
    thinking = adapter.settings.thinking
    facts = adapter.facts
    if thinking and facts and facts.efforts:
        if thinking in ("disabled", "between_tools"):
            adapter.set("effort", "none", "Effort `none` is how OpenAI turns thinking off.")
        elif adapter.settings.effort is None and not facts.reasons_by_default:
            adapter.set("effort", "medium", f"{adapter.model} thinks only when it is given an effort.")
    adapter.drop("thinking", "thinking_budget", because="OpenAI has no {name}: the effort alone steers reasoning.")


def adapt_settings(adapter: Adapter, messages: list[Message], lifetimes: tuple[str, ...]) -> None:
    """Adapt the settings that both APIs have. Call it once the effort is settled."""
    settings = adapter.settings
    facts = adapter.facts
    _output(adapter, messages)
    if settings.top_logprobs and not settings.logprobs:
        adapter.set("logprobs", True, "Alternatives come only with log probabilities.")
    if settings.cache_ttl not in (None, *lifetimes):
        adapter.drop(
            "cache_ttl", because=f"{adapter.context.target.title} has no cache lifetime of {settings.cache_ttl}."
        )
    if facts is None:
        return
    if is_reasoning(facts, settings.effort):
        remedy = " Set the effort to `none` to send it." if "none" in facts.efforts else ""
        refused = [name for name in CHAT_SAMPLING_WHILE_REASONING if hasattr(settings, name)]
        adapter.drop(*refused, "top_logprobs", because=f"{adapter.model} refuses {{name}} while it reasons.{remedy}")
    adapter.drop("top_k", because="OpenAI has no {name}.")
    adapter.cap("max_tokens", facts.max_output)
    if not facts.verbosity:
        adapter.drop("verbosity", because=f"{adapter.model} has no {{name}}.")
    if not facts.cache_marks:
        adapter.drop("cache_mode", "cache_ttl", because=f"{adapter.model} caches by itself, and takes no {{name}}.")
    if constraints.refuses_retention(facts, settings.cache_retention):
        adapter.drop("cache_retention", because=f"{adapter.model} has no `in_memory` cache.")
    if settings.user_id and not constraints.takes_user_id(settings.user_id):
        because = f"The user id is over {MAX_USER_ID_LENGTH} characters long, so its hash is sent."
        adapter.set("user_id", hashed(settings.user_id), because)
    if not facts.is_served_on(adapter.context.target.dialect):
        reason = f"{adapter.model} is not served on {adapter.context.target.title}."
        adapter.context.problem(reason)
        adapter.context.needs_other_api(reason)


def _output(adapter: Adapter, messages: list[Message]) -> None:
    settings = adapter.settings
    adapter.tidy_output()
    if settings.output_format == "json_schema":
        name = NAMES.repaired(settings.output_name or "response")
        adapter.set("output_name", name, "An output schema needs a name of up to 64 letters, digits, `_` or `-`.")
        obstacle = adapter.output_schema(STRICT) if settings.output_strict else None
        if obstacle:
            adapter.drop("output_strict", because=f"Strict mode cannot take {obstacle}, so the schema is only a guide.")
    elif settings.output_format == "json_object" and adapter.facts:
        texts = (part.text for message in messages for part in message.parts if isinstance(part, Text))
        if not any(map(constraints.mentions_json, texts)):
            adapter.context.problem("JSON mode needs the word JSON in a message. Ask for JSON in the prompt.")


def note_prefill(messages: list[Message], context: WriteContext) -> None:
    """Report a last assistant message, which Anthropic continues and OpenAI does not."""
    if messages and messages[-1].role == "assistant" and context.target.facts and context.source in (None, "anthropic"):
        context.changed(messages[-1].key, "A last assistant message is not continued: the model starts a new reply.")
