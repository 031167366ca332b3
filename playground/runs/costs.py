"""Estimates of what runs cost, worked out in the background so that no paint waits for them."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import astuple
from functools import cached_property, lru_cache

from playground.catalog import prices
from playground.model.reply import Billing, Usage

_HEAD_START_SECONDS = 0.5
_USUAL_SECONDS = 0.01
_MAX_KEPT = 10_000


class Costs:
    """Keeps the latest estimates."""

    def __init__(self) -> None:
        self._is_loaded = False
        self._kept = lru_cache(_MAX_KEPT)(self._start)

    @cached_property
    def _worker(self) -> ThreadPoolExecutor:
        # Loading the price tables holds the interpreter, so the reply that first asks for them is painted before.
        return ThreadPoolExecutor(1, "playground-prices", time.sleep, (_HEAD_START_SECONDS,))

    def of(self, model: str, url: str, usage: Usage, billing: Billing, when: float) -> Future[float | None] | None:
        """Return a reply's cost in dollars, or None if it has no token counts. An unknown price gives None too."""
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        return self._kept(model, url, astuple(usage), billing, when)

    def _start(
        self, model: str, url: str, counts: tuple[int | None, ...], billing: Billing, when: float
    ) -> Future[float | None]:
        estimate = self._worker.submit(self._estimate, model, url, Usage(*counts), billing, when)
        wait([estimate], _USUAL_SECONDS if self._is_loaded else 0)
        return estimate

    def _estimate(self, model: str, url: str, usage: Usage, billing: Billing, when: float) -> float | None:
        dollars = prices.estimate(model, url, usage, billing, when)
        self._is_loaded = True
        return dollars
