"""Adapting settings to an OpenAI model, on either of its APIs."""

from playground.dialects.shared.adapting.settings import Adapter
from playground.dialects.shared.names import hashed
from playground.dialects.shared.openai import constraints
from playground.dialects.shared.openai.constraints import (
    MAX_USER_ID_LENGTH,
    NAMES,
    STRICT,
    WHILE_NOT_REASONING,
    is_reasoning,
)
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message, Text


def thinking_as_effort(fit: Adapter) -> None:
    """Turn Anthropic's thinking settings into an effort."""
    thinking, facts = fit.settings.thinking, fit.facts
    if thinking and facts and facts.efforts:
        if thinking in ("disabled", "between_tools"):
            fit.set("effort", "none", "Effort `none` is how OpenAI turns thinking off.")
        elif fit.settings.effort is None and not facts.reasons_by_default:
            fit.set("effort", "medium", f"{fit.model} thinks only when it is given an effort.")
    fit.drop("thinking", "thinking_budget", because="OpenAI has no {name}: the effort alone steers reasoning.")


def fit_settings(fit: Adapter, messages: list[Message], lifetimes: tuple[str, ...]) -> None:
    """Adapt the settings that both APIs have. Call it once the effort is settled."""
    settings, facts = fit.settings, fit.facts
    _output(fit, messages)
    if settings.top_logprobs and not settings.logprobs:
        fit.set("logprobs", True, "Alternatives come only with log probabilities.")
    if settings.cache_ttl not in (None, *lifetimes):
        fit.drop("cache_ttl", because=f"{fit.context.target.title} has no cache lifetime of {settings.cache_ttl}.")
    if facts is None:
        return
    if is_reasoning(facts, settings.effort):
        remedy = " Set the effort to `none` to send it." if "none" in facts.efforts else ""
        fit.drop(*WHILE_NOT_REASONING, because=f"{fit.model} refuses {{name}} while it reasons.{remedy}")
    fit.drop("top_k", because="OpenAI has no {name}.")
    fit.cap("max_tokens", facts.max_output)
    if not facts.verbosity:
        fit.drop("verbosity", because=f"{fit.model} has no {{name}}.")
    if not facts.cache_marks:
        fit.drop("cache_mode", "cache_ttl", because=f"{fit.model} caches by itself, and takes no {{name}}.")
    if constraints.refuses_retention(facts, settings.cache_retention):
        fit.drop("cache_retention", because=f"{fit.model} has no `in_memory` cache.")
    if settings.user_id and not constraints.takes_user_id(settings.user_id):
        because = f"The user id is over {MAX_USER_ID_LENGTH} characters long, so its hash is sent."
        fit.set("user_id", hashed(settings.user_id), because)
    if not facts.is_served_on(fit.context.target.dialect):
        reason = f"{fit.model} is not served on {fit.context.target.title}."
        fit.context.problem(reason)
        fit.context.shortfall(reason)


def _output(fit: Adapter, messages: list[Message]) -> None:
    settings = fit.settings
    fit.tidy_output()
    if settings.output_format == "json_schema":
        name = NAMES.fitted(settings.output_name or "response")
        fit.set("output_name", name, "An output schema needs a name of up to 64 letters, digits, `_` or `-`.")
        obstacle = fit.output_schema(STRICT) if settings.output_strict else None
        if obstacle:
            fit.drop("output_strict", because=f"Strict mode cannot take {obstacle}, so the schema is only a guide.")
    elif settings.output_format == "json_object" and fit.facts:
        texts = (part.text for message in messages for part in message.parts if isinstance(part, Text))
        if not any(map(constraints.mentions_json, texts)):
            fit.context.problem("JSON mode needs the word JSON in a message. Ask for JSON in the prompt.")


def note_prefill(messages: list[Message], context: WriteContext) -> None:
    """Report a last assistant message, which Anthropic continues and OpenAI does not."""
    if messages and messages[-1].role == "assistant" and context.target.facts and context.source in (None, "anthropic"):
        context.changed(messages[-1].key, "A last assistant message is not continued: the model starts a new reply.")
