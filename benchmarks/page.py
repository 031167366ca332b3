"""Streaming and edit latency in a real browser, beside the usual Streamlit design in the same run.

python -m benchmarks.page [--naive PATH/naive_app.py] [--repeats N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

from playground.model.conversation import Conversation, Message, Text
from playground.model.settings import Settings
from playground.model.workspace import Pane, Workspace
from playground.store.database import Database
from playground.store.workspaces import WorkspaceFile
from tests.support.launch import App, free_port, launch_browser, wait_until
from tests.support.provider import Answer, Provider, Received, event, stream_for

DELTAS, RATE, END = 5000, 1000, "THEEND"
FILLER = "The quick brown fox jumps over the lazy dog. " * 5
PANES = (("openai-chat", "gpt-6-luna"), ("anthropic", "claude-haiku-5-5"))

# Resolves at the first frame in which every one of `count` elements shows the marker.
PAINTED = """([selector, count, marker]) => { window.painted = new Promise((resolve) => {
  const shows = (element) => element.textContent.includes(marker);
  const look = () => [...document.querySelectorAll(selector)].filter(shows).length >= count
    ? requestAnimationFrame(() => resolve(Date.now())) : requestAnimationFrame(look);
  look();
}); document.addEventListener("keydown", () => (window.pressed = Date.now()), {once: true, capture: true}); }"""


def words() -> list[str]:
    """About 30 KB of Markdown."""
    plain = [f"**w{n}** " if n % 17 == 0 else f"w{n} " for n in range(DELTAS - 1)]
    return [*(word + ("\n\n" if n % 60 == 59 else "") for n, word in enumerate(plain)), END]


def paced(request: Received) -> Answer:
    events = [event({"text": word}) for word in words()] if "naive" in request.path else stream_for(request, *words())

    def chunks() -> Iterator[bytes | float]:
        start = time.perf_counter()
        for number, frame in enumerate(events):
            yield max(start + number / RATE - time.perf_counter(), 0.0)
            yield frame

    return Answer(chunks())


@contextmanager
def ours(browser: Browser, provider: Provider, messages: int, panes: int) -> Iterator[Page]:
    said = [Message("user" if (messages - n) % 2 else "assistant", [Text(f"{n}: {FILLER}")]) for n in range(messages)]
    workspace = Workspace(
        Conversation(messages=said, settings=Settings(stream=True)), tuple(Pane(*PANES[n % 2]) for n in range(panes))
    )
    with tempfile.TemporaryDirectory() as home:
        WorkspaceFile(Database(Path(home))).save(workspace)
        with App(home, provider.environment) as app, browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
            page.goto(app.link)
            page.get_by_placeholder("Follow up in every pane").wait_for()
            yield page


@contextmanager
def naive(browser: Browser, provider: Provider, script: Path, query: str) -> Iterator[Page]:
    url = f"http://127.0.0.1:{(port := free_port())}"
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", *options]
    environment = os.environ | {"SSE_URL": f"{provider.url}/naive/{{pane}}"}
    with subprocess.Popen(command, env=environment, cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: is_up(url), 60)
            with browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
                page.set_default_timeout(300_000)
                page.goto(f"{url}/?{query}")
                page.locator(".st-key-raw1 code").wait_for()
                yield page
        finally:
            process.terminate()


def is_up(url: str) -> bool:
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def stream(page: Page, provider: Provider, boxes: str) -> dict[str, float]:
    time.sleep(1)
    provider.received.clear()
    page.evaluate(PAINTED, [boxes, 4, END])
    button = page.get_by_role("button", name="Run").first
    button.evaluate("(button) => button.addEventListener('click', () => (window.clicked = Date.now()))")
    button.click()
    painted, clicked = (page.evaluate(name) / 1000 for name in ("window.painted", "window.clicked"))
    last_byte = max(wait_until(lambda request=request: request.ended) for request in provider.received)
    return {
        "seconds": round(painted - clicked, 2),
        "times_stream_length": round((painted - clicked) / (DELTAS / RATE), 3),
        "last_byte_to_paint_ms": round((painted - last_byte) * 1000),
    }


def edit(page: Page, boxes: str, repeats: int) -> float:
    """Median milliseconds from leaving an edited field to both request panes painted."""
    field = page.locator(".stTextArea textarea").last
    times = []
    for number in range(repeats + 1):
        time.sleep(0.5)
        page.evaluate(PAINTED, [boxes, 2, f"edit{number}x"])
        field.fill(f"edit{number}x")
        page.keyboard.press("Tab")
        times.append(page.evaluate("window.painted") - page.evaluate("window.pressed"))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--naive", type=Path, help="the baseline app to measure too")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    provider = Provider()
    provider.script = paced

    def report(app: str, what: str, **figures: object) -> None:
        print(json.dumps({"app": app, "measure": what, **figures}), flush=True)

    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        for _ in range(args.repeats):
            with ours(browser, provider, 5, 4) as page:
                report("playground", "stream", **stream(page, provider, '[class*="st-key-box-response-"]'))
        for messages in (5, 200, 2000):
            with ours(browser, provider, messages, 2) as page:
                median = edit(page, '[class*="st-key-box-request-"]', 5 * args.repeats)
                report("playground", "edit", messages=messages, median_ms=median)
        if args.naive:
            script = args.naive.resolve()
            with naive(browser, provider, script, "panes=4&view=code") as page:
                report("naive", "stream", **stream(page, provider, '[class*="st-key-out"]'))
            for messages, repeats in ((5, 5 * args.repeats), (200, args.repeats), (2000, 1)):
                with naive(browser, provider, script, f"messages={messages}&view=code") as page:
                    report("naive", "edit", messages=messages, median_ms=edit(page, '[class*="st-key-raw"]', repeats))


if __name__ == "__main__":
    main()
