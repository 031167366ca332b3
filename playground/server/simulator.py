"""The simulator over HTTP."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from playground import catalog
from playground.connections.connection import SIMULATOR_FAULT_HEADER, SIMULATOR_PACE_HEADER
from playground.dialects.api import read_request, write_reply, write_stream
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
from playground.model.errors import InputError
from playground.model.jsontext import Json, encode, parse
from playground.model.reply import Reply, Usage
from playground.providers.provider import ErrorResponse
from playground.providers.registry import PROVIDERS, vendor_of
from playground.rules.linting import lint
from playground.server.bodies import read_body
from playground.server.shutdown import STOPPING
from playground.simulator import faults, tokens
from playground.simulator.answer import answer

_ROOT = "/simulator/v1"
_LABEL = {"x-simulated": "true"}
_MAX_DELAY_MS = 1000
_STALL_SECONDS = 120
_MEMORY_SECONDS = 10

_refused_once: dict[str | None, float] = {}
"""When a request got its one 429, by the id of the reply that it will get."""


def routes() -> list[Route]:
    found = [Route(f"{_ROOT}/models", _models)]
    for dialect in DIALECTS.values():
        found.append(Route(_ROOT + dialect.endpoint, partial(_answer, dialect), methods=["POST"]))
        if dialect.counting:
            found.append(Route(_ROOT + dialect.counting[0], partial(_count, dialect), methods=["POST"]))
    return found


async def _answer(dialect: Dialect, request: Request) -> Response:
    fault = request.headers.get(SIMULATOR_FAULT_HEADER)
    try:
        reply, is_stream = await run_in_threadpool(_reply, dialect, request, await read_body(request))
    except InputError as error:
        return _failed(dialect, faults.invalid(str(error)))
    if isinstance(reply, ErrorResponse):
        return _failed(dialect, reply)
    if failure := _staged_failure(fault, reply, dialect, is_stream):
        return _failed(dialect, failure)
    headers = _LABEL | {vendor_of(dialect.name).request_id_header: f"req_{reply.id}"}
    if not is_stream and fault not in ("cut", "stall"):
        return _json(write_reply(reply, dialect.name).body, headers=headers)
    chunks = _paced(_chunks(reply, dialect, fault, is_stream), request, stalls=fault == "stall")
    return StreamingResponse(chunks, 200, headers, "text/event-stream" if is_stream else "application/json")


def _reply(dialect: Dialect, request: Request, data: bytes) -> tuple[Reply | ErrorResponse, bool]:
    """Return the reply to a request, or the refusal of its first lint error, and whether to stream."""
    body = parse(data.decode(errors="replace"))
    provider = vendor_of(dialect.name)
    version = request.headers.get(provider.version_header)
    betas = ",".join(request.headers.getlist(provider.beta_header))
    findings = lint(body, dialect.name, api_version=version, betas=betas, compatible=False)
    if findings and findings[0].severity == "error":
        return faults.refusal(findings[0], provider), False
    model = request.path_params.get("model") or body.get("model")
    if not isinstance(model, str):
        raise InputError("The body needs a `model`.")
    reply = answer(dialect.read_request(body), dialect.name, model)
    is_stream = body.get("stream") is True
    if is_stream and not dialect.simulation.streams_usage(body):
        reply.usage = Usage()
    return reply, is_stream


def _staged_failure(fault: str | None, reply: Reply, dialect: Dialect, is_stream: bool) -> ErrorResponse | None:
    """Return the failure that a request asks for in place of any output."""
    provider = vendor_of(dialect.name)
    if fault not in (None, *faults.FAULTS):
        return faults.invalid(f"`{SIMULATOR_FAULT_HEADER}` takes {', '.join(faults.FAULTS)}.")
    if fault == "rate-limit" or (fault == "rate-limit-once" and _is_first_attempt(reply)):
        return faults.rate_limit(provider)
    if fault == "overload":
        return faults.overload(provider)
    if fault == "error" and not is_stream:
        return faults.server_error(provider)
    return None


def _is_first_attempt(reply: Reply) -> bool:
    """Return whether a request has not just been refused, and if so remember that it now has."""
    for reply_id, when in list(_refused_once.items()):
        if time.time() - when > _MEMORY_SECONDS:
            del _refused_once[reply_id]
    if _refused_once.pop(reply.id, None):
        return False
    _refused_once[reply.id] = time.time()
    return True


def _chunks(reply: Reply, dialect: Dialect, fault: str | None, is_stream: bool) -> Iterable[bytes]:
    """Return a response in chunks. With a fault it breaks off halfway."""
    if not is_stream:
        whole = encode(write_reply(reply, dialect.name).body, indent=2)
        return [whole[: len(whole) // 2]]
    if fault not in ("error", "cut", "stall"):
        return write_stream(reply, dialect.name)
    error = faults.server_error(vendor_of(dialect.name)).error
    *events, error_event = write_stream(replace(reply, error=error, outcome="error"), dialect.name)
    first_half = events[: len(events) // 2 + 1]
    return [*first_half, error_event] if fault == "error" else first_half


async def _paced(chunks: Iterable[bytes], request: Request, *, stalls: bool) -> AsyncIterator[bytes]:
    asked = request.headers.get(SIMULATOR_PACE_HEADER, "")
    delay_ms = min(int(asked), _MAX_DELAY_MS) if asked.isdecimal() and len(asked) < 10 else 0
    for chunk in chunks:
        yield chunk
        await asyncio.sleep(0 if STOPPING.is_set() else delay_ms / 1000)
    deadline = time.time() + _STALL_SECONDS
    while stalls and time.time() < deadline and not STOPPING.is_set() and not await request.is_disconnected():
        await asyncio.sleep(0.1)


async def _count(dialect: Dialect, request: Request) -> Response:
    def count(data: bytes) -> int:
        return tokens.prompt(read_request(parse(data.decode(errors="replace")), dialect.name))

    try:
        return _json({"input_tokens": await run_in_threadpool(count, await read_body(request))})
    except InputError as error:
        return _failed(dialect, faults.invalid(str(error)))


async def _models(request: Request) -> Response:
    """List models as the provider does whose version header the request has, or else as the first provider does."""
    providers = list(PROVIDERS.values())
    provider = next((each for each in providers if each.version_header in request.headers), providers[0])
    return _json(provider.write_models(catalog.current_models(provider.name), request.query_params))


def _failed(dialect: Dialect, failure: ErrorResponse) -> Response:
    headers = _LABEL | {vendor_of(dialect.name).request_id_header: "req_simulated"} | failure.headers
    body = dialect.write_error(replace(failure.error, request_id="req_simulated"))
    return _json(body, failure.status, headers)


def _json(body: Json, status: int = 200, headers: dict[str, str] = _LABEL) -> Response:
    return Response(encode(body, indent=2), status, headers, "application/json")
