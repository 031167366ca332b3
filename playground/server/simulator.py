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
from playground.connections.registry import SIMULATOR_FAULT_HEADER, SIMULATOR_PACE_HEADER
from playground.dialects.api import read_request, write_reply, write_stream
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
from playground.model.errors import InputError
from playground.model.jsontext import Json, at, encode, parse
from playground.model.reply import Reply, Usage
from playground.rules.linting import lint
from playground.server.bodies import read_body
from playground.server.shutdown import STOPPING
from playground.simulator import faults, tokens
from playground.simulator.answer import answer
from playground.simulator.faults import Failure

_LABEL = {"x-simulated": "true"}
_REQUEST_ID_HEADERS = {"openai": "x-request-id", "anthropic": "request-id"}
_MAX_DELAY_MS = 1000
_PAGE_SIZE = 20
_STALL_SECONDS = 120
_MEMORY_SECONDS = 10

_refused_once: dict[str | None, float] = {}
"""When a request got its one 429, by the id of the reply that it will get."""


def _json(body: Json, status: int = 200, headers: dict[str, str] = _LABEL) -> Response:
    return Response(encode(body, indent=2), status, headers, "application/json")


def _failed(dialect: Dialect, failure: Failure) -> Response:
    headers = _LABEL | {_REQUEST_ID_HEADERS[dialect.vendor]: "req_simulated"} | failure.headers
    return _json(dialect.write_error(replace(failure.error, request_id="req_simulated")), failure.status, headers)


def _reply(dialect: Dialect, data: bytes, version: str | None, betas: list[str]) -> tuple[Reply | Failure, bool]:
    body = parse(data.decode(errors="replace"))
    for finding in lint(body, dialect.name, api_version=version, betas=",".join(betas))[:1]:
        if finding.severity == "error":
            return faults.refusal(finding, dialect), False
    if not isinstance(body.get("model"), str):
        raise InputError("The body needs a `model`.")
    reply, is_stream = answer(dialect.read_request(body), dialect.name, body["model"]), body.get("stream") is True
    if is_stream and dialect.name == "openai-chat" and not at(body, "stream_options", "include_usage"):
        reply.usage = Usage()
    return reply, is_stream


def _staged(fault: str | None, reply: Reply, dialect: Dialect, is_stream: bool) -> Failure | None:
    """The failures that come in place of any output."""
    if fault not in (None, *faults.FAULTS):
        return faults.invalid(f"`{SIMULATOR_FAULT_HEADER}` takes {', '.join(faults.FAULTS)}.")
    for reply_id in [known for known, when in _refused_once.items() if time.time() - when > _MEMORY_SECONDS]:
        del _refused_once[reply_id]
    if fault == "rate-limit-once" and not _refused_once.pop(reply.id, None):
        _refused_once[reply.id], fault = time.time(), "rate-limit"
    if fault == "rate-limit":
        return faults.rate_limit(dialect.vendor)
    if fault == "overload":
        return faults.overload(dialect.vendor)
    return faults.server_error(dialect.vendor) if fault == "error" and not is_stream else None


async def _answer(dialect: Dialect, request: Request) -> Response:
    given, fault = request.headers, request.headers.get(SIMULATOR_FAULT_HEADER)
    try:
        facts = (await read_body(request), given.get("anthropic-version"), given.getlist("anthropic-beta"))
        reply, is_stream = await run_in_threadpool(_reply, dialect, *facts)
    except InputError as error:
        return _failed(dialect, faults.invalid(str(error)))
    if isinstance(reply, Failure):
        return _failed(dialect, reply)
    if failure := _staged(fault, reply, dialect, is_stream):
        return _failed(dialect, failure)
    headers = _LABEL | {_REQUEST_ID_HEADERS[dialect.vendor]: f"req_{reply.id}"}
    if not is_stream and fault not in ("cut", "stall"):
        return _json(write_reply(reply, dialect.name).body, headers=headers)
    delay = min(_whole_number(given.get(SIMULATOR_PACE_HEADER), 0), _MAX_DELAY_MS) / 1000
    pieces = _paced(_pieces(reply, dialect, fault, is_stream), delay, request if fault == "stall" else None)
    return StreamingResponse(pieces, 200, headers, "text/event-stream" if is_stream else "application/json")


def _pieces(reply: Reply, dialect: Dialect, fault: str | None, is_stream: bool) -> Iterable[bytes]:
    if not is_stream:
        whole = encode(write_reply(reply, dialect.name).body, indent=2)
        return [whole[: len(whole) // 2]]
    if fault not in ("error", "cut", "stall"):
        return write_stream(reply, dialect.name)
    failed = replace(reply, error=faults.server_error(dialect.vendor).error, outcome="error")
    *events, last = write_stream(failed, dialect.name)
    return events[: len(events) // 2 + 1] + [last] * (fault == "error")


async def _paced(events: Iterable[bytes], delay: float, stalled: Request | None) -> AsyncIterator[bytes]:
    for event in events:
        yield event
        await asyncio.sleep(0 if STOPPING.is_set() else delay)
    deadline = time.time() + _STALL_SECONDS
    while stalled and time.time() < deadline and not STOPPING.is_set() and not await stalled.is_disconnected():
        await asyncio.sleep(0.1)


async def _count(dialect: Dialect, request: Request) -> Response:
    def count(data: bytes) -> int:
        return tokens.prompt(read_request(parse(data.decode(errors="replace")), dialect.name))

    try:
        return _json({"input_tokens": await run_in_threadpool(count, await read_body(request))})
    except InputError as error:
        return _failed(dialect, faults.invalid(str(error)))


def _whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


async def _models(request: Request) -> Response:
    if "anthropic-version" not in request.headers:
        models = [
            {"id": model, "object": "model", "created": 0, "owned_by": "simulator"}
            for model in catalog.current_models("openai")
        ]
        return _json({"object": "list", "data": models})
    ids, after = catalog.current_models("anthropic"), request.query_params.get("after_id")
    rest = ids[ids.index(after) + 1 :] if after in ids else ids
    page = rest[: _whole_number(request.query_params.get("limit"), _PAGE_SIZE)]
    data = [
        {"type": "model", "id": model, "display_name": f"{model} (simulated)", "created_at": "1970-01-01T00:00:00Z"}
        for model in page
    ]
    ends = {"first_id": page[0] if page else None, "last_id": page[-1] if page else None}
    return _json({"data": data, "has_more": len(page) < len(rest)} | ends)


ROUTES = [
    *(
        Route(f"/simulator/v1{dialect.endpoint}", partial(_answer, dialect), methods=["POST"])
        for dialect in DIALECTS.values()
    ),
    *(
        Route(f"/simulator/v1{dialect.counting[0]}", partial(_count, dialect), methods=["POST"])
        for dialect in DIALECTS.values()
        if dialect.counting
    ),
    Route("/simulator/v1/models", _models),
]
