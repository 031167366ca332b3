"""Typing, editing, long replies and searching, side by side with release 0.1.0."""

import random
import sqlite3
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import browser, inputs, pages, streaming
from benchmarks.timing import report
from tests.support.launch import ROOT, wait_until
from tests.support.provider import Answer, Provider, Received, stream_for

COMMIT = "6133b69"
REPEATS = 15
REPLY_LENGTH = 400_000
REPLY_SECONDS = 20

# The release writes the data folders, since both versions can open those.
_FILL = """
import sys
from pathlib import Path
from benchmarks import inputs
home, messages, panes, runs = sys.argv[1:]
whole = inputs.conversation(10)
shared = whole.replace(messages=whole.messages[-int(messages):], tools=whole.tools[:20])
inputs.fill_home(Path(home), shared, panes=int(panes), runs=int(runs))
"""
# The task after a frame's callbacks runs once that frame is painted.
_KEYSTROKES = """() => {
  window.delays = [];
  document.onkeydown = ({timeStamp}) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => delays.push(performance.now() - timeStamp);
    channel.port2.postMessage(null);
  });
}"""
_PAINTS = """(selector) => {
  window.paints = [];
  window.fetched = [];
  let hasChanged = false;
  const isInside = ({target}) => target.parentElement?.closest(selector);
  new MutationObserver((changes) => (hasChanged ||= changes.some(isInside)))
    .observe(document.body, {childList: true, characterData: true, subtree: true});
  const isFetch = (entry) => entry.initiatorType === "fetch";
  new PerformanceObserver((list) => fetched.push(...list.getEntries().filter(isFetch))).observe({type: "resource"});
  const count = (now) => {
    if (hasChanged) paints.push(now);
    hasChanged = false;
    requestAnimationFrame(count);
  };
  requestAnimationFrame(count);
}"""


class _Versions:
    """Opens this checkout and the release on data folders with the same content."""

    def __init__(self, chromium: Browser, released: Path) -> None:
        self.folders = {"this": ROOT, "0.1.0": released}
        self.provider = Provider()
        self._chromium = chromium

    @contextmanager
    def open(self, version: str, messages: int = 5, panes: int = 2, runs: int = 0) -> Iterator[Page]:
        def fill(home: Path) -> None:
            command = [sys.executable, "-c", _FILL, *map(str, (home, messages, panes, runs))]
            subprocess.run(command, cwd=self.folders["0.1.0"], check=True)
            homes.append(home)

        homes: list[Path] = []
        with browser.ours(self._chromium, fill, self.provider.environment, self.folders[version]) as (page, _):
            page.set_default_timeout(300_000)
            if version == "this":
                wait_until(partial(_is_indexed, homes[0]), 300)
            yield page


def run(_: Path | None) -> None:
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True).stdout
    with browser.chromium() as chromium, tempfile.TemporaryDirectory() as released:
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(released)
        versions = _Versions(chromium, Path(released))
        for measure in (_keystrokes, _edits, _long_replies, _last_byte, _searches):
            measure(versions)


def _is_indexed(home: Path) -> bool:
    time.sleep(0.5)
    with closing(sqlite3.connect(home / "playground.sqlite3")) as sql:
        return not sql.execute("SELECT 1 FROM history WHERE NOT is_done").fetchone()


def _keystrokes(versions: _Versions) -> None:
    chance = random.Random(0)
    text = "\n\n".join(inputs.prose(chance, 100) for _ in range(200))
    for version in versions.folders:
        with versions.open(version) as page:
            field = page.locator(".stSidebar textarea").last
            field.fill(text)
            field.evaluate("(field) => field.setSelectionRange(field.textLength / 2, field.textLength / 2)")
            time.sleep(2)
            page.evaluate(_KEYSTROKES)
            page.keyboard.type("the quick brown fox jumps over the lazy dog " * 3, delay=80)
            delays = page.evaluate("delays")
        figures = {"median": statistics.median(delays), "90th percentile": statistics.quantiles(delays, n=10)[-1]}
        report(f"Keystroke to paint at 20,000 words, {version}", figures)


def _edits(versions: _Versions) -> None:
    with ExitStack() as stack:
        opened = {
            f"{version} at {messages:,}": stack.enter_context(versions.open(version, messages))
            for version in versions.folders
            for messages in (5, 2001)
        }
        turns = [[pages.edit(page, pages.REQUESTS, n) for page in opened.values()] for n in range(REPEATS)]
    by_page = zip(opened, zip(*turns, strict=True), strict=True)
    report("Edit to the request panes, by messages", {name: browser.milliseconds(times) for name, times in by_page})


def _long_replies(versions: _Versions) -> None:
    chance = random.Random(0)
    code = "".join(f"    fare_{n} = quote({inputs.prose(chance, 5)!r}, {n})\n" for n in range(10_000))
    rows = "".join(f"| {n} | {inputs.prose(chance, 6)} | **{n % 90}** euros |\n" for n in range(10_000))
    replies = {"code block": f"```python\n{code}", "table": f"| Train | Notes | Fare |\n|---|---|---|\n{rows}"}
    for kind, reply in replies.items():
        versions.provider.script = partial(_paced, reply[:REPLY_LENGTH])
        for version in versions.folders:
            with versions.open(version) as page:
                _long_reply(page, versions.provider, f"A {kind}, {version}")


def _paced(reply: str, request: Received) -> Answer:
    deltas = [reply[start : start + 100] for start in range(0, len(reply), 100)]
    return streaming.paced(stream_for(request, *deltas), len(deltas) / REPLY_SECONDS)


def _long_reply(page: Page, provider: Provider, title: str) -> None:
    """Report the paints and their bytes in each fifth of a stream."""
    provider.received.clear()
    page.evaluate(_PAINTS, f".st-key-pane-1 {streaming.RESPONSES}")
    page.locator(".st-key-run button").first.click()
    wait_until(lambda: len(provider.received) == 2 and all(request.ended for request in provider.received), 120)
    origin = page.evaluate("performance.timeOrigin")
    start = provider.received[0].at * 1000 - origin
    fifth = (provider.received[0].ended - provider.received[0].at) * 200
    paints = [(moment - start) // fifth for moment in page.evaluate("paints")]
    fetched = page.evaluate("fetched.map((entry) => [entry.responseEnd, entry.decodedBodySize])")
    rates = {}
    sizes = {}
    for name, index in {"first fifth": 0, "middle": 2, "last": 4}.items():
        rates[name] = paints.count(index) / fifth * 1000
        sizes[name] = statistics.mean([size for end, size in fetched if (end - start) // fifth == index] or [0]) / 1000
    report(title, rates, "paints a second")
    report(title, sizes, "KB a paint")


def _last_byte(versions: _Versions) -> None:
    versions.provider.script = streaming.markdown_reply
    lags = {version: [] for version in versions.folders}
    for _ in range(streaming.REPEATS):
        for version, taken in lags.items():
            with versions.open(version, panes=4) as page:
                _, lag = streaming.stream(page, versions.provider, streaming.RESPONSES)
                taken.append(lag)
    report("Last byte to paint, four panes", {version: statistics.median(taken) for version, taken in lags.items()})


def _searches(versions: _Versions) -> None:
    """Search for one run's own word, alone and with a word that nearly every run has."""
    with ExitStack() as stack:
        opened = {
            f"{version} in {runs:,}": stack.enter_context(versions.open(version, runs=runs))
            for version in versions.folders
            for runs in (10, 10_000)
        }
        for page in opened.values():
            page.get_by_role("link", name="History").click()
            page.locator(".st-key-pane-run").wait_for()
        for title, common in {"a rare word": "", "a common word too": "ferry"}.items():
            turns = [[pages.search(page, f"run{n}x", common) for page in opened.values()] for n in range(9)]
            by_page = zip(opened, zip(*turns, strict=True), strict=True)
            report(f"Search for {title}, by runs", {name: browser.milliseconds(times) for name, times in by_page})
