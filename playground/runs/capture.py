"""Passing on another program's request, and recording it. No stored credential is ever added."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from playground.connections.connection import Connection, Credentials
from playground.dialects.registry import DEFAULT_DIALECT, DIALECTS, dialect_at
from playground.model.body_secrets import replace_in_body
from playground.model.errors import InputError
from playground.model.gaps import gap
from playground.model.hosts import is_loopback
from playground.model.secret_text import MASK, PUBLIC_HEADER, StandIn
from playground.providers.provider import below
from playground.providers.registry import vendor_of
from playground.runs.codings import unpacked
from playground.runs.redaction import Redactor
from playground.runs.request import Headers, Request

MAX_BODY_BYTES = 100_000_000
HOP_BY_HOP = ("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "proxy-authorization")

_NOT_PASSED_ON = (*HOP_BY_HOP, "host", "content-length", "accept-encoding", "expect", "cookie", "origin")
_CREDENTIAL = re.compile(r"auth|key|token|secret|passw|sig|credential")
_PUBLIC_PARAMETERS = ("api-version", "beta")
_MIN_TOKEN_LENGTH = 16
_MODEL = re.compile(rb'"model"\s*:\s*"([^"\\]{0,200})"')


@dataclass(frozen=True, slots=True)
class Forwarded:
    """A captured request as it is passed on, and as it is recorded."""

    url: str = field(repr=False)
    headers: Headers = field(repr=False)
    redactor: Redactor
    record: Request | None
    """None for a call to an endpoint that is no dialect's, such as the list of models."""


def forwarded(
    connection: Connection, base_url: str, rest: str, given: Headers, body: bytes, own_port: int, hold: StandIn
) -> Forwarded:
    """Prepare a captured request for sending on, and its record.

    `rest` is the path and query that follow the connection's name, still encoded. `hold` gives the placeholder for a
    secret in the body.
    """
    url = _upstream(base_url, rest, own_port)
    address, _, query = url.partition("?")
    headers = tuple((name, value) for name, value in given if name not in _NOT_PASSED_ON)
    parameters = parse_qsl(query)
    # Any header or parameter that is not known to be public is masked in the record, since it may be a credential.
    private = [(name, value) for name, value in headers if not PUBLIC_HEADER.fullmatch(name)]
    private += [(name, value) for name, value in parameters if name not in _PUBLIC_PARAMETERS]
    credentials = Credentials(headers=tuple(pair for pair in private if _is_credential(pair[0]))).secrets
    secrets = list(credentials)

    def stand_in(secret: str) -> str:
        secrets.append(secret)
        return hold(secret)

    record = None
    dialect = dialect_at(address)
    if body and dialect:
        stored_body = _for_the_record(body, dict(headers).get("content-encoding", ""), credentials, stand_in)
        stored_query = urlencode(_masked(parameters, private), safe="*")
        record = Request(
            f"{address}?{stored_query}" if stored_query else address,
            tuple(_masked(headers, private)),
            stored_body,
            dialect,
            DIALECTS[dialect].model_at(address) or _model_in(stored_body),
            connection.title,
            simulated=connection.is_simulator,
            compatible=connection.is_compatible,
        )
    return Forwarded(url, headers, Redactor(secrets, Credentials(headers=tuple(private)).secrets), record)


def _model_in(body: bytes) -> str:
    found = _MODEL.search(body)
    return found[1].decode(errors="replace") if found else ""


def _is_credential(name: str) -> bool:
    return bool(_CREDENTIAL.search(name.lower())) and name != "idempotency-key"


def _masked(pairs: Iterable[tuple[str, str]], private: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name, MASK if (name, value) in private else value) for name, value in pairs]


def _for_the_record(body: bytes, coding: str, credentials: list[str], stand_in: StandIn) -> bytes:
    """Return a body unpacked, with placeholders for its own secrets and for the caller's credentials."""
    try:
        text = unpacked(body, coding, MAX_BODY_BYTES).decode(errors="surrogateescape")
    except InputError as error:
        return gap(f"the body, since {error}").encode()  # it could hold a secret
    text = replace_in_body(text, stand_in)
    for credential in sorted(credentials, key=len):  # `TOKEN` before `Bearer TOKEN`
        if len(credential) >= _MIN_TOKEN_LENGTH and credential in text:
            text = text.replace(credential, stand_in(credential))
    return text.encode(errors="surrogateescape")


def _upstream(base_url: str, rest: str, own_port: int) -> str:
    """Return the URL to pass a request on to. It is always below the base URL, and never this app's Capture."""
    path, _, query = rest.partition("?")
    if {".", ".."} & set(re.split(r"[/\\]", unquote(path))):
        raise InputError("A captured path may not hold `.` or `..`.")
    root = vendor_of(dialect_at(path) or DEFAULT_DIALECT).api_root(base_url, as_sdk=False)
    url = below(root, re.sub(r"^/v1(?=/|$)", "", path))
    parts = urlsplit(url)
    if parts.port == own_port and is_loopback(parts.hostname or "") and not parts.path.startswith("/simulator/"):
        raise InputError(
            "This connection's base URL is the playground itself, so the request would go round in a circle. "
            "Set the capture URL only for your own program, not for the playground."
        )
    if not query:
        return url
    return url + ("&" if parts.query else "?") + query
