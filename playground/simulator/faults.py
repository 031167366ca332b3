"""The simulator's failures: those that it stages on request, and its refusals. Each provider gives them its form."""

from playground.model.findings import Finding
from playground.model.reply import ProviderError
from playground.providers.provider import ErrorResponse, Provider

FAULTS = {
    "rate-limit-once": "A 429, and then an answer",
    "rate-limit": "A 429 every time",
    "overload": "An overload",
    "error": "An error in mid-stream",
    "cut": "A cut stream",
    "stall": "A stall",
}

_WAIT_SECONDS = 2


def invalid(message: str) -> ErrorResponse:
    return ErrorResponse(400, ProviderError(f"Simulator: {message}", "invalid_request_error"))


def refusal(finding: Finding, provider: Provider) -> ErrorResponse:
    return provider.refusal(finding, f"{finding.message} (Simulated: {finding.rule})")


def rate_limit(provider: Provider) -> ErrorResponse:
    return provider.rate_limit("Simulated: this request would exceed your rate limit.", _WAIT_SECONDS)


def overload(provider: Provider) -> ErrorResponse:
    return provider.overload("Simulated: the server is overloaded.")


def server_error(provider: Provider) -> ErrorResponse:
    return provider.server_error("Simulated: the server failed while it was answering.")
