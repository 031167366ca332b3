"""A request exactly as it goes over the wire."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playground.connections.connection import Endpoint
from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.secret_text import MASK, filled_in, placeholder_names
from playground.providers.registry import vendor_of
from playground.rules.options import LintOptions
from playground.runs.redaction import Redactor

Headers = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Request:
    """The record of a request. It holds masks and placeholders for its secrets, so it may be shown and stored."""

    url: str
    headers: Headers
    body: bytes
    dialect: DialectName
    model: str
    connection: str
    simulated: bool
    compatible: bool
    """The server is neither the vendor nor the simulator."""

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def lint_options(self) -> LintOptions:
        return lint_options_for(self.dialect, self.headers, compatible=self.compatible)


@dataclass(frozen=True)
class Outgoing:
    """A request with the secrets that it needs on the wire."""

    request: Request
    endpoint: Endpoint
    secrets: dict[str, str] = field(repr=False)
    """What goes in place of each placeholder in the body."""

    def redactor(self) -> Redactor:
        return Redactor([*self.endpoint.credentials.secrets, *self.secrets.values()])

    def check(self) -> None:
        """Refuse a request that lacks a secret, which would otherwise go out as something that the user never saw."""
        if self.endpoint.has_lost_key:
            raise InputError(lost_key_message(self.endpoint))
        if not all(self.secrets.values()):
            raise InputError("A secret in this request is not known. Enter it first.")


def outgoing(body: bytes, dialect: DialectName, model: str, endpoint: Endpoint, vault: Vault) -> Outgoing:
    """Address a body to an endpoint."""
    url = endpoint.provider.url(endpoint.root, DIALECTS[dialect], model)
    secrets = vault.secrets(placeholder_names(body))
    headers = wire_headers(endpoint, url, filled_in(body, secrets), masked=True)
    request = Request(
        url,
        headers,
        body,
        dialect,
        model,
        endpoint.connection.title,
        simulated=endpoint.is_simulator,
        compatible=endpoint.is_compatible,
    )
    return Outgoing(request, endpoint, secrets)


def wire_headers(endpoint: Endpoint, url: str, body: bytes | None, *, masked: bool = False) -> Headers:
    """Return every header that is sent. The HTTP client adds none."""
    headers = {"host": urlsplit(url).netloc, "user-agent": "llm-api-playground", "accept": "application/json"}
    if body is not None:
        headers["content-type"] = "application/json"
        headers["content-length"] = str(len(body))
    headers |= endpoint.headers
    credentials = endpoint.credentials
    if credentials.key:
        headers[endpoint.provider.key_header] = endpoint.provider.key_prefix + (MASK if masked else credentials.key)
    for name, value in credentials.headers:
        headers[name] = MASK if masked else value
    return tuple(headers.items())


def lint_options_for(dialect: DialectName, headers: Headers, *, compatible: bool) -> LintOptions:
    """Return what lint must know of a request's headers. A masked version or list of betas counts as unknown."""
    provider = vendor_of(dialect)
    version = dict(headers).get(provider.version_header)
    betas = ",".join(value for name, value in headers if name == provider.beta_header)
    beta_names = None if MASK in betas else betas.replace(",", " ").split()
    return LintOptions(dialect, None if version == MASK else version, beta_names, compatible)


def lost_key_message(endpoint: Endpoint) -> str:
    title = endpoint.connection.title
    return f"The key that was saved for {title} is missing, so nothing is sent. See the Connections page."
