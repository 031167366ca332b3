"""The providers' rate-limit headers, in one form."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from playground.providers.registry import PROVIDERS
from playground.runs.run import Attempt

_DURATION = re.compile(r"(\d+(?:\.\d+)?)(ms|h|m|s|$)")
_SECONDS = {"ms": 0.001, "h": 3600, "m": 60, "s": 1, "": 1}


@dataclass(frozen=True, slots=True)
class RateLimit:
    """What is left of one limit, such as that on requests or on input tokens."""

    what: str
    remaining: str
    limit: str | None
    reset_seconds: float | None
    """Counted from the response."""


def rate_limits(attempt: Attempt) -> list[RateLimit]:
    found: dict[str, dict[str, str]] = {}
    for name, value in attempt.headers:
        for provider in PROVIDERS.values():
            if match := provider.rate_limit_header.fullmatch(name):
                found.setdefault(match["what"].replace("-", " "), {})[match["field"]] = value
    return [
        RateLimit(what, fields["remaining"], fields.get("limit"), _seconds(fields.get("reset", ""), attempt.started))
        for what, fields in found.items()
        if "remaining" in fields
    ]


def _seconds(reset: str, now: float) -> float | None:
    """Return the seconds until a reset, which is a duration such as `6m0s`, a bare number or a time."""
    if reset and not _DURATION.sub("", reset):
        return sum(float(amount) * _SECONDS[unit] for amount, unit in _DURATION.findall(reset))
    with suppress(ValueError):
        return max(datetime.fromisoformat(reset).timestamp() - now, 0)
    return None
