"""Opening apps in a real browser, and timing from an input to its paint."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.launch import ROOT, App, free_port, launch_browser, wait_until

Timing = tuple[float, float]
"""When an input came and when its effect was painted, in seconds since the epoch."""

VIEWPORT = {"width": 1920, "height": 1080}

# Resolves at the first frame in which `count` elements show the marker.
_PAINTED = """([selector, count, marker]) => {
  for (const type of ["keydown", "click", "change"]) {
    document.addEventListener(type, () => (window.inputAt = Date.now()), {once: true, capture: true});
  }
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} never showed ${marker}`)), 120000);
    const shows = (element) => element.textContent.includes(marker);
    const look = () => [...document.querySelectorAll(selector)].filter(shows).length >= count
      ? requestAnimationFrame(() => resolve(Date.now())) : requestAnimationFrame(look);
    look();
  });
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@contextmanager
def ours(
    browser: Browser, fill: Callable[[Path], None], environment: dict | None = None, checkout: Path = ROOT
) -> Iterator[tuple[Page, App]]:
    """Start the playground on a data folder that `fill` prepares, and open its page."""
    with tempfile.TemporaryDirectory() as home:
        fill(Path(home))
        with App(home, environment, cwd=checkout) as app, browser.new_page(viewport=VIEWPORT) as page:
            page.goto(app.link)
            page.get_by_placeholder("Follow up in every pane").wait_for()
            yield page, app


@contextmanager
def other(script: Path, environment: dict | None = None) -> Iterator[str]:
    """Start a plain Streamlit app, and yield its URL once it answers."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", *options]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | (environment or {}), cwd=tempfile.gettempdir(), **quiet) as process:
        try:
            wait_until(lambda: is_listening(port), 60)
            yield url
        finally:
            process.terminate()


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def paint(page: Page, act: Callable[[], object], selector: str, marker: str = "", count: int = 1) -> Timing:
    """Time `act`, from its input event until `count` elements that match `selector` show `marker`."""
    time.sleep(0.5)
    page.evaluate(_PAINTED, [selector, count, marker])
    act()
    painted = page.evaluate("window.painted")
    return page.evaluate("window.inputAt") / 1000, painted / 1000


def milliseconds(times: Iterable[Timing]) -> float:
    """Return the median time from input to paint."""
    return statistics.median((painted - input_at) * 1000 for input_at, painted in times)
