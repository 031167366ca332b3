"""Lets in only the person who started the app."""

import secrets
from collections.abc import Callable
from functools import cached_property

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playground.model.hosts import LOOPBACK_HOSTS, is_loopback
from playground.store.folder import create_private, data_folder

_OPEN_PATHS = ("/simulator/", "/capture/")  # they reach no stored secret
_COOKIE_BYTES = 24
_SAFETY_HEADERS = {
    # Whatever a model writes, the page then fetches nothing from elsewhere.
    "content-security-policy": (
        "img-src 'self' data: blob:; media-src 'self' data: blob:; font-src 'self' data:; "
        "connect-src 'self' data: blob:; object-src 'none'; script-src-attr 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Tokens:
    """What lets a browser in: the token in the link, which is new at each launch, and the cookie that it earns."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self._ticket: str | None = None

    @cached_property
    def cookie(self) -> str:
        """The cookie's value. It is kept in the data folder, so that an open tab goes on after a restart."""
        file = data_folder() / "browser-cookie"
        fresh = secrets.token_hex(_COOKIE_BYTES)
        try:
            create_private(file)
            kept = file.read_text(errors="replace")
            if len(kept) == len(fresh) and kept.isascii():
                return kept
            file.write_text(fresh)
        except OSError:
            pass  # the page says that the folder cannot be used, and this launch needs its own link
        return fresh

    def issue_ticket(self) -> str:
        """Return a token that works once, to start the browser with. Other users can read a command line."""
        self._ticket = secrets.token_urlsafe(24)
        return self._ticket

    def accepts(self, offered: str) -> bool:
        if self._ticket and _same(offered, self._ticket):
            self._ticket = None
            return True
        return _same(offered, self.token)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


class Guard:
    """Middleware that checks the host, the origin and the cookie, and adds safety headers."""

    def __init__(self, app: ASGIApp, tokens: Tokens, port: Callable[[], int]) -> None:
        self._app = app
        self._tokens = tokens
        self._port = port

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        if scope["type"] == "http":  # on loopback compression only costs time, and it would hold captured replies back
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        response = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if response and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (response or self._app)(scope, receive, send_safely)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """Return the response that refuses or redirects a request, or None if it may pass."""
        port = self._port()
        host = request.headers.get("host", "")
        is_local = request.client is not None and is_loopback(request.client.host)
        if not is_local or host not in [f"{name}:{port}" for name in LOOPBACK_HOSTS]:
            return PlainTextResponse(f"The playground answers only at http://127.0.0.1:{port}.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The playground answers only its own pages.", 403)
        if request.scope["path"].startswith(_OPEN_PATHS):
            return None
        cookie = f"playground-{port}"  # cookies are shared among ports, and two copies of the app may be running
        if self._tokens.accepts(request.query_params.get("token", "")):
            response = RedirectResponse(request.url.remove_query_params("token"), 303)
            response.set_cookie(cookie, self._tokens.cookie, httponly=True, samesite="lax")
            return response
        if _same(request.cookies.get(cookie, ""), self._tokens.cookie):
            return None
        return PlainTextResponse("Open the link that the playground printed in its terminal: it holds the token.", 403)
