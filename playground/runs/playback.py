"""Replaying a recorded run. A copy of it fills up by the clock, whenever it is read."""

import time
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Attempt, Run

_PAUSE_SECONDS = 0.8  # between runs, where the recording has however long a person took


class Playback:
    """One run being replayed, from the time `begins` on."""

    def __init__(self, recorded: Run, begins: float) -> None:
        first = recorded.attempts[0]
        self._recorded = recorded
        self._begins = begins
        self._starts = [attempt.started - first.started for attempt in recorded.attempts]
        self.held_until = begins + self._starts[-1] + (recorded.attempt.seconds or 0)
        """It counts as playing until then, which includes the pause before the next run."""
        copy = replace(recorded, attempts=[Attempt(first.started)], stopped=False, done=False)
        self.parsed = ParsedRun(copy, self._advance)

    @property
    def has_begun(self) -> bool:
        return time.time() >= self._begins

    @property
    def is_playing(self) -> bool:
        self.parsed.parsed_attempts()  # brings the copy up to date
        return self.has_begun and (time.time() < self.held_until or not self.parsed.run.done)

    def moments(self) -> Iterator[float]:
        """Yield the times at which the copy changes, in order."""
        for start, attempt in zip(self._starts, self._recorded.attempts, strict=True):
            offsets = [0, *(seconds for seconds, _ in attempt.chunks), attempt.seconds or 0]
            yield from (self._begins + start + offset for offset in offsets)
        yield self.held_until

    def _advance(self) -> None:
        """Give the copy all that the recording had received by this point."""
        copy = self.parsed.run
        now = time.time()
        for number, recorded in enumerate(self._recorded.attempts):
            starts_at = self._begins + self._starts[number]
            if now < starts_at:
                is_between_attempts = number > 0 and copy.attempt.seconds is not None
                copy.retry_at = starts_at if is_between_attempts else None
                return
            if number == len(copy.attempts):
                copy.attempts.append(Attempt(recorded.started))
            _fill(copy.attempts[number], recorded, now - starts_at)
        copy.retry_at = None
        if copy.attempt.seconds is not None:
            copy.stopped = self._recorded.stopped
            copy.done = True


def _fill(copy: Attempt, recorded: Attempt, elapsed: float) -> None:
    is_over = elapsed >= (recorded.seconds or 0)
    due = len(recorded.chunks) if is_over else bisect(recorded.chunks, elapsed, key=lambda chunk: chunk[0])
    if due or is_over:
        copy.status = recorded.status
        copy.headers = recorded.headers
    copy.chunks += recorded.chunks[len(copy.chunks) : due]
    if is_over:
        copy.failure = recorded.failure
        copy.seconds = recorded.seconds


def schedule(recorded: list[Run]) -> dict[str, Playback]:
    """Start replaying runs one after the other, and return their playbacks by key."""
    playbacks = {}
    begins = time.time()
    for run in recorded:
        playback = Playback(run, begins)
        if run is not recorded[-1]:
            playback.held_until += _PAUSE_SECONDS
        playbacks[run.key] = playback
        begins = playback.held_until
    return playbacks
