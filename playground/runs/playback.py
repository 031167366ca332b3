"""Replaying a recorded run. A copy of it fills up by the clock, so nothing runs in the background."""

import time
from bisect import bisect
from dataclasses import replace

from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Attempt, Run

_PAUSE_SECONDS = 0.8  # between runs, where the recording has however long a person took


class Playback:
    def __init__(self, recorded: Run, begins: float) -> None:
        self._recorded = recorded
        self._begins = begins
        self._starts = [attempt.started - recorded.attempts[0].started for attempt in recorded.attempts]
        self.ends = self.held_until = begins + self._starts[-1] + (recorded.attempt.seconds or 0)
        copy = replace(recorded, attempts=[Attempt(recorded.attempts[0].started)], stopped=False, done=False)
        self.parsed = ParsedRun(copy, self._advance)

    @property
    def has_begun(self) -> bool:
        return time.time() >= self._begins

    @property
    def is_playing(self) -> bool:
        self.parsed.parsed_attempts()
        return self.has_begun and (time.time() < self.held_until or not self.parsed.run.done)

    def _advance(self) -> None:
        copy, now = self.parsed.run, time.time()
        for number, (start, whole) in enumerate(zip(self._starts, self._recorded.attempts, strict=True)):
            elapsed = now - self._begins - start
            if elapsed < 0:
                copy.retry_at = self._begins + start if number and copy.attempt.seconds is not None else None
                return
            copy.attempts += [Attempt(whole.started)] * (number == len(copy.attempts))
            attempt, is_over = copy.attempts[number], elapsed >= (whole.seconds or 0)
            due = len(whole.chunks) if is_over else bisect(whole.chunks, elapsed, key=lambda chunk: chunk[0])
            if due or is_over:
                attempt.status, attempt.headers = whole.status, whole.headers
            attempt.chunks += whole.chunks[len(attempt.chunks) : due]
            if is_over:
                attempt.failure, attempt.seconds = whole.failure, whole.seconds
        copy.retry_at = None
        if copy.attempt.seconds is not None:
            copy.stopped, copy.done = self._recorded.stopped, True


def schedule(recorded: list[Run]) -> dict[str, Playback]:
    playbacks: list[Playback] = []
    for run in recorded:
        for last in playbacks[-1:]:
            last.held_until += _PAUSE_SECONDS
        playbacks.append(Playback(run, playbacks[-1].held_until if playbacks else time.time()))
    return {playback.parsed.run.key: playback for playback in playbacks}
