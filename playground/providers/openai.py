"""OpenAI."""

from playground.dialects import openai_chat, openai_responses
from playground.model.findings import Finding
from playground.model.jsontext import steps
from playground.model.reply import ProviderError
from playground.providers.provider import ErrorResponse, HeaderOption, Provider, Sdk

_CODES = {
    "unknown-field": "unknown_parameter",
    "missing-field": "missing_required_parameter",
    "wrong-type": "invalid_type",
    "unsupported-parameter": "unsupported_parameter",
    "legacy-max-tokens": "unsupported_parameter",
    "empty-array": "empty_array",
}
"""OpenAI's error codes, by the name of our rule."""


class OpenAI(Provider):
    """The vendor of Chat Completions and Responses."""

    name = "openai"
    title = "OpenAI"
    dialects = (openai_chat.DEFINITION, openai_responses.DEFINITION)
    base_url = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variables = ("OPENAI_API_KEY",)
    domain = "openai.com"
    model_names = r"gpt-?(?!-?oss)|o\d|chatgpt|codex|computer-use|ft:"
    options = (
        HeaderOption("organization", "openai-organization", "Organization", "Optional: org-…", "OPENAI_ORG_ID"),
        HeaderOption("project", "openai-project", "Project", "Optional: proj_…", "OPENAI_PROJECT_ID"),
    )
    max_retry_seconds = 120
    sdk = Sdk("openai", "OpenAI")

    def refusal(self, finding: Finding, message: str) -> ErrorResponse:
        path = [f"[{name}]" if name.isdecimal() else f".{name}" for name in steps(finding.pointer)]
        param = "".join(path).lstrip(".") or None
        code = _CODES.get(finding.rule, "invalid_value")
        return ErrorResponse(400, ProviderError(message, "invalid_request_error", code, param))

    def rate_limit(self, message: str, wait_seconds: int) -> ErrorResponse:
        headers = {
            "retry-after": str(wait_seconds),
            "x-ratelimit-limit-requests": "500",
            "x-ratelimit-remaining-requests": "0",
            "x-ratelimit-reset-requests": f"{wait_seconds}s",
        }
        return ErrorResponse(429, ProviderError(message, "requests", "rate_limit_exceeded"), headers)

    def overload(self, message: str) -> ErrorResponse:
        return ErrorResponse(503, ProviderError(message, "service_unavailable_error", "server_is_overloaded"))

    def server_error(self, message: str) -> ErrorResponse:
        return ErrorResponse(500, ProviderError(message, "server_error"))
