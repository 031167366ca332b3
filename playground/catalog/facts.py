"""The facts that are kept about a model."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from playground.model.conversation import DialectName, Vendor

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True, slots=True)
class Model:
    """What one model accepts."""

    id: str
    vendor: Vendor
    max_output: int = 128_000
    context: int | None = None
    retires: date | None = None
    only_on: DialectName | None = None

    efforts: tuple[str, ...] = ()
    reasons_by_default: bool = False
    thinking: tuple[str, ...] = ()
    """The values of Anthropic's `thinking.type` that it takes."""
    binds_thinking: bool = False
    """It refuses its own thinking once anything before that has changed."""

    sampling: bool = True
    """It takes `temperature` and `top_p`, at least while it is not reasoning."""
    stop: bool = True
    choices: bool = True
    """It takes `n`."""
    verbosity: bool = False
    cache_marks: bool = True
    audio_input_api: DialectName | None = None
    supports_audio_output: bool = False
    fast: bool | None = None
    """It takes `speed: fast`. None means that nothing says."""
    prefill: bool = False
    system_role: bool = True
    """It takes system messages in mid-conversation."""

    forced_tools: bool = True
    chat_search: bool = False
    """It takes `web_search_options` on Chat Completions."""
    strict_limits: bool = False
    """It takes only so many strict tools, optional parameters and unions in one request."""
    chat_tools: Literal["always", "unless-asked-to-reason", "with-effort-none", "never"] = "always"
    """When it takes function tools on Chat Completions."""

    @property
    def is_retired(self) -> bool:
        return self.retires is not None and self.retires <= date.today()

    def is_served_on(self, dialect: str) -> bool:
        return self.only_on in (None, dialect)

    def efforts_on(self, dialect: str) -> tuple[str, ...]:
        return tuple(effort for effort in self.efforts if (effort, dialect) != ("max", "openai-chat"))

    def nearest_effort(self, effort: str, dialect: str) -> str | None:
        """Return the closest level that the model has on this dialect, or None if there is none."""
        efforts = self.efforts_on(dialect)
        if effort not in EFFORTS or not efforts:
            return None
        # A tie goes to the higher level, so that `minimal` becomes `low` and still reasons.
        return min(reversed(efforts), key=lambda level: abs(EFFORTS.index(level) - EFFORTS.index(effort)))
