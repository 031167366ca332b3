"""The event loop on which requests run. Only an asynchronous read can be stopped while a server stalls."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import closing
from functools import cached_property
from typing import Any

from playground.model.reply import ProviderError
from playground.runs.redaction import Redactor
from playground.runs.request import Headers
from playground.runs.run import Attempt
lazy from playground.runs.transport import Transport

logger = logging.getLogger(__name__)


class BackgroundLoop:
    """An event loop on a thread of its own, with the process's HTTP transport. Any thread may call it."""

    def __init__(self, read_timeout: float = 600) -> None:
        self._read_timeout = read_timeout
        self._loop = asyncio.new_event_loop()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._stopping: set[str] = set()
        threading.Thread(target=self._run_loop, name="playground-background", daemon=True).start()

    @cached_property
    def transport(self) -> Transport:
        """The transport. It is imported on first use, so that httpx does not delay the launch."""
        return Transport(self._read_timeout)

    def warm_up(self) -> None:
        """Load the transport in the background, so that the first run need not wait for it."""
        self._loop.call_soon_threadsafe(lambda: self.transport.warm_up())

    def start(self, name: str, work: Callable[[], Coroutine[Any, Any, None]], ended: Callable[[bool], None]) -> None:
        """Start work that `stop` can cancel. `ended` is told whether it did, off the loop, so it may block."""

        def finish(task: asyncio.Task[None]) -> None:
            del self._tasks[name]
            self._stopping.discard(name)
            if not task.cancelled() and task.exception():
                logger.error("The task %s failed", name, exc_info=task.exception())
            self._loop.run_in_executor(None, ended, task.cancelled())

        def begin() -> None:
            self._tasks[name] = self._loop.create_task(work())
            self._tasks[name].add_done_callback(finish)

        self._loop.call_soon_threadsafe(begin)

    def stop(self, name: str) -> None:
        def cancel() -> None:
            # Only once: a second cancellation would break off the closing of the socket, and leave it open.
            if name in self._tasks and name not in self._stopping:
                self._stopping.add(name)
                self._tasks[name].cancel()

        self._loop.call_soon_threadsafe(cancel)

    def submit[T](self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def in_thread[T](self, work: Callable[[], T]) -> Future[T]:
        """Start blocking work on a worker thread."""
        return self.submit(asyncio.to_thread(work))

    def fetch(self, url: str, headers: Headers, body: bytes | None, redactor: Redactor, seconds: float) -> Attempt:
        """Send one request that is not recorded, and wait for its whole response."""
        attempt = Attempt()
        exchange = self.transport.exchange(attempt, url, headers, body, redactor)
        try:
            self.submit(asyncio.wait_for(exchange, seconds)).result()
        except TimeoutError:
            attempt.failure = ProviderError(f"No whole answer came within {seconds:g} seconds.", "timeout")
        return attempt

    def close(self) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _run_loop(self) -> None:
        with closing(self._loop):
            self._loop.run_forever()
