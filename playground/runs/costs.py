"""Estimates of what runs cost, worked out in the background so that no paint waits for them."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property
from weakref import WeakKeyDictionary

from playground.catalog import prices
from playground.runs.parsed_run import ParsedRun

_HEAD_START_SECONDS = 0.5
_USUAL_SECONDS = 0.01


class Costs:
    """Keeps one estimate for each run."""

    def __init__(self) -> None:
        self._estimates: WeakKeyDictionary[ParsedRun, Future[float | None]] = WeakKeyDictionary()

    @cached_property
    def _worker(self) -> ThreadPoolExecutor:
        # Loading the price tables holds the interpreter, so the reply that first asks for them is painted before.
        return ThreadPoolExecutor(1, "playground-prices", time.sleep, (_HEAD_START_SECONDS,))

    def of(self, parsed: ParsedRun) -> Future[float | None] | None:
        """Return a run's cost in dollars, or None if it has no token counts. An unknown price gives None too."""
        run = parsed.run
        usage = parsed.reply.usage
        if not run.done or usage.input_tokens is None:
            return None
        if parsed not in self._estimates:
            is_loaded = any(estimate.done() for estimate in list(self._estimates.values()))
            facts = (run.request.model, run.request.url, usage, run.attempt.started)
            self._estimates[parsed] = self._worker.submit(prices.estimate, *facts)
            wait([self._estimates[parsed]], _USUAL_SECONDS if is_loaded else 0)
        return self._estimates[parsed]
