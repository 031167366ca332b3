"""Runs in flight and runs that have ended. They belong to the process, so no page can lose one."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from weakref import WeakValueDictionary

from playground.dialects.registry import DIALECTS
from playground.model.secret_text import filled_in
from playground.runs import retries
from playground.runs.background_loop import BackgroundLoop
from playground.runs.parsed_run import ParsedRun
from playground.runs.playback import Playback, schedule
from playground.runs.request import Outgoing, headers
from playground.runs.run import Attempt, Run

_STOP_SECONDS = 2
_FIRST_SAVE_SECONDS = 0.3
_SAVE_SECONDS = 2
_RECENT = 12


class Runner:
    def __init__(
        self, background: BackgroundLoop, load: Callable[[str], Run | None], sink: Callable[[ParsedRun], None]
    ) -> None:
        self._background = background
        self._load = load
        self._sink = sink
        self._known: WeakValueDictionary[str, ParsedRun] = WeakValueDictionary()
        """A run stays in memory while it is in flight, among the recent ones, or held by a thread."""
        self._recent: deque[ParsedRun] = deque(maxlen=_RECENT)
        self._in_flight: dict[str, threading.Event] = {}
        self._playbacks: dict[str, Playback] = {}

    def recorded(self, key: str) -> ParsedRun | None:
        """None for a run that was deleted, or could not be stored."""
        parsed = self._known.get(key)
        if parsed is None and (run := self._load(key)):
            if not run.done:
                run.end_abruptly()
            self._recent.append(parsed := self._known.setdefault(key, ParsedRun(run)))
        return parsed

    def get(self, key: str) -> ParsedRun | None:
        """The run, or as much of it as has been replayed."""
        return playback.parsed if (playback := self._playbacks.get(key)) else self.recorded(key)

    def is_live(self, key: str) -> bool:
        """It stays so until whatever follows it has been started."""
        return key in self._in_flight or bool((playback := self._playbacks.get(key)) and playback.is_playing)

    def is_due(self, key: str) -> bool:
        """False for a run that a replay has not reached yet."""
        return not (playback := self._playbacks.get(key)) or playback.has_begun

    def send(
        self, run: Run, outgoing: Outgoing, *, may_retry: bool, then: Callable[[ParsedRun], None] = lambda _: None
    ) -> None:
        outgoing.check()
        self.start(run, partial(self._exchange, run, outgoing, may_retry), then)

    def start(self, run: Run, work: Callable[[], Awaitable[None]], then: Callable[[ParsedRun], None]) -> None:
        self._known[run.key] = parsed = ParsedRun(run)
        self._recent.append(parsed)
        self._in_flight[run.key] = over = threading.Event()

        async def work_and_save() -> None:
            saving = asyncio.create_task(self._keep_saving(parsed))
            try:
                await work()
            finally:
                saving.cancel()

        def ended(stopped: bool) -> None:
            run.stopped, run.retry_at, run.done = stopped, None, True
            try:
                self._sink(parsed)
                over.set()
                if not stopped:
                    then(parsed)
            finally:
                del self._in_flight[run.key]

        self._background.start(run.key, work_and_save, ended)

    def replay(self, keys: Sequence[str]) -> None:
        """Play recorded runs one after the other, at their own pace. Nothing is sent, and nothing is stored."""
        recorded = [parsed.run for key in keys if (parsed := self.recorded(key)) and parsed.run.done]
        self._playbacks = self._playbacks | schedule(recorded)

    def end_replays(self) -> None:
        """Only while one is playing. Once all have ended they stay, and so do their labels."""
        if any(playback.is_playing for playback in self._playbacks.values()):
            self._playbacks = {}

    def stop(self, keys: Collection[str] | None = None) -> None:
        """End these runs or replays, or all, and wait until what they received is stored."""
        self._playbacks = {key: each for key, each in self._playbacks.items() if keys is not None and key not in keys}
        stopping = {key: over for key, over in dict(self._in_flight).items() if keys is None or key in keys}
        for key in stopping:
            self._background.stop(key)
        for over in stopping.values():
            over.wait(_STOP_SECONDS)

    def forget(self, keys: Collection[str] | None = None) -> None:
        """For runs that are being deleted."""
        self.stop(keys)
        for key in list(self._known) if keys is None else keys:
            self._known.pop(key, None)

    async def _exchange(self, run: Run, outgoing: Outgoing, may_retry: bool) -> None:
        url, body = run.request.url, filled_in(run.request.body, outgoing.secrets)
        while True:
            sent = headers(outgoing.endpoint, url, body)
            await self._background.transport.exchange(run.attempt, url, sent, body, outgoing.redactor())
            delay = retries.delay(run.attempt, len(run.attempts) - 1, DIALECTS[run.request.dialect].vendor)
            if delay is None or not may_retry:
                return
            run.retry_at = time.time() + delay
            await asyncio.sleep(delay)
            run.retry_at = None
            run.attempts.append(Attempt())

    async def _keep_saving(self, parsed: ParsedRun) -> None:
        """So that history shows a run as it happens, and a crash loses only the last moments of a long reply."""
        saved = None
        await asyncio.sleep(_FIRST_SAVE_SECONDS)
        while True:
            if saved != (saved := len(parsed.run.attempt.chunks)):
                await asyncio.to_thread(self._sink, parsed)
            await asyncio.sleep(_SAVE_SECONDS)
