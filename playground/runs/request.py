"""A request exactly as it will go over the wire."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from playground import catalog
from playground.dialects.api import write_request
from playground.dialects.registry import WIRES
from playground.model.changes import Conversion
from playground.model.conversation import Conversation, Dialect, fingerprint
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.runs import urls
from playground.runs.directory import Endpoint

MASK = "********"

Headers = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Request:
    """Its secrets are masked, so it may be shown and stored."""

    url: str
    headers: Headers
    body: bytes
    dialect: Dialect
    model: str
    connection: str
    simulated: bool


@dataclass(frozen=True)
class Draft:
    """A request that has not been sent, with what it was made from."""

    request: Request
    conversion: Conversion
    conversation: Conversation
    endpoint: Endpoint

    @cached_property
    def digest(self) -> str:
        """The same for requests that ask the same of the same server, on whichever port the simulator is."""
        request = self.request
        server = "" if request.simulated else request.url
        return fingerprint(request.body) + fingerprint(ascii((server, self.endpoint.headers)).encode())


def draft(conversation: Conversation, pane: Pane, endpoint: Endpoint) -> Draft:
    conversion = write_request(
        conversation,
        pane.dialect,
        model=pane.model,
        api_version=endpoint.headers.get("anthropic-version"),
        compatible=not endpoint.is_vendor and catalog.find(pane.model) is None,
    )
    url = urls.below(endpoint.root, WIRES[pane.dialect].endpoint)
    body = encode(conversion.body, indent=2)  # indented on the wire too, so that what is shown is what is sent
    shown = headers(endpoint, url, body, masked=True)
    request = Request(url, shown, body, pane.dialect, pane.model, endpoint.connection.title, endpoint.is_simulator)
    return Draft(request, conversion, conversation, endpoint)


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
