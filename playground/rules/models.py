"""Rules that depend on the model. They say nothing of a model that the catalog does not know."""

from collections.abc import Iterator

from playground import catalog
from playground.catalog import EFFORTS, Model
from playground.dialects.anthropic import constraints as anthropic
from playground.dialects.anthropic.field_map import SAMPLING, THINKING_OFF, THINKING_ON
from playground.dialects.openai_chat import constraints as openai_chat
from playground.dialects.shared.openai.constraints import (
    CHAT_SAMPLING_WHILE_REASONING,
    SAMPLING_WHILE_REASONING,
    is_reasoning,
)
from playground.model.findings import removing, safe, setting, unsafe
from playground.model.jsontext import Path
from playground.rules.context import LintContext
from playground.rules.examples import BUDGET, chat, function, messages, tool
from playground.rules.rule import ALL, CHAT, MESSAGES, OPENAI, RESPONSES, Violation, dropping, listed, rule


@rule(chat(model="o3"), warnings=ALL)
def retired_model(context: LintContext) -> Iterator[Violation]:
    """The vendor has shut the model down, and answers 404."""
    if context.facts and context.facts.is_retired:
        yield Violation(("model",), f"{context.model} was retired on {context.facts.retires}.")


@rule(messages(model="claude-haiku-4.5"), warnings=ALL)
def misspelt_model(context: LintContext) -> Iterator[Violation]:
    """The name differs from a known model's only in capitals, dots or spaces. A gateway may spell it so."""
    if catalog.find(context.model):
        return
    for known in catalog.current_models(context.dialect.vendor):
        if catalog.is_misspelling(context.model, known):
            yield Violation(
                ("model",), f"The vendor spells it `{known}`.", unsafe("Use that", setting(("model",), known))
            )


@rule(chat(model="gpt-5.5-pro"), OPENAI)
def model_not_on_this_api(context: LintContext) -> Iterator[Violation]:
    """The model is served only on OpenAI's other API."""
    if context.facts and not context.facts.is_served_on(context.dialect.name):
        message = f"{context.model} is not served on {context.dialect.title}."
        yield Violation(("model",), message, is_sure=context.dialect.name in CHAT)


@rule(chat(max_tokens=100), CHAT)
def legacy_max_tokens(context: LintContext) -> Iterator[Violation]:
    """Models that can reason take `max_completion_tokens`, not `max_tokens`."""
    limit = context.get("max_tokens")
    if context.facts and context.facts.efforts and limit is not None:
        new = setting(("max_completion_tokens",), context.get("max_completion_tokens") or limit)
        fix = safe("Rename it", removing(("max_tokens",)), new)
        yield Violation(("max_tokens",), f"{context.model} takes `max_completion_tokens`, not `max_tokens`.", fix)


@rule(messages(max_tokens=200_000), MESSAGES, ALL)
def max_tokens_too_large(context: LintContext) -> Iterator[Violation]:
    """The token limit is above the most that the model can write. It is not the context window."""
    path, limit = context.setting("max_tokens")
    if limit is None and context.dialect.name in CHAT:
        path = ("max_tokens",)
        limit = context.get("max_tokens")
    if context.facts and type(limit) is int and limit > context.facts.max_output:
        most = context.facts.max_output
        is_sure = not any(beta.startswith("output-") for beta in context.betas or ())
        fix = safe(f"Set it to {most}", setting(path, most))
        yield Violation(path, f"{context.model} writes at most {most:,} tokens.", fix, is_sure)


@rule(chat(reasoning_effort="high", temperature=0.2), OPENAI + MESSAGES)
def sampling_while_reasoning(context: LintContext) -> Iterator[Violation]:
    """While a model reasons it refuses sampling settings, penalties and log probabilities."""
    dialect = context.dialect.name
    facts = context.facts
    if dialect in MESSAGES:
        if context.get("thinking", "type") not in THINKING_ON or not _takes_sampling(context):
            return
        top_p = context.get("top_p")
        harmless = {
            "temperature": 1,
            "top_k": None,
            "top_p": top_p if type(top_p) in (int, float) and top_p >= 0.95 else 1,
        }
    elif facts and is_reasoning(facts, context.setting("effort")[1]):
        harmless = CHAT_SAMPLING_WHILE_REASONING if dialect in CHAT else SAMPLING_WHILE_REASONING
    else:
        return
    for name, value in harmless.items():
        if context.get(name) not in (None, value):
            fix = dropping((name,))
            if name == "logprobs" and "top_logprobs" in context.body:
                fix.patch.append(removing(("top_logprobs",)))
            is_sure = dialect not in RESPONSES or name == "top_p"
            yield Violation((name,), f"{context.model} refuses `{name}` while it reasons.", fix, is_sure)


def _takes_sampling(context: LintContext) -> bool:
    """Whether the model and the API version take sampling settings at all. If not, another rule says so."""
    return not anthropic.version_refuses_sampling(context.api_version or "") and (
        context.facts is None or context.facts.sampling
    )


@rule(messages(temperature=0.4, top_p=0.8), MESSAGES)
def temperature_with_top_p(context: LintContext) -> Iterator[Violation]:
    """Claude 4.5 and 4.6 take `temperature` or `top_p`, not both."""
    reason = anthropic.top_p_refusal(context.model, context.get("temperature"), context.get("top_p"))
    if reason and context.facts and _takes_sampling(context):
        yield Violation(("top_p",), reason, dropping(("top_p",)))


@rule(chat(stop=["END"]), CHAT + MESSAGES, RESPONSES)
def unsupported_parameter(context: LintContext) -> Iterator[Violation]:
    """The API has the field, but this model refuses it."""
    if context.facts is None:
        return
    refusals = _claude_refusals if context.dialect.name in MESSAGES else _openai_refusals
    for path, is_sure in refusals(context, context.facts):
        if context.get(*path) is not None:
            verb = "refuses" if is_sure else "is not known to take"
            yield Violation(path, f"{context.model} {verb} `{path[-1]}`.", dropping(path), is_sure)


def _openai_refusals(context: LintContext, facts: Model) -> Iterator[tuple[Path, bool]]:
    """Each field that the model does not take, and whether that is sure."""
    if context.dialect.name in CHAT:
        if not facts.stop and context.get("stop"):
            yield ("stop",), True
        if not facts.choices:
            yield ("n",), False
        if not facts.chat_search:
            yield ("web_search_options",), True
        if not facts.supports_audio_output:
            yield ("audio",), False
    path, verbosity = context.setting("verbosity")
    if not facts.verbosity and verbosity != "medium":
        yield path, False


def _claude_refusals(context: LintContext, facts: Model) -> Iterator[tuple[Path, bool]]:
    # From the version that refuses them on every model, `sampling-removed` reports them.
    if not facts.sampling and not anthropic.version_refuses_sampling(context.api_version or ""):
        yield from (((name,), True) for name in SAMPLING if context.get(name) != 1 or name == "top_k")
    if context.get("speed") == "fast" and not facts.fast:
        yield ("speed",), facts.fast is False


@rule(chat(reasoning_effort="max"), CHAT + MESSAGES, RESPONSES)
def unsupported_effort(context: LintContext) -> Iterator[Violation]:
    """Each model has its own effort levels, and some have none."""
    path, effort = context.setting("effort")
    facts = context.facts
    dialect = context.dialect.name
    if facts is None or effort not in EFFORTS or (dialect in MESSAGES and effort in EFFORTS[:2]):
        return
    levels = facts.efforts_on(dialect)
    if effort not in levels:
        nearest = facts.nearest_effort(effort, dialect)
        fix = safe(f"Use `{nearest}`", setting(path, nearest)) if nearest else dropping(path)
        remedy = f" It takes {listed(levels)}." if levels else ""
        message = f"{context.model} has no effort `{effort}`.{remedy}"
        yield Violation(path, message, fix, bool(levels) or facts.chat_search or dialect in MESSAGES)
    elif reason := anthropic.effort_refusal(context.model, facts, context.get("thinking", "type"), effort):
        highest = anthropic.MAX_EFFORT_WITHOUT_THINKING
        yield Violation(path, reason, safe(f"Use `{highest}`", setting(path, highest)))


@rule(chat(model="gpt-6-luna", tools=[function()]), CHAT)
def tools_while_reasoning(context: LintContext) -> Iterator[Violation]:
    """From GPT-5.4, Chat Completions refuses function tools while the model reasons. Responses takes both."""
    facts = context.facts
    effort = context.get("reasoning_effort")
    if not facts or all(path[-1] == "custom" for path, _ in context.index.tools):
        return
    if facts.chat_tools == "never":
        yield Violation(("tools",), f"{context.model} takes function tools only on Responses. Convert the request.")
    elif openai_chat.tools_need_effort_none(facts, effort):
        fix = safe("Set `reasoning_effort` to `none`", setting(("reasoning_effort",), "none"))
        message = f"{context.model} takes function tools here only with effort `none`. Responses takes both."
        yield Violation(("tools" if effort is None else "reasoning_effort",), message, fix)


@rule(messages(model="claude-opus-5-6", thinking=BUDGET), MESSAGES)
def unsupported_thinking(context: LintContext) -> Iterator[Violation]:
    """Newer models take only `adaptive` thinking, and older ones only a budget."""
    kind = context.get("thinking", "type")
    facts = context.facts
    if facts and kind in (*THINKING_ON, *THINKING_OFF) and kind not in facts.thinking:
        alike = anthropic.nearest_thinking(facts, kind)
        kept = {name: value for name, value in context.get("thinking").items() if name != "budget_tokens"}
        new = kept | (BUDGET if alike == "enabled" else {"type": alike})
        fix = safe(f"Use `{alike}`", setting(("thinking",), new)) if alike else dropping(("thinking",))
        yield Violation(
            ("thinking", "type"), f"{context.model} takes {listed(facts.thinking)} thinking, not `{kind}`.", fix
        )


@rule(messages(model="claude-opus-5-6", tools=[tool()], tool_choice={"type": "any"}), MESSAGES)
def forced_tool_refused(context: LintContext) -> Iterator[Violation]:
    """The newest models cannot be forced to call a tool, and none can be while thinking has a budget."""
    if context.get("tool_choice", "type") in ("any", "tool"):
        kept = {name: value for name, value in context.get("tool_choice").items() if name != "name"}
        fix = unsafe("Let the model choose", setting(("tool_choice",), kept | {"type": "auto"}))
        obstacle = anthropic.forced_tool_obstacle(context.facts, context.get("thinking", "type"))
        if obstacle == "model":
            yield Violation(("tool_choice",), f"{context.model} cannot be forced to call a tool.", fix)
        elif obstacle == "thinking":
            yield Violation(("tool_choice",), "A tool cannot be forced while thinking has a budget.", fix)
