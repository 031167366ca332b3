"""When to send again, by the rules of the official SDKs."""

import math
import random
import time
from email.utils import parsedate_to_datetime

from playground.providers.provider import Provider
from playground.runs.run import Attempt

MAX_RETRIES = 2
_TRANSIENT_FAILURES = ("connection_error", "timeout")


def delay(attempt: Attempt, retries_so_far: int, provider: Provider) -> float | None:
    """Return the seconds to wait before the next attempt, or None if there is to be none."""
    if retries_so_far >= MAX_RETRIES or not _is_transient(attempt):
        return None
    asked = _asked_delay(attempt)
    if asked is not None:
        return asked if asked <= provider.max_retry_seconds else None
    return min(0.5 * 2.0**retries_so_far, 8) * (1 - 0.25 * random.random())


def _is_transient(attempt: Attempt) -> bool:
    advice = attempt.header("x-should-retry")
    if advice == "false":
        return False
    if attempt.status is None or attempt.is_success:
        return not attempt.chunks and attempt.failure is not None and attempt.failure.type in _TRANSIENT_FAILURES
    return advice == "true" or attempt.status in (408, 409, 429) or attempt.status >= 500


def _asked_delay(attempt: Attempt) -> float | None:
    milliseconds = attempt.header("retry-after-ms")
    after = attempt.header("retry-after")
    candidates = (_number(milliseconds) / 1000, _number(after), _seconds_until(after))
    return next((seconds for seconds in candidates if math.isfinite(seconds) and seconds > 0), None)


def _number(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return math.nan


def _seconds_until(http_date: str | None) -> float:
    try:
        return parsedate_to_datetime(http_date or "").timestamp() - time.time()
    except ValueError, OverflowError:
        return math.nan
