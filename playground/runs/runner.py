"""Runs in flight and runs that have ended. They belong to the process, so no page can lose one."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection

from playground.dialects.registry import WIRES
from playground.runs import retries
from playground.runs.client import Client
from playground.runs.progress import Progress
from playground.runs.redaction import Redactor
from playground.runs.request import Draft, headers
from playground.runs.run import Attempt, Run

_STOP_SECONDS = 2


class Runner:
    def __init__(self, client: Client, load: Callable[[str], Run | None], sink: Callable[[Run], None]) -> None:
        self._client = client
        self._load = load
        self._sink = sink
        self._known: dict[str, Progress] = {}
        self._in_flight: dict[str, threading.Event] = {}

    def get(self, key: str) -> Progress | None:
        """None for a run that a crash cut off before it was stored."""
        if key not in self._known and (run := self._load(key)):
            self._known[key] = Progress(run)
        return self._known.get(key)

    def start(self, run: Run, draft: Draft) -> None:
        self._known[run.key] = Progress(run)
        self._in_flight[run.key] = over = threading.Event()

        def ended(stopped: bool) -> None:
            run.stopped, run.retry_at, run.done = stopped, None, True
            try:
                self._sink(run)
            finally:
                del self._in_flight[run.key]
                over.set()

        self._client.start(run.key, lambda: self._send(run, draft), ended)

    def stop(self, keys: Collection[str] | None = None) -> None:
        """Close the sockets of these runs, or of all, and wait until what they received is stored."""
        stopping = {key: over for key, over in dict(self._in_flight).items() if keys is None or key in keys}
        for key in stopping:
            self._client.stop(key)
        for over in stopping.values():
            over.wait(_STOP_SECONDS)

    def forget(self, keys: Collection[str]) -> None:
        self.stop(keys)
        for key in keys:
            self._known.pop(key, None)

    async def _send(self, run: Run, draft: Draft) -> None:
        request = run.request
        sent = headers(draft.endpoint, request.url, request.body)
        redactor = Redactor(draft.endpoint.credentials.secrets)
        while True:
            await self._client.exchange(run.attempt, request.url, sent, request.body, redactor)
            delay = retries.delay(run.attempt, len(run.attempts) - 1, WIRES[request.dialect].vendor)
            if delay is None:
                return
            run.retry_at = time.time() + delay
            await asyncio.sleep(delay)
            run.retry_at = None
            run.attempts.append(Attempt())
