"""Four panes at 1,000 deltas a second, and Stop on a stalled server."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import browser, inputs
from benchmarks.timing import report
from playground.workspaces.manager import first_workspace
from tests.support.launch import wait_until
from tests.support.provider import STALL, Answer, Provider, Received, event, stream_for

DELTAS = 5000
RATE = 1000
END = "THEEND"
REPEATS = 5

RESPONSES = '[class*="st-key-box-response-"]'


def _word(number: int) -> str:
    word = f"**w{number}** " if number % 17 == 0 else f"w{number} "
    ends_paragraph = number % 60 == 59
    return f"{word}\n\n" if ends_paragraph else word


def markdown_reply(request: Received) -> Answer:
    """Answer with about 30 KB of Markdown, at `RATE` deltas a second."""
    words = [*map(_word, range(DELTAS - 1)), END]
    events = [event({"text": word}) for word in words] if "naive" in request.path else stream_for(request, *words)
    return paced(events, RATE)


def paced(events: list[bytes], rate: float) -> Answer:
    """Answer with `rate` events a second."""

    def chunks() -> Iterator[bytes | float]:
        start = time.perf_counter()
        for number, frame in enumerate(events):
            yield max(start + number / rate - time.perf_counter(), 0.0)
            yield frame

    return Answer(chunks())


def stream(page: Page, provider: Provider, boxes: str) -> tuple[float, float]:
    """Run once. Return the time to the last paint as a multiple of the stream's, and its lag in milliseconds."""
    provider.received.clear()
    clicked, painted = browser.paint(page, page.get_by_role("button", name="Run").last.click, boxes, END, 4)
    last_byte = max(wait_until(lambda request=request: request.ended) for request in provider.received)
    return (painted - clicked) / (DELTAS / RATE), (painted - last_byte) * 1000


def _naive(chromium: Browser, url: str, provider: Provider) -> tuple[float, float]:
    with chromium.new_page(viewport=browser.VIEWPORT) as page:
        page.goto(f"{url}/?panes=4&view=code")
        page.locator(".st-key-raw1 code").wait_for()
        return stream(page, provider, '[class*="st-key-out"]')


def _stop(page: Page, provider: Provider) -> float:
    provider.received.clear()
    browser.paint(page, page.get_by_role("button", name="Run").last.click, ".status", "Streaming", 4)
    clicked, _ = browser.paint(page, page.get_by_role("button", name="Stop all").click, ".status", "Stopped", 4)
    return (max(wait_until(lambda request=request: request.ended) for request in provider.received) - clicked) * 1000


def run(baselines: Path | None) -> None:
    provider = Provider()
    streams = {"ours": []}
    fill = partial(inputs.fill_home, shared=first_workspace().conversation, panes=4)
    with browser.chromium() as chromium:
        provider.script = markdown_reply
        for _ in range(REPEATS):
            with browser.ours(chromium, fill, provider.environment) as (page, _):
                streams["ours"].append(stream(page, provider, RESPONSES))
        if baselines:
            naive = browser.other(baselines / "naive_app.py", {"SSE_URL": f"{provider.url}/naive/{{pane}}"})
            with naive as url:
                streams["naive"] = [_naive(chromium, url, provider) for _ in range(REPEATS)]
        provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:3], STALL])
        with browser.ours(chromium, fill, provider.environment) as (page, _):
            stops = [_stop(page, provider) for _ in range(REPEATS)]
    ratios = {app: statistics.median(ratio for ratio, _ in runs) for app, runs in streams.items()}
    lags = {app: statistics.median(lag for _, lag in runs) for app, runs in streams.items()}
    report("Click to last paint", ratios, "times the stream's length")
    report("Last byte to paint", lags)
    report("Stop to closed socket", {"median": statistics.median(stops), "worst": max(stops)})
