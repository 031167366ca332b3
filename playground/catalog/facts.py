"""The facts that are kept about a model."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Vendor = Literal["openai", "anthropic"]

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    vendor: Vendor
    max_output: int = 128_000
    retires: date | None = None

    efforts: tuple[str, ...] = ()
    reasons_by_default: bool = False
    thinking: tuple[str, ...] = ()
    """The values of Anthropic's `thinking.type` that it takes."""
    binds_thinking: bool = False
    """It refuses its own thinking once anything before that has changed."""

    sampling: bool = True
    """It takes `temperature` and `top_p`, at least while it is not reasoning."""
    stop: bool = True
    cache_marks: bool = True
    prefill: bool = False
    system_role: bool = True
    """It takes system messages in mid-conversation."""

    forced_tools: bool = True
    chat_tools: Literal["always", "unless-asked-to-reason", "with-effort-none", "never"] = "always"
    """When it takes function tools on Chat Completions."""

    def nearest_effort(self, effort: str) -> str | None:
        if effort not in EFFORTS or not self.efforts:
            return None
        # A tie goes to the higher level, so that `minimal` becomes `low` and still reasons.
        return min(reversed(self.efforts), key=lambda level: abs(EFFORTS.index(level) - EFFORTS.index(effort)))
