"""Rules that depend on the model. They say nothing of a model that the catalog does not know."""

from collections.abc import Iterator
from datetime import date

from playground import catalog
from playground.catalog import EFFORTS, Model
from playground.dialects.anthropic.limits import FIXED_SAMPLING_SINCE
from playground.dialects.anthropic.spelling import SAMPLING, THINKING_OFF, THINKING_ON
from playground.dialects.shared.openai_rules import is_reasoning
from playground.model.findings import removing, safe, setting, unsafe
from playground.model.jsontext import Path
from playground.rules.examples import BUDGET, chat, function, messages, tool
from playground.rules.rule import ALL, CHAT, MESSAGES, OPENAI, RESPONSES, Fault, dropping, listed, rule
from playground.rules.subject import Subject


@rule(chat(model="o3"), warnings=ALL)
def retired_model(subject: Subject) -> Iterator[Fault]:
    """The vendor has shut the model down, and answers 404."""
    if subject.facts and subject.facts.retires and subject.facts.retires <= date.today():
        yield Fault(("model",), f"{subject.model} was retired on {subject.facts.retires}.")


@rule(messages(model="claude-haiku-4.5"), warnings=ALL)
def misspelt_model(subject: Subject) -> Iterator[Fault]:
    """The name differs from a known model's only in capitals, dots or spaces. A gateway may spell it so."""
    for known in () if catalog.find(subject.model) else catalog.current_models(subject.wire.vendor):
        if _letters(known) == _letters(subject.model):
            yield Fault(("model",), f"The vendor spells it `{known}`.", unsafe("Use that", setting(("model",), known)))


def _letters(model: str) -> str:
    return "".join(filter(str.isalnum, model[:100].lower()))


@rule(chat(model="gpt-5.5-pro"), OPENAI)
def model_not_on_this_api(subject: Subject) -> Iterator[Fault]:
    """The model is served only on OpenAI's other API."""
    if subject.facts and subject.facts.only_on not in (None, subject.wire.dialect):
        message = f"{subject.model} is not served on {subject.wire.title}."
        yield Fault(("model",), message, is_sure=subject.wire.dialect in CHAT)


@rule(chat(max_tokens=100), CHAT)
def legacy_max_tokens(subject: Subject) -> Iterator[Fault]:
    """Models that can reason take `max_completion_tokens`, not `max_tokens`."""
    if subject.facts and subject.facts.efforts and (limit := subject.get("max_tokens")) is not None:
        new = setting(("max_completion_tokens",), subject.get("max_completion_tokens") or limit)
        fix = safe("Rename it", removing(("max_tokens",)), new)
        yield Fault(("max_tokens",), f"{subject.model} takes `max_completion_tokens`, not `max_tokens`.", fix)


@rule(messages(max_tokens=200_000), MESSAGES, OPENAI)
def max_tokens_too_large(subject: Subject) -> Iterator[Fault]:
    """The token limit is above the most that the model can write. It is not the context window."""
    path, limit = subject.setting("max_tokens")
    if limit is None and subject.wire.dialect in CHAT:
        path, limit = ("max_tokens",), subject.get("max_tokens")
    if subject.facts and type(limit) is int and limit > (most := subject.facts.max_output):
        is_sure = not any(beta.startswith("output-") for beta in subject.betas or ())
        fix = safe(f"Set it to {most}", setting(path, most))
        yield Fault(path, f"{subject.model} writes at most {most:,} tokens.", fix, is_sure)


@rule(chat(reasoning_effort="high", temperature=0.2), ALL)
def sampling_while_reasoning(subject: Subject) -> Iterator[Fault]:
    """While a model reasons it refuses sampling settings, penalties and log probabilities."""
    dialect, facts = subject.wire.dialect, subject.facts
    if dialect in MESSAGES:
        if subject.get("thinking", "type") not in THINKING_ON or not _takes_sampling(subject):
            return
        top_p = subject.get("top_p")
        harmless = {
            "temperature": 1,
            "top_k": None,
            "top_p": top_p if type(top_p) in (int, float) and top_p >= 0.95 else 1,
        }
    elif facts and is_reasoning(facts, subject.setting("effort")[1]):
        harmless = {"temperature": 1, "top_p": 1}
        if dialect in CHAT:
            harmless |= {"frequency_penalty": 0, "presence_penalty": 0, "logit_bias": {}, "logprobs": False}
    else:
        return
    for name, value in harmless.items():
        if subject.get(name) not in (None, value):
            fix = dropping((name,))
            if name == "logprobs" and "top_logprobs" in subject.body:
                fix.patch.append(removing(("top_logprobs",)))
            is_sure = dialect not in RESPONSES or name == "top_p"
            yield Fault((name,), f"{subject.model} refuses `{name}` while it reasons.", fix, is_sure)


def _takes_sampling(subject: Subject) -> bool:
    """If not, another rule says so."""
    return (subject.api_version or "") < FIXED_SAMPLING_SINCE and (subject.facts is None or subject.facts.sampling)


@rule(messages(temperature=0.4, top_p=0.8), MESSAGES)
def temperature_with_top_p(subject: Subject) -> Iterator[Fault]:
    """Claude 4.5 and 4.6 take `temperature` or `top_p`, not both."""
    if subject.facts and _takes_sampling(subject) and None not in (subject.get("temperature"), subject.get("top_p")):
        yield Fault(("top_p",), f"{subject.model} takes `temperature` or `top_p`, not both.", dropping(("top_p",)))


@rule(chat(stop=["END"]), CHAT + MESSAGES, RESPONSES)
def unsupported_parameter(subject: Subject) -> Iterator[Fault]:
    """The API has the field, but this model refuses it."""
    if subject.facts is None:
        return
    refusals = _claude_refusals if subject.wire.dialect in MESSAGES else _openai_refusals
    for path, is_sure in refusals(subject, subject.facts):
        if subject.get(*path) is not None:
            verb = "refuses" if is_sure else "is not known to take"
            yield Fault(path, f"{subject.model} {verb} `{path[-1]}`.", dropping(path), is_sure)


def _openai_refusals(subject: Subject, facts: Model) -> Iterator[tuple[Path, bool]]:
    """Each field that the model does not take, and whether that is sure."""
    if subject.wire.dialect in CHAT:
        if not facts.stop and subject.get("stop"):
            yield ("stop",), True
        if not facts.choices:
            yield ("n",), False
        if not facts.chat_search:
            yield ("web_search_options",), True
        if not facts.speaks:
            yield ("audio",), False
    path, verbosity = subject.setting("verbosity")
    if not facts.verbosity and verbosity != "medium":
        yield path, False


def _claude_refusals(subject: Subject, facts: Model) -> Iterator[tuple[Path, bool]]:
    if not facts.sampling and (subject.api_version or "") < FIXED_SAMPLING_SINCE:  # later, `sampling-removed` says so
        yield from (((name,), True) for name in SAMPLING if subject.get(name) != 1 or name == "top_k")
    if subject.get("speed") == "fast" and not facts.fast:
        yield ("speed",), facts.fast is False


@rule(chat(reasoning_effort="max"), CHAT + MESSAGES, RESPONSES)
def unsupported_effort(subject: Subject) -> Iterator[Fault]:
    """Each model has its own effort levels, and some have none."""
    (path, effort), facts, dialect = subject.setting("effort"), subject.facts, subject.wire.dialect
    if facts is None or effort not in EFFORTS or (dialect in MESSAGES and effort in EFFORTS[:2]):
        return
    if effort not in (levels := facts.efforts_on(dialect)):
        nearest = facts.nearest_effort(effort, dialect)
        fix = safe(f"Use `{nearest}`", setting(path, nearest)) if nearest else dropping(path)
        offer = f" It takes {listed(levels)}." if levels else ""
        message = f"{subject.model} has no effort `{effort}`.{offer}"
        yield Fault(path, message, fix, bool(levels) or facts.chat_search or dialect in MESSAGES)
    elif effort in ("xhigh", "max") and facts.reasons_by_default and subject.get("thinking", "type") in THINKING_OFF:
        message = f"With thinking off, {subject.model} takes no effort above `high`."
        yield Fault(path, message, safe("Use `high`", setting(path, "high")))


@rule(chat(model="gpt-6-luna", tools=[function()]), CHAT)
def tools_while_reasoning(subject: Subject) -> Iterator[Fault]:
    """From GPT-5.4, Chat Completions refuses function tools while the model reasons. Responses takes both."""
    facts, effort = subject.facts, subject.get("reasoning_effort")
    if not facts or facts.chat_tools == "always" or all(path[-1] == "custom" for path, _ in subject.outline.tools):
        return
    if facts.chat_tools == "never":
        yield Fault(("tools",), f"{subject.model} takes function tools only on Responses. Convert the request.")
    elif effort != "none" and (effort is not None or facts.chat_tools == "with-effort-none"):
        fix = safe("Set `reasoning_effort` to `none`", setting(("reasoning_effort",), "none"))
        message = f"{subject.model} takes function tools here only with effort `none`. Responses takes both."
        yield Fault(("tools" if effort is None else "reasoning_effort",), message, fix)


@rule(messages(model="claude-opus-5-6", thinking=BUDGET), MESSAGES)
def unsupported_thinking(subject: Subject) -> Iterator[Fault]:
    """Newer models take only `adaptive` thinking, and older ones only a budget."""
    kind, facts = subject.get("thinking", "type"), subject.facts
    if facts and kind in (*THINKING_ON, *THINKING_OFF) and kind not in facts.thinking:
        alike = next((other for other in facts.thinking if (other in THINKING_ON) == (kind in THINKING_ON)), None)
        kept = {name: value for name, value in subject.get("thinking").items() if name != "budget_tokens"}
        new = kept | (BUDGET if alike == "enabled" else {"type": alike})
        fix = safe(f"Use `{alike}`", setting(("thinking",), new)) if alike else dropping(("thinking",))
        yield Fault(
            ("thinking", "type"), f"{subject.model} takes {listed(facts.thinking)} thinking, not `{kind}`.", fix
        )


@rule(messages(model="claude-opus-5-6", tools=[tool()], tool_choice={"type": "any"}), MESSAGES)
def forced_tool_refused(subject: Subject) -> Iterator[Fault]:
    """The newest models cannot be forced to call a tool, and none can be while thinking has a budget."""
    if subject.get("tool_choice", "type") in ("any", "tool"):
        kept = {name: value for name, value in subject.get("tool_choice").items() if name != "name"}
        fix = unsafe("Let the model choose", setting(("tool_choice",), kept | {"type": "auto"}))
        if subject.facts and not subject.facts.forced_tools:
            yield Fault(("tool_choice",), f"{subject.model} cannot be forced to call a tool.", fix)
        elif subject.get("thinking", "type") == "enabled":
            yield Fault(("tool_choice",), "A tool cannot be forced while thinking has a budget.", fix)
