"""Anthropic."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from playground.catalog import ANTHROPIC_VERSIONS
from playground.dialects import anthropic
from playground.model.findings import Finding
from playground.model.jsontext import Json
from playground.model.reply import ProviderError
from playground.providers.provider import ErrorResponse, Provider, Sdk, below

_PAGE_SIZE = 20


class Anthropic(Provider):
    """The vendor of Messages."""

    name = "anthropic"
    title = "Anthropic"
    dialects = (anthropic.DEFINITION,)
    base_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    domain = "anthropic.com"
    model_names = "claude"
    versions = ANTHROPIC_VERSIONS
    version_header = "anthropic-version"
    beta_header = "anthropic-beta"
    request_id_header = "request-id"
    rate_limit_header = re.compile(r"anthropic-ratelimit-(?P<what>.+)-(?P<field>limit|remaining|reset)")
    sdk = Sdk("anthropic", "Anthropic")

    def api_root(self, base_url: str, *, as_sdk: bool) -> str:
        """Return the URL that endpoints stand below. The SDK always adds `/v1`; a typed URL gets it if it lacks it."""
        is_whole = not as_sdk and urlsplit(base_url).path.endswith("/v1")
        return base_url if is_whole else below(base_url, "/v1")

    def sdk_base_url(self, root: str) -> str:
        return root.removesuffix("/v1")

    def write_models(self, ids: list[str], query: Mapping[str, str]) -> Json:
        after = query.get("after_id")
        rest = ids[ids.index(after) + 1 :] if after in ids else ids
        limit = query.get("limit", "")
        page = rest[: int(limit) if limit.isdecimal() and len(limit) < 10 else _PAGE_SIZE]
        return {
            "data": [_listed(model) for model in page],
            "has_more": len(page) < len(rest),
            "first_id": page[0] if page else None,
            "last_id": page[-1] if page else None,
        }

    def refusal(self, finding: Finding, message: str) -> ErrorResponse:
        if finding.rule == "request-too-large":
            return ErrorResponse(413, ProviderError(message, "request_too_large"))
        return super().refusal(finding, message)

    def rate_limit(self, message: str, wait_seconds: int) -> ErrorResponse:
        reset = datetime.now(UTC) + timedelta(seconds=wait_seconds)
        headers = {
            "retry-after": str(wait_seconds),
            "anthropic-ratelimit-requests-limit": "500",
            "anthropic-ratelimit-requests-remaining": "0",
            "anthropic-ratelimit-requests-reset": reset.strftime("%Y-%m-%dT%H:%M:%SZ"),
        }
        return ErrorResponse(429, ProviderError(message, "rate_limit_error"), headers)

    def overload(self, message: str) -> ErrorResponse:
        return ErrorResponse(529, ProviderError(message, "overloaded_error"))


def _listed(model: str) -> Json:
    return {"type": "model", "id": model, "display_name": f"{model} (simulated)", "created_at": "1970-01-01T00:00:00Z"}
