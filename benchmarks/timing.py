"""Timing, and printing a figure."""

import statistics
import time
from collections.abc import Callable


def medians(works: dict[str, Callable[[], object]], repeats: int = 7) -> dict[str, float]:
    """Return each function's median time in milliseconds. They take turns, so that a busy moment hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(repeats + 1):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def report(what: str, figures: dict[str, float], unit: str = "ms") -> None:
    shown = ", ".join(f"{name} {_rounded(value)}" for name, value in figures.items())
    print(f"{what} ({unit}): {shown}", flush=True)


def _rounded(value: float) -> str:
    if value >= 100:
        return f"{value:,.0f}"
    if value >= 10:
        return f"{value:.1f}"
    return f"{value:.2f}"
