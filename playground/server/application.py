"""What the `st.App` is made of, apart from its pages."""

import gc
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.middleware import Middleware

from playground.server import capture, offers, simulator
from playground.server.address import app_port, app_url
from playground.server.guard import Guard, Tokens
from playground.server.services import services
from playground.server.stopping import when_told_to_stop

_tokens = Tokens()

ROUTES = [*simulator.ROUTES, *capture.ROUTES, *offers.ROUTES]
MIDDLEWARE = [Middleware(Guard, _tokens, app_port)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # A long conversation is many small objects with no cycles. By default every other edit would walk them all.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    threading.Thread(target=services, daemon=True).start()  # opens the workspace while the browser loads
    print(f"\n  LLM API Playground: {app_url()}/?token={_tokens.token}\n  Press Ctrl+C to stop.\n", flush=True)
    if not os.environ.get("PLAYGROUND_NO_BROWSER"):
        link = f"{app_url()}/?token={_tokens.issue_ticket()}"
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    when_told_to_stop(lambda: services().runner.stop())
    yield
    services().runner.stop()
