"""What OpenAI's models refuse, on either of its APIs."""

from playground.catalog import Model
from playground.dialects.shared.adapt import Adapter
from playground.dialects.shared.names import Names, hashed
from playground.dialects.shared.reading import NUMBER, FieldMap
from playground.dialects.shared.schemas import FORMATS, StrictSubset
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message, Text

MAX_USER_ID_LENGTH = 128
NAMES = Names(64)
ANY_ID = Names(4096, r"\s\S")  # some compatible servers carry a signature in a call's id
STRICT = StrictSubset(
    lambda keyword, value: keyword in ("allOf", "default") or (keyword == "format" and value not in FORMATS),
    optional_properties=False,
    recursion=True,
    any_root=False,
    bare_references=True,
)

SETTINGS: FieldMap = {
    "stream": ("/stream", (bool,)),
    "temperature": ("/temperature", NUMBER),
    "top_p": ("/top_p", NUMBER),
    "top_logprobs": ("/top_logprobs", (int,)),
    "parallel_calls": ("/parallel_tool_calls", (bool,)),
    "cache_mode": ("/prompt_cache_options/mode", (str,)),
    "cache_ttl": ("/prompt_cache_options/ttl", (str,)),
    "cache_key": ("/prompt_cache_key", (str,)),
    "cache_retention": ("/prompt_cache_retention", (str,)),
    "user_id": ("/safety_identifier", (str,)),
    "store": ("/store", (bool,)),
    "metadata": ("/metadata", (dict,)),
    "moderation": ("/moderation", (dict,)),
    "service_tier": ("/service_tier", (str,)),
}
"""Those that both APIs spell alike."""

WHILE_NOT_REASONING = ("temperature", "top_p", "frequency_penalty", "presence_penalty", "logprobs", "top_logprobs")


def thinking_as_effort(fit: Adapter) -> None:
    thinking, facts = fit.settings.thinking, fit.facts
    if thinking and facts and facts.efforts:
        if thinking in ("disabled", "between_tools"):
            fit.set("effort", "none", "Effort `none` is how OpenAI turns thinking off.")
        elif fit.settings.effort is None and not facts.reasons_by_default:
            fit.set("effort", "medium", f"{fit.model} thinks only when it is given an effort.")
    fit.drop("thinking", "thinking_budget", because="OpenAI has no {name}: the effort alone steers reasoning.")


def is_reasoning(facts: Model, effort: object) -> bool:
    return bool(facts.efforts) and (facts.reasons_by_default if effort is None else effort != "none")


def fit_settings(fit: Adapter, messages: list[Message], lifetimes: tuple[str, ...]) -> None:
    """Call it once the effort is settled."""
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
    elif settings.cache_retention == "in_memory":
        fit.drop("cache_retention", because=f"{fit.model} has no `in_memory` cache.")
    if settings.user_id and len(settings.user_id) > MAX_USER_ID_LENGTH:
        because = f"The user id is over {MAX_USER_ID_LENGTH} characters long, so its hash is sent."
        fit.set("user_id", hashed(settings.user_id), because)
    if facts.only_on not in (None, fit.context.target.dialect):
        fit.context.problem(reason := f"{fit.model} is not served on {fit.context.target.title}.")
        fit.context.shortfall(reason)


def _output(fit: Adapter, messages: list[Message]) -> None:
    settings = fit.settings
    fit.tidy_output()
    if settings.output_format == "json_schema":
        name = NAMES.fitted(settings.output_name or "response")
        fit.set("output_name", name, "An output schema needs a name of up to 64 letters, digits, `_` or `-`.")
        if settings.output_strict and (obstacle := fit.output_schema(STRICT)):
            fit.drop("output_strict", because=f"Strict mode cannot take {obstacle}, so the schema is only a guide.")
    elif settings.output_format == "json_object" and fit.facts:
        texts = (part.text for message in messages for part in message.parts if isinstance(part, Text))
        if not any("json" in text.lower() for text in texts):
            fit.context.problem("JSON mode needs the word JSON in a message. Ask for JSON in the prompt.")


def note_prefill(messages: list[Message], context: WriteContext) -> None:
    """A last assistant message means the same on both of OpenAI's APIs, and something else at Anthropic."""
    if messages and messages[-1].role == "assistant" and context.target.facts and context.source in (None, "anthropic"):
        context.changed(messages[-1].key, "A last assistant message is not continued: the model starts a new reply.")
