"""Changing what Chat Completions can say but an OpenAI model would refuse."""

from playground.catalog import Model
from playground.dialects.shared.fitting import Fitting
from playground.dialects.shared.history import Names, fit_history
from playground.dialects.shared.ledger import Ledger
from playground.dialects.shared.schemas import FORMATS, StrictSubset, fit_tools
from playground.model.conversation import Conversation, Tool

_NAMES = Names(64)
_IDS = Names(40, r"\s\S")
_IDS_ELSEWHERE = Names(4096, r"\s\S")  # some servers carry a signature in the id
_STRICT = StrictSubset(
    refuses=lambda keyword, value: keyword in ("allOf", "default") or (keyword == "format" and value not in FORMATS),
    optional_properties=False,
    recursion=True,
)


def adapt(conversation: Conversation, ledger: Ledger) -> Conversation:
    facts = ledger.target.facts
    conversation = fit_tools(conversation, ledger, _NAMES, _STRICT)
    messages = fit_history(conversation, ledger, ids=_IDS if facts else _IDS_ELSEWHERE, names=_NAMES)
    if messages and messages[-1].role == "assistant" and facts:
        ledger.changed(messages[-1].key, "A last assistant message is not continued: the model starts a new reply.")
    fit = Fitting(conversation, ledger)
    fit.tool_settings()
    _thinking_as_effort(fit)
    if facts:
        fit.nearest_effort()
        _effort_for_tools(fit, facts)
        _sampling(fit, facts)
        _limits(fit, facts)
    return conversation.replace(messages=messages, settings=fit.settings)


def _thinking_as_effort(fit: Fitting) -> None:
    thinking, facts = fit.settings.thinking, fit.facts
    if not facts or not facts.efforts or thinking is None:
        return
    if thinking in ("disabled", "between_tools"):
        fit.set("effort", "none", "Effort `none` is how Chat Completions turns thinking off.")
    elif fit.settings.effort is None and not facts.reasons_by_default:
        fit.set("effort", "medium", f"{fit.model} thinks only when it is given an effort.")


def _effort_for_tools(fit: Fitting, facts: Model) -> None:
    if facts.chat_tools == "always" or not any(isinstance(tool, Tool) for tool in fit.tools):
        return
    if facts.chat_tools == "never":
        fit.ledger.problem(f"{fit.model} takes no function tools on Chat Completions. Choose another model.")
    elif facts.chat_tools == "with-effort-none" or fit.settings.effort is not None:
        fit.set("effort", "none", f"{fit.model} takes tools on Chat Completions only with `reasoning_effort: none`.")


def _sampling(fit: Fitting, facts: Model) -> None:
    effort = fit.settings.effort
    if facts.reasons_by_default if effort is None else effort != "none":
        remedy = " Set the effort to `none` to send it." if "none" in facts.efforts else ""
        names = ("temperature", "top_p", "frequency_penalty", "presence_penalty")
        fit.drop(*names, because=f"{fit.model} refuses {{name}} while it reasons.{remedy}")
    fit.drop("top_k", because="OpenAI has no {name}.")


def _limits(fit: Fitting, facts: Model) -> None:
    settings = fit.settings
    fit.cap("max_tokens", facts.max_output)
    if not facts.stop:
        fit.drop("stop", because=f"{fit.model} refuses {{name}}.")
    if settings.stop and len(settings.stop) > 4:
        fit.set("stop", settings.stop[:4], "OpenAI takes four stop sequences, so only the first four are sent.")
    if len(settings.user_id or "") > 128:
        fit.hash_user_id("The user id is over 128 characters long, so its hash is sent.")
    if len(fit.tools) > 128:
        fit.ledger.problem("OpenAI takes at most 128 tools. Remove some.")
