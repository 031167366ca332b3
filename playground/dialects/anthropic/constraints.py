"""What Messages refuses. The writer keeps within these constraints, and lint checks them.

The functions take values of any type, since lint passes what it finds in a raw body.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from playground.catalog import Model
from playground.dialects.anthropic.field_map import THINKING_OFF
from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.schemas import FORMATS, StrictSubset
from playground.model.jsontext import at

DEFAULT_MAX_TOKENS = 4096
"""Messages requires a token limit and has no default, so this one is ours."""
MIN_BUDGET = 1024
MAX_CACHE_MARKS = 4
MAX_USER_ID_LENGTH = 512
MAX_TEMPERATURE = 1
MAX_EFFORT_WITHOUT_THINKING = "high"
NAMES = NameFormat(128)
IDS = NameFormat(4096)

FIXED_SAMPLING_SINCE = "2026-10-21"
"""From this API version on, every model refuses the sampling settings."""
STRICT_ROLES_SINCE = "2026-10-21"
"""From this API version on, only the user gives documents, and only the assistant cites."""

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems"),
}


def _refused_when_strict(keyword: str, value: Any) -> bool:
    if keyword == "format":
        return value not in (*FORMATS, "uri")
    return keyword in _BOUNDS or (keyword == "minItems" and value not in (0, 1))


STRICT = StrictSubset(
    _refused_when_strict, optional_properties=True, recursion=False, any_root=True, bare_references=False
)


def takes_user_id(user_id: str) -> bool:
    return len(user_id) <= MAX_USER_ID_LENGTH and not _EMAIL.fullmatch(user_id)


def takes_stop(stop: str) -> bool:
    """Whether a stop sequence has more than white space."""
    return bool(stop.strip())


def version_refuses_sampling(api_version: str) -> bool:
    return api_version >= FIXED_SAMPLING_SINCE


def top_p_refusal(model: str, temperature: object, top_p: object) -> str | None:
    """Return why `top_p` has to go, if it stands beside a temperature."""
    if temperature is None or top_p is None:
        return None
    return f"{model} takes `temperature` or `top_p`, not both."


def effort_refusal(model: str, facts: Model, thinking: object, effort: object) -> str | None:
    """Return why the effort has to come down to `MAX_EFFORT_WITHOUT_THINKING`, if it does."""
    if thinking in THINKING_OFF and facts.reasons_by_default and effort in ("xhigh", "max"):
        return f"With thinking off, {model} takes no effort above `{MAX_EFFORT_WITHOUT_THINKING}`."
    return None


def forced_tool_obstacle(facts: Model | None, thinking: object) -> Literal["model", "thinking"] | None:
    """Return what rules out forcing a tool call, if anything. The repair is the tool choice `auto`."""
    if facts and not facts.forced_tools:
        return "model"
    return "thinking" if thinking == "enabled" else None


def prefill_obstacle(
    facts: Model | None, output_format: object, thinking: object
) -> Literal["model", "output format", "thinking"] | None:
    """Return what rules out a last assistant message, if anything. The repair is to leave it out."""
    if facts and not facts.prefill:
        return "model"
    if output_format:
        return "output format"
    return "thinking" if thinking == "enabled" else None


def nearest_thinking(facts: Model, wanted: str) -> str | None:
    """Return the thinking type to send: the wanted one, or else one that is on or off as that is."""
    if wanted in facts.thinking:
        return wanted
    wants_off = wanted in THINKING_OFF
    return next((kind for kind in facts.thinking if (kind in THINKING_OFF) == wants_off), None)


def budget_fits(budget: int, max_tokens: int) -> bool:
    return budget < max_tokens


def nearest_budget(budget: int | None, max_tokens: int) -> int | None:
    """Return the thinking budget to send, or None if the token limit has no room for one.

    A budget that is unset or too large becomes half of the limit, which leaves the other half for the answer.
    """
    if not budget_fits(MIN_BUDGET, max_tokens):
        return None
    if not budget or not budget_fits(budget, max_tokens):
        budget = max_tokens // 2
    return max(budget, MIN_BUDGET)


def misordered_lifetimes(lifetimes: Iterable[object]) -> Iterator[int]:
    """Yield the index of each one-hour cache mark that follows a shorter one. The repair is `5m`."""
    follows_short = False
    for index, lifetime in enumerate(lifetimes):
        if lifetime != "1h":
            follows_short = True
        elif follows_short:
            yield index


def outlasts_automatic_mark(last_block: object, automatic: object) -> bool:
    """Whether the lifetime of the last block's cache mark is above that of the top-level one, which marks it too."""
    return last_block == "1h" and automatic != "1h"


def only_sets_effort(message: object) -> bool:
    """Return whether a message only changes the effort. It needs no content, and may stand anywhere."""
    return bool(at(message, "output_config")) and not at(message, "content")
