"""Failures in each vendor's shape: those that the simulator stages on request, and its refusals."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from playground.dialects.shared.dialect import Dialect
from playground.model.conversation import Vendor
from playground.model.findings import Finding
from playground.model.jsontext import steps
from playground.model.reply import ProviderError

FAULTS = {
    "rate-limit-once": "A 429, and then an answer",
    "rate-limit": "A 429 every time",
    "overload": "An overload",
    "error": "An error in mid-stream",
    "cut": "A cut stream",
    "stall": "A stall",
}

_WAIT_SECONDS = 2
_CODES = {
    "unknown-field": "unknown_parameter",
    "missing-field": "missing_required_parameter",
    "wrong-type": "invalid_type",
    "unsupported-parameter": "unsupported_parameter",
    "legacy-max-tokens": "unsupported_parameter",
    "empty-array": "empty_array",
}


@dataclass(frozen=True, slots=True)
class Failure:
    status: int
    error: ProviderError
    headers: dict[str, str] = field(default_factory=dict)


def invalid(message: str) -> Failure:
    return Failure(400, ProviderError(f"Simulator: {message}", "invalid_request_error"))


def refusal(finding: Finding, dialect: Dialect) -> Failure:
    """Like the vendors, it names the first fault alone, by a path in their own notation."""
    path, message = steps(finding.pointer), f"{finding.message} (Simulated: {finding.rule})"
    if dialect.vendor == "openai":
        param = "".join(f"[{name}]" if name.isdecimal() else f".{name}" for name in path).lstrip(".") or None
        return Failure(
            400, ProviderError(message, "invalid_request_error", _CODES.get(finding.rule, "invalid_value"), param)
        )
    if finding.rule == "request-too-large":
        return Failure(413, ProviderError(message, "request_too_large"))
    return Failure(400, ProviderError(f"{'.'.join(path)}: {message}" if path else message, "invalid_request_error"))


def rate_limit(vendor: Vendor) -> Failure:
    message, headers = "Simulated: this request would exceed your rate limit.", {"retry-after": str(_WAIT_SECONDS)}
    if vendor == "openai":
        figures = {"limit": "500", "remaining": "0", "reset": f"{_WAIT_SECONDS}s"}
        headers |= {f"x-ratelimit-{name}-requests": value for name, value in figures.items()}
        return Failure(429, ProviderError(message, "requests", "rate_limit_exceeded"), headers)
    reset = (datetime.now(UTC) + timedelta(seconds=_WAIT_SECONDS)).strftime("%Y-%m-%dT%H:%M:%SZ")
    figures = {"limit": "500", "remaining": "0", "reset": reset}
    headers |= {f"anthropic-ratelimit-requests-{name}": value for name, value in figures.items()}
    return Failure(429, ProviderError(message, "rate_limit_error"), headers)


def overload(vendor: Vendor) -> Failure:
    message = "Simulated: the server is overloaded."
    if vendor == "openai":
        return Failure(503, ProviderError(message, "service_unavailable_error", "server_is_overloaded"))
    return Failure(529, ProviderError(message, "overloaded_error"))


def server_error(vendor: Vendor) -> Failure:
    kind = "server_error" if vendor == "openai" else "api_error"
    return Failure(500, ProviderError("Simulated: the server failed while it was answering.", kind))
