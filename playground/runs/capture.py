"""Passing on another program's request, and recording it. No stored credential is ever added."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from playground.dialects.registry import WIRES, dialect_at
from playground.model import body_secrets
from playground.model.body_secrets import MASK
from playground.model.errors import InputError
from playground.runs import urls
from playground.runs.connections import SIMULATOR, Connection, Credentials
from playground.runs.redaction import Redactor
from playground.runs.request import Headers, Request

HOP_BY_HOP = ("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "proxy-authorization")

_NOT_PASSED_ON = (*HOP_BY_HOP, "host", "content-length", "accept-encoding", "expect", "cookie", "origin")
_HARMLESS = re.compile(
    r"accept.*|content-.*|user-agent|anthropic-(version|beta)|openai-beta|x-stainless-.*|x-simulator-.*"
)
_MODEL = re.compile(rb'"model"\s*:\s*"([^"\\]{0,200})"')
_LOOPBACK = re.compile(r"localhost\.?|127\..*|0\.0\.0\.0|::1?")


@dataclass(frozen=True, slots=True)
class Forwarded:
    url: str = field(repr=False)
    headers: Headers = field(repr=False)
    redactor: Redactor
    record: Request | None
    """None for a call to an endpoint that is no dialect's, such as the list of models."""


def forwarded(
    connection: Connection, base_url: str, rest: str, given: Headers, body: bytes, own_port: int
) -> Forwarded:
    """`rest` is the path and query that follow the connection's name, still encoded."""
    url = _upstream(base_url, rest, own_port)
    headers = tuple((name, value) for name, value in given if name not in _NOT_PASSED_ON)
    # Any header or parameter that is not known to be harmless may be a credential.
    private = tuple((name, value) for name, value in headers if not _HARMLESS.fullmatch(name))
    address, _, query = url.partition("?")
    parameters = [(name, value if name in ("api-version", "beta") else MASK) for name, value in parse_qsl(query)]
    secrets = [*Credentials(headers=private).secrets, *(v for n, v in parse_qsl(query) if (n, v) not in parameters)]
    shown_body = body_secrets.masked_body(body, secrets)
    redactor, record = Redactor(secrets), None
    if body and (dialect := dialect_at(address)):
        model = found[1].decode(errors="replace") if (found := _MODEL.search(shown_body)) else ""
        record = Request(
            address + "?" * bool(parameters) + urlencode(parameters, safe="*"),
            tuple((name, MASK if (name, value) in private else value) for name, value in headers),
            redactor.for_replies().masked(shown_body),
            dialect,
            model,
            connection.title,
            simulated=connection.name == SIMULATOR,
            compatible=connection.vendor is None and connection.name != SIMULATOR,
        )
    return Forwarded(url, headers, redactor, record)


def _upstream(base_url: str, rest: str, own_port: int) -> str:
    path, _, query = rest.partition("?")
    if {".", ".."} & set(re.split(r"[/\\]", unquote(path))):
        raise InputError("A captured path may not hold `.` or `..`.")
    root = urls.api_root(base_url, WIRES[dialect_at(path) or "openai-chat"], as_sdk=False)
    url = urls.below(root, re.sub(r"^/v1(?=/|$)", "", path))
    parts = urlsplit(url)
    if (
        parts.port == own_port
        and _LOOPBACK.fullmatch(parts.hostname or "")
        and not parts.path.startswith("/simulator/")
    ):
        raise InputError(
            "This connection's base URL is the playground itself, so the request would go round in a circle. "
            "Set the capture URL only for your own program, not for the playground."
        )
    return url + ("&" if parts.query else "?") * bool(query) + query
