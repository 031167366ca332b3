"""What the `st.App` is made of, apart from its pages. Most of the app loads later, while the browser does."""

import gc
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from playground.server.address import app_port, app_url
from playground.server.guard import Guard, Tokens
from playground.server.stopping import when_told_to_stop

_tokens = Tokens()
_loaded = threading.Event()


def wait_until_loaded() -> None:
    """Two threads that import the same modules at once can deadlock."""
    _loaded.wait()


@cache
def _router() -> Router:
    from playground.server import capture, offers, simulator

    return Router([*simulator.ROUTES, *capture.ROUTES, *offers.ROUTES])


class _OurRoutes:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _loaded.is_set():
            await run_in_threadpool(wait_until_loaded)
        await _router()(scope, receive, send)


ROUTES = [Route(f"/{name}/{{rest:path}}", _OurRoutes()) for name in ("simulator", "capture", "offers")]
MIDDLEWARE = [Middleware(Guard, _tokens, app_port)]


def _load(load_pages: Callable[[], object]) -> None:
    try:
        load_pages()
        _router()
        # A long conversation is many small objects with no cycles. By default every other edit would walk them all.
        gc.freeze()
        gc.set_threshold(20_000, 10, 10)
        # Each write to a socket gives the interpreter up, and by default waits 5 ms for it while a page is drawn.
        sys.setswitchinterval(0.0005)
    finally:
        gc.enable()
        _loaded.set()


def _stop_runs() -> None:
    wait_until_loaded()
    from playground.server.services import services

    services().runner.stop()


@asynccontextmanager
async def lifespan(load_pages: Callable[[], object], _: object) -> AsyncIterator[None]:
    gc.disable()
    threading.Thread(target=_load, args=(load_pages,), daemon=True).start()
    print(f"\n  LLM API Playground: {app_url()}/?token={_tokens.token}\n  Press Ctrl+C to stop.\n", flush=True)
    if not os.environ.get("PLAYGROUND_NO_BROWSER"):
        link = f"{app_url()}/?token={_tokens.issue_ticket()}"
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    when_told_to_stop(_stop_runs)
    yield
    _stop_runs()
