"""One exchange over HTTP, recorded as it comes. The only module that speaks httpx."""

import os
import ssl
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Protocol
from urllib.parse import urlsplit

import httpx
lazy import truststore

from playground.model.hosts import LOOPBACK_HOSTS
from playground.model.reply import ProviderError
from playground.runs.activity import ACTIVITY
from playground.runs.redaction import Redactor
from playground.runs.request import Headers
from playground.runs.run import Attempt

MAX_RESPONSE_BYTES = 64_000_000
MAX_RESPONSE_LINES = 1_000_000
_BOUNDED_CODINGS = ("", "identity", "gzip", "deflate")  # with others, or several, one read can unpack to any size


class Relay(Protocol):
    """Passes a response on as it comes, with nothing masked."""

    method: str

    def head(self, status: int, headers: Headers) -> None: ...

    def chunk(self, data: bytes) -> None: ...


class Transport:
    """The HTTP clients: one for the panes, and one for captured programs."""

    def __init__(self, read_timeout: float) -> None:
        self._timeout = httpx.Timeout(read_timeout, connect=5)

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        """The authorities that the OS trusts, as in the SDKs, unless the environment names others."""
        # On Linux, OpenSSL's own store is the OS's, and truststore would load it again at each handshake.
        if sys.platform == "linux" or os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
            return ssl.create_default_context(cafile=os.environ.get("SSL_CERT_FILE") or None)
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        # No keep-alive: some servers close a socket that they offered to keep, and each run's timing stays comparable.
        return self._pool(kept_alive=0)

    @cached_property
    def _relaying(self) -> httpx.AsyncClient:
        """The client for Capture. A program keeps its connections alive, to save handshakes."""
        return self._pool(kept_alive=20)

    def warm_up(self) -> None:
        with suppress(Exception):  # a bad proxy or certificate setting is reported by the run that meets it
            _ = self._http, self._relaying

    def _pool(self, kept_alive: int) -> httpx.AsyncClient:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=kept_alive)
        mounts = {f"all://{host}": None for host in LOOPBACK_HOSTS}
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        return httpx.AsyncClient(verify=self._certificates, limits=limits, mounts=mounts, cookies=no_cookies)

    async def exchange(
        self,
        attempt: Attempt,
        url: str,
        headers: Headers,
        body: bytes | None,
        redactor: Redactor,
        relay: Relay | None = None,
    ) -> None:
        """Record one request and its response. A redirect is never followed, so a key stays with its origin."""
        began = time.perf_counter()

        def record(chunk: bytes) -> None:
            if chunk:
                attempt.chunks.append((time.perf_counter() - began, chunk))
                ACTIVITY.report()

        try:
            response = await self._send(url, headers, body, relay)
            try:
                _record_head(attempt, response, redactor, relay)
                await _record_body(attempt, response, lambda chunk: record(redactor.feed(chunk)), relay)
            finally:
                await response.aclose()
        except Exception as error:  # a bad port or proxy setting escapes httpx as whatever the layer below raised
            failure = _failure(error, urlsplit(url).netloc, has_begun=attempt.status is not None)
            attempt.failure = ProviderError(redactor.text(failure.message), failure.type)
        finally:
            record(redactor.close())
            attempt.seconds = time.perf_counter() - began

    async def _send(self, url: str, headers: Headers, body: bytes | None, relay: Relay | None) -> httpx.Response:
        method = "GET" if body is None else "POST"
        fields = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        # Built apart from the client, so that it gains no cookies and no default headers.
        request = httpx.Request(
            relay.method if relay else method,
            url,
            headers=fields,
            content=body,
            extensions={"timeout": self._timeout.as_dict()},
        )
        client = self._relaying if relay else self._http
        return await client.send(request, stream=True)


def _record_head(attempt: Attempt, response: httpx.Response, redactor: Redactor, relay: Relay | None) -> None:
    headers = tuple(response.headers.multi_items())
    if relay:
        relay.head(response.status_code, headers)
    attempt.headers = tuple((name, _masked_header(name, value, redactor)) for name, value in headers)
    attempt.status = response.status_code
    if attempt.is_success:
        redactor.expect_reply()


async def _record_body(
    attempt: Attempt, response: httpx.Response, record: Callable[[bytes], None], relay: Relay | None
) -> None:
    coding = response.headers.get("content-encoding", "").lower()
    if coding not in _BOUNDED_CODINGS:
        raise httpx.DecodingError(f"the response has the coding `{coding[:40]}`, which was not asked for.")
    size = 0
    lines = 0
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        lines += max(chunk.count(b"\n"), chunk.count(b"\r"), 1)
        if size > MAX_RESPONSE_BYTES or lines > MAX_RESPONSE_LINES:
            limits = f"{MAX_RESPONSE_BYTES // 10**6} MB or {MAX_RESPONSE_LINES:,} lines"
            attempt.failure = ProviderError(f"The response passed the limit of {limits}.", "too_long")
            return
        if relay:
            relay.chunk(chunk)
        record(chunk)


def _masked_header(name: str, value: str, redactor: Redactor) -> str:
    return value.partition("=")[0] + "=…" if name == "set-cookie" else redactor.text(value)


def _failure(error: Exception, host: str, *, has_begun: bool) -> ProviderError:
    """Describe a failure below HTTP."""
    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = _first(deeper)
    detail = "the connection was refused" if isinstance(cause, ConnectionRefusedError) else str(error) or str(cause)
    if isinstance(error, httpx.TimeoutException):
        what = "accept the connection" if isinstance(error, httpx.ConnectTimeout) else "answer"
        return ProviderError(f"{host} did not {what} in time.", "timeout")
    if isinstance(error, httpx.ConnectError) and _is_tls_refusal(cause):
        return ProviderError(f"TLS with {host} failed: {detail.rstrip('.')}.", "tls_error")
    if isinstance(error, httpx.TransportError):
        what = "The connection to {} broke" if has_begun else "Could not reach {}"
        return ProviderError(f"{what.format(host)}: {detail.rstrip('.')}.", "connection_error")
    # A bad proxy or certificate setting in the environment ends up here.
    return ProviderError(f"The exchange with {host} failed: {_first(error)}", "client_error")


def _is_tls_refusal(cause: BaseException) -> bool:
    """Return whether TLS itself failed. A connection that only broke during the handshake may work the next time."""
    breaks = (ssl.SSLEOFError, ssl.SSLZeroReturnError, ssl.SSLSyscallError, ssl.SSLWantReadError)
    return isinstance(cause, ssl.SSLError) and not isinstance(cause, breaks)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
