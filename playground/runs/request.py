"""A request exactly as it will go over the wire."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import urlsplit

from playground import catalog
from playground.connections import urls
from playground.connections.registry import Endpoint
from playground.connections.vault import Vault
from playground.dialects.api import write_request
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.body_index import BodyIndex
from playground.model.changes import Change, ChangeKind, Conversion
from playground.model.conversation import Conversation, DialectName, fingerprint
from playground.model.errors import InputError
from playground.model.findings import Finding
from playground.model.jsontext import Json, encode, step, steps
from playground.model.secret_text import MASK, filled_in, placeholder_names
from playground.model.settings import Settings
from playground.model.workspace import Pane
from playground.rules.options import LintOptions
from playground.runs.redaction import Redactor

Headers = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Request:
    """Its secrets are masked, so it may be shown and stored."""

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
        return _lint_options(self.dialect, self.headers, self.compatible)


def _lint_options(dialect: DialectName, given: Headers, compatible: bool) -> LintOptions:
    version, betas = dict(given).get("anthropic-version"), ",".join(v for name, v in given if name == "anthropic-beta")
    named = None if MASK in betas else betas.replace(",", " ").split()
    return LintOptions(dialect, None if version == MASK else version, named, compatible)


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


def lost_key_message(endpoint: Endpoint) -> str:
    title = endpoint.connection.title
    return f"The key that was saved for {title} is missing, so nothing is sent. See the Connections page."


@dataclass(frozen=True)
class PreparedRequest:
    """A pane's request, with what it was made from. Its bytes are made only once they are needed."""

    dialect: DialectName
    model: str
    endpoint: Endpoint
    conversion: Conversion
    conversation: Conversation
    vault: Vault = field(repr=False)

    @property
    def url(self) -> str:
        return urls.below(self.endpoint.root, DIALECTS[self.dialect].endpoint)

    @property
    def body(self) -> bytes:
        return encode(self.conversion.body, indent=2)  # indented on the wire too, so that what is shown is what is sent

    def outgoing(self) -> Outgoing:
        return outgoing(self.body, self.dialect, self.model, self.endpoint, self.vault)

    @cached_property
    def index(self) -> BodyIndex:
        return DIALECTS[self.dialect].index(self.conversion.body)

    @cached_property
    def _abridged(self) -> bytes:
        return self.index.abridged(_checksum)

    @cached_property
    def _placeholders(self) -> list[str]:
        return placeholder_names(self._abridged)

    @property
    def secrets(self) -> dict[str, str]:
        return self.vault.secrets(self._placeholders)

    @cached_property
    def digest(self) -> str:
        """The same for requests that ask the same of the same server, on whichever port the simulator is."""
        server = "" if self.endpoint.is_simulator else self.url
        return fingerprint(self._abridged) + fingerprint(ascii((server, self.endpoint.headers)).encode())

    @cached_property
    def findings(self) -> list[Finding]:
        given = headers(self.endpoint, self.url, None, masked=True)
        return _lint_options(self.dialect, given, self.endpoint.is_compatible).lint(self.conversion.body)

    @property
    def problems(self) -> list[str]:
        lost_key = [lost_key_message(self.endpoint)] if self.endpoint.has_lost_key else []
        return [*lost_key, *self.conversion.problems]


def _checksum(media: str) -> str:
    return f"{len(media)}:{zlib.crc32(media.encode())}"


def outgoing(body: bytes, dialect: DialectName, model: str, endpoint: Endpoint, vault: Vault) -> Outgoing:
    url, secrets = urls.below(endpoint.root, DIALECTS[dialect].endpoint), vault.secrets(placeholder_names(body))
    shown = headers(endpoint, url, filled_in(body, secrets), masked=True)
    title, is_simulated = endpoint.connection.title, endpoint.is_simulator
    return Outgoing(
        Request(url, shown, body, dialect, model, title, is_simulated, endpoint.is_compatible), endpoint, secrets
    )


def settings_of(conversation: Conversation, pane: Pane) -> Settings:
    return replace(conversation.settings, **pane.overrides)


def prepare(conversation: Conversation, pane: Pane, endpoint: Endpoint, vault: Vault) -> PreparedRequest:
    conversion = write_request(
        conversation.replace(settings=settings_of(conversation, pane)),
        pane.dialect,
        model=pane.model,
        api_version=endpoint.headers.get("anthropic-version"),
        compatible=not endpoint.is_vendor and catalog.find(pane.model) is None,
    )
    conversion.body = _patched(conversion.body, pane.extra_body, "", conversion.changes)
    return PreparedRequest(pane.dialect, pane.model, endpoint, conversion, conversation, vault)


def _patched(body: Json, patch: Json, at: str, changes: list[Change]) -> Json:
    """A JSON merge patch: objects merge, null removes, and anything else replaces."""
    body = dict(body)
    for name, value in patch.items():
        pointer, spelled = at + step(name), ".".join(steps(at + step(name)))
        if isinstance(value, dict) and isinstance(body.get(name), dict):
            body[name] = _patched(body[name], value, pointer, changes)
        elif value is not None:
            kind: ChangeKind = "changed" if name in body else "added"
            changes.append(Change(kind, None, pointer, f"The pane's extra body sets `{spelled}`."))
            body[name] = value
        elif body.pop(name, None) is not None:
            changes.append(Change("dropped", None, None, f"The pane's extra body removes `{spelled}`."))
    return body


def headers(endpoint: Endpoint, url: str, body: bytes | None, *, masked: bool = False) -> Headers:
    """Every header that is sent: the HTTP client adds none."""
    found = {"host": urlsplit(url).netloc, "user-agent": "llm-api-playground", "accept": "application/json"}
    if body is not None:
        found |= {"content-type": "application/json", "content-length": str(len(body))}
    found |= endpoint.headers
    credentials = endpoint.credentials
    if credentials.key:
        found["authorization"] = f"Bearer {MASK if masked else credentials.key}"
    return tuple((found | {name: MASK if masked else value for name, value in credentials.headers}).items())
