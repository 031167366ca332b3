"""Runs in flight and runs that have ended. They belong to the process, so no page can lose one."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection

from playground.dialects.registry import WIRES
from playground.runs import retries
from playground.runs.client import Client
from playground.runs.progress import Progress
from playground.runs.request import Draft, headers, revealed
from playground.runs.run import Attempt, Run

_STOP_SECONDS = 2
_SAVE_SECONDS = 2


class Runner:
    def __init__(self, client: Client, load: Callable[[str], Run | None], sink: Callable[[Run], None]) -> None:
        self._client = client
        self._load = load
        self._sink = sink
        self._known: dict[str, Progress | None] = {}
        self._in_flight: dict[str, threading.Event] = {}

    def get(self, key: str) -> Progress | None:
        """None for a run that could not be stored."""
        if key not in self._known:
            run = self._load(key)
            if run and not run.done:
                run.end_abruptly()
            self._known[key] = Progress(run) if run else None
        return self._known.get(key)

    def is_live(self, key: str) -> bool:
        """It stays so until whatever follows it has been started."""
        return key in self._in_flight

    def start(self, run: Run, draft: Draft, then: Callable[[Progress], None]) -> None:
        self._known[run.key] = progress = Progress(run)
        self._in_flight[run.key] = over = threading.Event()

        def ended(stopped: bool) -> None:
            run.stopped, run.retry_at, run.done = stopped, None, True
            try:
                self._sink(run)
                over.set()
                if not stopped:
                    then(progress)
            finally:
                del self._in_flight[run.key]

        self._client.start(run.key, lambda: self._send(run, draft), ended)

    def stop(self, keys: Collection[str] | None = None) -> None:
        """Close the sockets of these runs, or of all, and wait until what they received is stored."""
        stopping = {key: over for key, over in dict(self._in_flight).items() if keys is None or key in keys}
        for key in stopping:
            self._client.stop(key)
        for over in stopping.values():
            over.wait(_STOP_SECONDS)

    def forget(self, keys: Collection[str]) -> None:
        """They stay in the store, from which an undo can bring them back."""
        self.stop(keys)
        for key in keys:
            self._known.pop(key, None)

    async def _send(self, run: Run, draft: Draft) -> None:
        url, body = run.request.url, revealed(run.request.body, draft.secrets)
        saving = asyncio.create_task(self._keep_saving(run))
        try:
            while True:
                await self._client.exchange(
                    run.attempt, url, headers(draft.endpoint, url, body), body, draft.redactor()
                )
                delay = retries.delay(run.attempt, len(run.attempts) - 1, WIRES[run.request.dialect].vendor)
                if delay is None:
                    return
                run.retry_at = time.time() + delay
                await asyncio.sleep(delay)
                run.retry_at = None
                run.attempts.append(Attempt())
        finally:
            saving.cancel()

    async def _keep_saving(self, run: Run) -> None:
        """So that a crash loses only the last moments of a long reply."""
        saved = None
        while True:
            await asyncio.sleep(_SAVE_SECONDS)
            if saved != (saved := len(run.attempt.chunks)):
                await asyncio.to_thread(self._sink, run)
