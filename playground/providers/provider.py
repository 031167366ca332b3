"""What a provider defines. The defaults are those of most servers, so a provider overrides only where it differs."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

from playground.dialects.shared.dialect import Dialect
from playground.model.findings import Finding
from playground.model.jsontext import Json, steps
from playground.model.reply import ProviderError

_VERSIONED = re.compile(r"/v\d+\w*(/|$)")


@dataclass(frozen=True, slots=True)
class HeaderOption:
    """A text field of a connection that is sent as a header."""

    field: str
    """The field of `Connection` that stores it."""
    header: str
    label: str
    hint: str
    variable: str = ""
    """The environment variable that the SDK reads it from."""


@dataclass(frozen=True, slots=True)
class Sdk:
    """A provider's Python SDK."""

    module: str
    client: str


@dataclass(frozen=True, slots=True)
class ErrorResponse:
    """A failure as a provider answers it."""

    status: int
    error: ProviderError
    headers: dict[str, str] = field(default_factory=dict)


class Provider:
    """A company or a server that answers requests. Each has one module with a subclass of this."""

    name: str
    title: str
    dialects: tuple[Dialect, ...]
    base_url: str
    url_variable: str
    key_variables: tuple[str, ...]
    domain: str = ""
    """Every host below this is the provider's own."""
    model_names: str = ""
    """A pattern for the start of its models' names. Without one, any name may be its own."""

    key_header = "authorization"
    key_prefix = "Bearer "
    options: tuple[HeaderOption, ...] = ()
    versions: tuple[str, ...] = ()
    """The values of `version_header`, newest first."""
    version_header = ""
    beta_header = ""

    request_id_header = "x-request-id"
    rate_limit_header = re.compile(r"x-ratelimit-(?P<field>limit|remaining|reset)-(?P<what>.+)")
    max_retry_seconds = math.inf
    """The longest `retry-after` that its SDK waits for."""
    sdk: Sdk | None = None

    def api_root(self, base_url: str, *, as_sdk: bool) -> str:
        """Return the URL that endpoints stand below. A typed URL gets `/v1` if it has no version; the SDK adds none."""
        is_whole = as_sdk or _VERSIONED.search(urlsplit(base_url).path)
        return base_url if is_whole else below(base_url, "/v1")

    def sdk_base_url(self, root: str) -> str:
        """Return the base URL that its SDK needs in order to reach an API root."""
        return root

    def url(self, root: str, dialect: Dialect, model: str) -> str:
        return below(root, dialect.path(model))

    def default_version(self, *, is_compatible: bool) -> str:
        """Return the API version to send unless the user chooses one. Compatible servers know only the oldest."""
        if not self.versions:
            return ""
        return self.versions[-1] if is_compatible else self.versions[0]

    def models_url(self, root: str, after: str | None = None) -> str:
        """Return the URL of the list of models, or of its page that follows a model."""
        url = below(root, "/models")
        if after is None:
            return url
        return url + ("&" if "?" in url else "?") + urlencode({"after_id": after})

    def read_models(self, page: Json) -> tuple[list[str], str | None] | None:
        """Return the ids on a page of models, and the id that the next page follows. None if it is no such page."""
        if "data" not in page:
            return None
        models = page["data"] if isinstance(page["data"], list) else []  # Ollama says null for none
        ids = [str(model["id"]) for model in models if isinstance(model, dict) and "id" in model]
        if not ids or not page.get("has_more"):
            return ids, None
        return ids, str(page.get("last_id") or ids[-1])

    def write_models(self, ids: list[str], query: Mapping[str, str]) -> Json:
        """Return the simulator's list of models."""
        models = [{"id": model, "object": "model", "created": 0, "owned_by": "simulator"} for model in ids]
        return {"object": "list", "data": models}

    def refusal(self, finding: Finding, message: str) -> ErrorResponse:
        """Return the response to a request in which lint finds this error."""
        path = ".".join(steps(finding.pointer))
        return ErrorResponse(400, ProviderError(f"{path}: {message}" if path else message, "invalid_request_error"))

    def rate_limit(self, message: str, wait_seconds: int) -> ErrorResponse:
        return ErrorResponse(429, ProviderError(message, "rate_limit_error"), {"retry-after": str(wait_seconds)})

    def overload(self, message: str) -> ErrorResponse:
        return ErrorResponse(503, ProviderError(message, "overloaded_error"))

    def server_error(self, message: str) -> ErrorResponse:
        return ErrorResponse(500, ProviderError(message, "api_error"))


def below(url: str, path: str) -> str:
    """Add a path to a URL, before its query."""
    head, mark, query = url.partition("?")
    return head + path + mark + query
