"""Timing, and printing a figure."""

import statistics
import time
from collections.abc import Callable


def medians(works: dict[str, Callable[[], object]], repeats: int = 7) -> dict[str, float]:
    """Milliseconds. They take turns, so that a busy moment hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(repeats + 1):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def report(what: str, figures: dict[str, float], unit: str = "ms") -> None:
    shown = ", ".join(
        f"{name} {value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}" for name, value in figures.items()
    )
    print(f"{what} ({unit}): {shown}", flush=True)
