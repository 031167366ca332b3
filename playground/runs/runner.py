"""Runs in flight and runs that have ended. They belong to the process, so no page can lose one."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import Future, wait
from functools import partial
from weakref import WeakValueDictionary

from playground.connections import urls
from playground.model.secret_text import filled_in
from playground.runs import retries
from playground.runs.activity import ACTIVITY
from playground.runs.background_loop import BackgroundLoop
from playground.runs.parsed_run import ParsedRun
from playground.runs.playback import Playback, schedule
from playground.runs.request import Outgoing, wire_headers
from playground.runs.run import Attempt, Run

logger = logging.getLogger(__name__)

_STOP_SECONDS = 2
_FIRST_SAVE_SECONDS = 0.3
_SAVE_SECONDS = 2
_MAX_RECENT = 12


class Runner:
    """Starts, stops and replays runs, and finds them by key. `load` and `save` lead to the history."""

    def __init__(
        self, background: BackgroundLoop, load: Callable[[str], Run | None], save: Callable[[ParsedRun], None]
    ) -> None:
        self.background = background
        self._load = load
        self._save = save
        self._known: WeakValueDictionary[str, ParsedRun] = WeakValueDictionary()
        """A run stays in memory while it is in flight, among the recent ones, or held by a thread."""
        self._recent: deque[ParsedRun] = deque(maxlen=_MAX_RECENT)
        self._in_flight: dict[str, Future[ParsedRun]] = {}
        self._playbacks: dict[str, Playback] = {}

    def recorded(self, key: str) -> ParsedRun | None:
        """Return a run whole, or None if it was deleted or could not be stored."""
        if parsed := self._known.get(key):
            return parsed
        run = self._load(key)
        if run is None:
            return None
        if not run.done:
            run.end_abruptly()
        parsed = self._known.setdefault(key, ParsedRun(run))
        self._recent.append(parsed)
        return parsed

    def get(self, key: str) -> ParsedRun | None:
        """Return a run, or as much of it as has been replayed."""
        playback = self._playbacks.get(key)
        return playback.parsed if playback else self.recorded(key)

    def is_live(self, key: str) -> bool:
        """Return whether a run is in flight or being replayed."""
        playback = self._playbacks.get(key)
        return key in self._in_flight or bool(playback and playback.is_playing)

    def is_due(self, key: str) -> bool:
        """Return False for a run that a replay has not reached yet."""
        playback = self._playbacks.get(key)
        return playback is None or playback.has_begun

    def send(self, run: Run, outgoing: Outgoing, *, may_retry: bool) -> Future[ParsedRun]:
        """Start sending a request. The future is done once the run has ended and is saved."""
        outgoing.check()
        return self.start(run, partial(self._exchange, run, outgoing, may_retry))

    def start(self, run: Run, work: Callable[[], Awaitable[None]]) -> Future[ParsedRun]:
        """Start the work that fills a run in."""
        parsed = ParsedRun(run)
        ending: Future[ParsedRun] = Future()
        ending.set_running_or_notify_cancel()  # so that nobody who waits for it can cancel it
        self._known[run.key] = parsed
        self._recent.append(parsed)
        self._in_flight[run.key] = ending

        async def work_and_save() -> None:
            saving = asyncio.create_task(self._keep_saving(parsed))
            try:
                await work()
            finally:
                saving.cancel()

        def end(was_stopped: bool) -> None:
            run.stopped = was_stopped
            run.retry_at = None
            run.done = True
            ACTIVITY.report()
            try:
                self._save(parsed)
                _log_end(parsed)
            finally:
                del self._in_flight[run.key]
                ending.set_result(parsed)
                ACTIVITY.report()

        self.background.start(run.key, work_and_save, end)
        return ending

    def replay(self, keys: Sequence[str]) -> None:
        """Play recorded runs one after the other, at their own pace. Nothing is sent, and nothing is stored."""
        recorded = [parsed.run for parsed in map(self.recorded, keys) if parsed and parsed.run.done]
        playbacks = schedule(recorded)
        self._playbacks = self._playbacks | playbacks
        self.background.submit(self._report_replay(playbacks))

    def end_replays(self) -> None:
        """End the replays if one is playing. Once all have ended they stay, and so do their labels."""
        if any(playback.is_playing for playback in self._playbacks.values()):
            self._playbacks = {}

    def stop(self, keys: Collection[str] | None = None) -> None:
        """End these runs or replays, or all, and wait until what they received is saved."""
        if keys is None:
            keys = {*self._playbacks, *self._in_flight.copy()}
        self._playbacks = {key: playback for key, playback in self._playbacks.items() if key not in keys}
        stopping = {key: ending for key, ending in self._in_flight.copy().items() if key in keys}
        for key in stopping:
            self.background.stop(key)
        wait(stopping.values(), _STOP_SECONDS)

    def forget(self, keys: Collection[str] | None = None) -> None:
        """Stop runs that are being deleted, and drop them from memory. None stands for all."""
        self.stop(keys)
        for key in list(self._known) if keys is None else keys:
            self._known.pop(key, None)

    async def _exchange(self, run: Run, outgoing: Outgoing, may_retry: bool) -> None:
        """Send a request, and again for as long as the provider's SDK would."""
        url = run.request.url
        body = filled_in(run.request.body, outgoing.secrets)
        headers = wire_headers(outgoing.endpoint, url, body)
        while True:
            await self.background.transport.exchange(run.attempt, url, headers, body, outgoing.redactor())
            delay = retries.delay(run.attempt, len(run.attempts) - 1, outgoing.endpoint.provider)
            if delay is None or not may_retry:
                return
            logger.info("Run %s got status %s, and is sent again in %.1f s", run.key, run.attempt.status, delay)
            run.retry_at = time.time() + delay
            ACTIVITY.report()
            await asyncio.sleep(delay)
            run.retry_at = None
            run.attempts.append(Attempt())

    async def _report_replay(self, playbacks: dict[str, Playback]) -> None:
        """Report each moment at which a replay changes, until it ends or is stopped."""
        for key, playback in playbacks.items():
            for moment in playback.moments():
                await asyncio.sleep(moment - time.time())
                if self._playbacks.get(key) is not playback:
                    return
                ACTIVITY.report()

    async def _keep_saving(self, parsed: ParsedRun) -> None:
        """Save a run as it grows, so that history shows it, and a crash loses only its last moments."""
        saved_chunks = None
        await asyncio.sleep(_FIRST_SAVE_SECONDS)
        while True:
            chunks = len(parsed.run.attempt.chunks)
            if chunks != saved_chunks:
                saved_chunks = chunks
                await asyncio.to_thread(self._save, parsed)
                ACTIVITY.report()
            await asyncio.sleep(_SAVE_SECONDS)


def _log_end(parsed: ParsedRun) -> None:
    """Log how a run went. No text of the request or of the response is logged, since either may hold a secret."""
    run = parsed.run
    attempt = run.attempt
    logger.info(
        "Run %s (%s, %s) to %s: status %s, %s, %s, %d bytes sent, %d chunks in %.2f s",
        run.key,
        run.origin,
        run.request.dialect,
        urls.origin(run.request.url),
        attempt.status,
        "stopped" if run.stopped else parsed.reply.outcome,
        attempt.failure.type if attempt.failure else "no network failure",
        len(run.request.body),
        len(attempt.chunks),
        attempt.seconds or 0,
    )
