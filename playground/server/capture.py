"""Capture over HTTP: the response goes back to the caller as it comes."""

import asyncio
from collections.abc import Callable
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from playground.dialects.registry import DEFAULT_DIALECT, DIALECTS, dialect_at
from playground.model.conversation import new_key
from playground.model.errors import InputError
from playground.model.jsontext import encode
from playground.model.reply import ProviderError
from playground.runs.capture import HOP_BY_HOP, forwarded
from playground.runs.request import Headers
from playground.runs.run import Attempt, Run
from playground.server.address import app_port
from playground.server.bodies import read_body
from playground.server.services import services

_NOT_PASSED_BACK = (*HOP_BY_HOP, "content-length", "content-encoding", "date", "server")


class _Relay:
    """Carries a response from the client's loop to the server's."""

    def __init__(self, method: str) -> None:
        self.method = method
        self.is_stopped = False
        self.messages: asyncio.Queue[Message | None] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()

    def put(self, message: Message | None) -> None:
        """Queue an ASGI message. None ends the response."""
        self._loop.call_soon_threadsafe(self.messages.put_nowait, message)

    def head(self, status: int, headers: Headers) -> None:
        kept = [(name.encode(), value.encode()) for name, value in headers if name not in _NOT_PASSED_BACK]
        self.put({"type": "http.response.start", "status": status, "headers": kept})

    def chunk(self, data: bytes) -> None:
        self.put({"type": "http.response.body", "body": data, "more_body": True})


class _Capture:
    """The ASGI app behind `/capture`."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        relay = _Relay(request.method)
        attempt = Attempt()
        try:
            if "sec-fetch-site" in request.headers:  # what it answered would run as one of the app's own pages
                raise InputError("Capture is for programs, not for a browser.")
            stop = _start(request, await read_body(request), relay, attempt)
        except InputError as error:
            return await _failure(request, str(error), 400)(scope, receive, send)
        except ClientDisconnect:
            return None
        hanging_up = asyncio.ensure_future(receive())
        hanging_up.add_done_callback(lambda waited: waited.cancelled() or stop())
        try:
            while message := await relay.messages.get():
                await send(message)
        finally:
            hanging_up.cancel()
        if attempt.status is None:
            reason = attempt.failure.message if attempt.failure else "The request was stopped."
            response = _failure(request, reason, 502)
            if relay.is_stopped:
                response.headers["x-should-retry"] = "false"  # both SDKs heed it
            await response(scope, receive, send)
        elif not (attempt.failure or relay.is_stopped):  # or else the connection breaks, so that no part seems whole
            await send({"type": "http.response.body"})
        return None


def _start(request: Request, body: bytes, relay: _Relay, attempt: Attempt) -> Callable[[], None]:
    """Start passing a request on, and return the function that stops it."""
    app = services()
    name = request.path_params["connection"]
    if name not in app.registry.active:
        raise InputError(f"There is no connection named `{name}`. Choose from {', '.join(app.registry.active)}.")
    connection = app.registry.active[name]
    path = "/" + request.scope["raw_path"].decode("latin-1").split("/", 3)[3]
    rest = f"{path}?{request.scope['query_string'].decode('latin-1')}"
    headers = tuple(request.headers.items())
    sent = forwarded(connection, app.registry.base_url(connection), rest, headers, body, app_port(), app.vault.hold)

    async def exchange() -> None:
        try:
            await app.background.transport.exchange(attempt, sent.url, sent.headers, body or None, sent.redactor, relay)
        except asyncio.CancelledError:
            relay.is_stopped = True
            raise
        finally:
            relay.put(None)

    key = new_key()
    if sent.record:
        app.runner.start(Run(sent.record, origin="capture", attempts=[attempt], key=key), exchange)
    else:
        app.background.start(key, exchange, lambda _: None)
    return partial(app.background.stop, key)


def _failure(request: Request, message: str, status: int) -> Response:
    dialect = DIALECTS[dialect_at(request.url.path) or DEFAULT_DIALECT]
    error = ProviderError(f"Playground capture: {message}", "api_error" if status >= 500 else "invalid_request_error")
    return Response(encode(dialect.write_error(error)), status, media_type="application/json")


ROUTES = [Route("/capture/{connection}/{path:path}", _Capture())]
