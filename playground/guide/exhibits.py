"""One side of a comparison: a conversation as a vendor would be sent it, and would answer it."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from playground.catalog import ANTHROPIC_VERSIONS
from playground.dialects.api import write_reply, write_stream
from playground.dialects.registry import WIRES
from playground.export import LANGUAGES
from playground.model.conversation import Conversation
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.runs import urls
from playground.runs.connections import VENDORS, Connection, Credentials
from playground.runs.directory import Endpoint
from playground.runs.exporting import as_call
from playground.runs.request import Draft, draft, headers
from playground.runs.vault import Vault
from playground.simulator import faults
from playground.simulator.answer import answer

_PLUMBING = ("user-agent", "accept", "content-length")


def to_vendor(conversation: Conversation, pane: Pane, vault: Vault) -> Draft:
    """Whatever connections exist. It is never sent."""
    wire = WIRES[pane.dialect]
    root = urls.api_root(VENDORS[wire.vendor].base_url, wire, as_sdk=True)
    version = {"anthropic-version": ANTHROPIC_VERSIONS[0]} if wire.vendor == "anthropic" else {}
    endpoint = Endpoint(Connection(wire.vendor, wire.vendor), root, version, Credentials("key"), True, None)
    return draft(conversation, pane, endpoint, vault)


def request(sent: Draft) -> str:
    return sent.body.decode()


def fields(*names: str) -> Callable[[Draft], object]:
    return lambda sent: {name: value for name, value in sent.conversion.body.items() if name in names}


def results(sent: Draft) -> object:
    return sent.conversion.body[WIRES[sent.dialect].history][int(sent.outline.results[0].path[1]) :]


def head(sent: Draft) -> str:
    shown = (
        f"{name}: {value}"
        for name, value in headers(sent.endpoint, sent.url, b"", masked=True)
        if name not in _PLUMBING
    )
    return "\n".join((f"POST {urlsplit(sent.url).path}", *shown))


def reply(sent: Draft) -> str:
    dialect = sent.dialect
    return encode(write_reply(answer(sent.conversation, dialect, sent.model), dialect).body, indent=2).decode()


def stream(sent: Draft) -> str:
    dialect = sent.dialect
    return b"".join(write_stream(answer(sent.conversation, dialect, sent.model), dialect)).decode().rstrip()


def refusal(sent: Draft) -> str:
    return _failure(faults.refusal(sent.findings[0], WIRES[sent.dialect]), sent)


def rate_limit(sent: Draft) -> str:
    return _failure(faults.rate_limit(WIRES[sent.dialect].vendor), sent)


def code(sent: Draft) -> str:
    return LANGUAGES["Python SDK"].write(as_call(sent))


def _failure(failure: faults.Failure, sent: Draft) -> str:
    body = WIRES[sent.dialect].write_error(replace(failure.error, request_id="req_simulated"))
    lines = (f"{name}: {value}" for name, value in failure.headers.items())
    return "\n".join((f"HTTP {failure.status}", *lines, "", encode(body, indent=2).decode()))
