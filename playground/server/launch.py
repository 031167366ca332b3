"""The server that `playground` starts. It listens before Streamlit has loaded, so the browser starts meanwhile."""

import asyncio
import errno
import runpy
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn
from starlette.routing import Router
from starlette.types import Receive, Scope, Send

from playground.model.errors import NetworkError
from playground.server import auth, front_end, tuning
from playground.server.guard import Guard

if TYPE_CHECKING:
    import streamlit as st

_USUAL_PORTS = range(8501, 8601)
_MAX_MESSAGE_LENGTH = 200_000_000  # as in Streamlit's own server


def serve(entry: Path, port: int | None) -> None:
    tuning.for_loading()
    with listen(port) as listener:
        _Launch(entry, listener.getsockname()[1]).server.run([listener])


def listen(port: int | None) -> socket.socket:
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", candidate))
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "may not be used"
        else:
            # Connections inherit it. Without it, a body waits 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise NetworkError(f"Port {candidate} {cause}. Choose another with --port.")


def _load(entry: Path, port: int) -> "st.App":
    from streamlit.web.bootstrap import load_config_options

    # These outrank the user's own Streamlit settings.
    load_config_options({"server.port": port, "server.baseUrlPath": "", "browser.gatherUsageStats": False})
    app: st.App = runpy.run_path(str(entry))["app"]
    return app


class _Launch:
    def __init__(self, entry: Path, port: int) -> None:
        self._entry = entry
        self._port = port
        router = Router(front_end.ROUTES, redirect_slashes=False, default=self._forward, lifespan=self._lifespan)
        config = uvicorn.Config(
            Guard(router, auth.TOKENS, lambda: port),
            log_level="warning",
            ws_max_size=_MAX_MESSAGE_LENGTH,
            ws_ping_interval=None,
            ws_per_message_deflate=False,
        )
        self.server = uvicorn.Server(config)

    @asynccontextmanager
    async def _lifespan(self, _: object) -> AsyncIterator[None]:
        auth.announce(self._port)
        async with AsyncExitStack() as running:
            self._app = asyncio.create_task(self._start(running))
            yield
            await self._app

    async def _start(self, running: AsyncExitStack) -> "st.App":
        try:
            app = await asyncio.to_thread(_load, self._entry, self._port)
            await running.enter_async_context(app.lifespan()(None))
        except Exception:
            self.server.should_exit = True
            raise
        return app

    async def _forward(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await asyncio.shield(self._app)
        await app(scope, receive, send)
