"""One side of a comparison: a conversation as a vendor would be sent it, and would answer it."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from playground.connections.connection import Connection, Credentials, Endpoint
from playground.connections.vault import Vault
from playground.dialects.api import write_reply, write_stream
from playground.dialects.registry import DIALECTS
from playground.export import LANGUAGES
from playground.model.conversation import Conversation
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.providers.provider import ErrorResponse
from playground.providers.registry import vendor_of
from playground.runs.exporting import as_call
from playground.runs.prepared import PreparedRequest, prepare
from playground.runs.request import wire_headers
from playground.simulator import faults
from playground.simulator.answer import answer

_PLUMBING = ("user-agent", "accept", "content-length")


def to_vendor(conversation: Conversation, pane: Pane, vault: Vault) -> PreparedRequest:
    """Write a pane's request for its vendor, whatever connections exist. It is never sent."""
    provider = vendor_of(pane.dialect)
    root = provider.api_root(provider.base_url, as_sdk=True)
    headers = {provider.version_header: provider.versions[0]} if provider.versions else {}
    connection = Connection(provider.name, provider.name)
    endpoint = Endpoint(connection, provider, root, headers, Credentials("key"), is_vendor=True)
    return prepare(conversation, pane, endpoint, vault)


def request(sent: PreparedRequest) -> str:
    return sent.body.decode()


def fields(*names: str) -> Callable[[PreparedRequest], object]:
    return lambda sent: {name: value for name, value in sent.conversion.body.items() if name in names}


def results(sent: PreparedRequest) -> object:
    return sent.conversion.body[DIALECTS[sent.dialect].messages_field][int(sent.index.results[0].path[1]) :]


def head(sent: PreparedRequest) -> str:
    shown = (
        f"{name}: {value}"
        for name, value in wire_headers(sent.endpoint, sent.url, b"", masked=True)
        if name not in _PLUMBING
    )
    return "\n".join((f"POST {urlsplit(sent.url).path}", *shown))


def reply(sent: PreparedRequest) -> str:
    dialect = sent.dialect
    return encode(write_reply(answer(sent.conversation, dialect, sent.model), dialect).body, indent=2).decode()


def stream(sent: PreparedRequest) -> str:
    dialect = sent.dialect
    return b"".join(write_stream(answer(sent.conversation, dialect, sent.model), dialect)).decode().rstrip()


def refusal(sent: PreparedRequest) -> str:
    return _failure(faults.refusal(sent.findings[0], sent.endpoint.provider), sent)


def rate_limit(sent: PreparedRequest) -> str:
    return _failure(faults.rate_limit(sent.endpoint.provider), sent)


def code(sent: PreparedRequest) -> str:
    return LANGUAGES["Python SDK"].write(as_call(sent))


def _failure(failure: ErrorResponse, sent: PreparedRequest) -> str:
    body = DIALECTS[sent.dialect].write_error(replace(failure.error, request_id="req_simulated"))
    lines = (f"{name}: {value}" for name, value in failure.headers.items())
    return "\n".join((f"HTTP {failure.status}", *lines, "", encode(body, indent=2).decode()))
