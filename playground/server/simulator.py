"""The simulator over HTTP."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from playground import catalog
from playground.dialects.api import write_reply, write_stream
from playground.dialects.registry import WIRES
from playground.dialects.shared.wire import Wire
from playground.model.conversation import Conversation
from playground.model.errors import InputError
from playground.model.jsontext import Json, encode, parse
from playground.model.reply import ProviderError, Reply, Usage
from playground.runs.directory import SIMULATOR_PACE_HEADER
from playground.simulator import tokens
from playground.simulator.answer import answer

_LABEL = {"x-simulated": "true"}
_REQUEST_ID_HEADERS = {"openai": "x-request-id", "anthropic": "request-id"}
_SLOWEST_MS = 1000
_PAGE_SIZE = 20


def _json(body: Json, status: int = 200, headers: dict[str, str] = _LABEL) -> Response:
    return Response(encode(body, indent=2), status, headers, "application/json")


def _read(wire: Wire, data: bytes) -> tuple[Json, Conversation]:
    body = parse(data.decode(errors="replace"))
    if not isinstance(body, dict) or not isinstance(body.get("model"), str):
        raise InputError("The body must be a JSON object with a `model`.")
    conversation = wire.read_request(body)
    if not conversation.messages:
        raise InputError("The request needs at least one message.")
    return body, conversation


def _refusal(wire: Wire, error: InputError) -> Response:
    return _json(wire.write_error(ProviderError(f"Simulator: {error}", "invalid_request_error")), 400)


def _reply(wire: Wire, data: bytes) -> tuple[Reply, bool]:
    body, conversation = _read(wire, data)
    reply = answer(conversation, wire.dialect, body["model"])
    match body:
        case {"stream_options": {"include_usage": True}}:
            pass
        case {"stream": True} if wire.dialect == "openai-chat":
            reply.usage = Usage()
    return reply, bool(conversation.settings.stream)


async def _answer(wire: Wire, request: Request) -> Response:
    try:
        reply, is_stream = await run_in_threadpool(_reply, wire, await request.body())
    except InputError as error:
        return _refusal(wire, error)
    headers = _LABEL | {_REQUEST_ID_HEADERS[wire.vendor]: f"req_{reply.id}"}
    if not is_stream:
        return _json(write_reply(reply, wire.dialect).body, headers=headers)
    delay = min(_whole_number(request.headers.get(SIMULATOR_PACE_HEADER), 0), _SLOWEST_MS) / 1000
    return StreamingResponse(_paced(write_stream(reply, wire.dialect), delay), 200, headers, "text/event-stream")


async def _count(wire: Wire, request: Request) -> Response:
    try:
        _, conversation = await run_in_threadpool(_read, wire, await request.body())
    except InputError as error:
        return _refusal(wire, error)
    return _json({"input_tokens": tokens.prompt(conversation)})


async def _paced(events: Iterator[bytes], delay: float) -> AsyncIterator[bytes]:
    for event in events:
        yield event
        await asyncio.sleep(delay)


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
    *(Route(f"/simulator/v1{wire.endpoint}", partial(_answer, wire), methods=["POST"]) for wire in WIRES.values()),
    *(
        Route(f"/simulator/v1{wire.counting[0]}", partial(_count, wire), methods=["POST"])
        for wire in WIRES.values()
        if wire.counting
    ),
    Route("/simulator/v1/models", _models),
]
