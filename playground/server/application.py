"""What the `st.App` is made of, apart from its pages. Most of the app loads later, while the browser does."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from playground.server import auth
from playground.server.address import app_port
from playground.server.guard import Guard
from playground.server.shutdown import when_told_to_stop
lazy from playground.server import capture, log, resources, simulator
lazy from playground.server.services import Services, services

_loaded = threading.Event()


def wait_until_loaded() -> None:
    """Wait for the background import. Two threads that import the same modules at once can deadlock."""
    _loaded.wait()


@cache
def _router() -> Router:
    return Router([*simulator.routes(), *capture.ROUTES, *resources.ROUTES])


class _OurRoutes:
    """Hands a request to the app's own routes, once their code has loaded."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _loaded.is_set():
            await run_in_threadpool(wait_until_loaded)
        await _router()(scope, receive, send)


ROUTES = [Route(f"/{name}/{{rest:path}}", _OurRoutes()) for name in ("simulator", "capture", "resources")]
MIDDLEWARE = [Middleware(Guard, auth.TOKENS, app_port)]


def _load(load_pages: Callable[[], object]) -> None:
    try:
        log.start()
        load_pages()
        _router()
    finally:
        _loaded.set()


def _services() -> Services:
    wait_until_loaded()
    return services()


@asynccontextmanager
async def lifespan(load_pages: Callable[[], object], _: object) -> AsyncIterator[None]:
    threading.Thread(target=_load, args=(load_pages,), daemon=True).start()
    auth.announce(app_port())
    when_told_to_stop(lambda: _services().runner.stop())
    yield
    _services().close()
