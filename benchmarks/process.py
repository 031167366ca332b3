"""The app as a process: launch, capture, memory and idling."""

import json
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import Browser, Page

from benchmarks import browser, inputs
from benchmarks.timing import report
from tests.support.launch import App, wait_until
from tests.support.provider import Provider

RUNS = 500

_SHOWN = "(selectors) => selectors.every((selector) => document.querySelector(selector))"
_WIDGETS = (
    "st.html('x'); st.selectbox('a', 'ab'); st.menu_button('b', 'ab'); st.pills('c', 'ab'); st.text_area('d'); "
    "st.button('e'); st.chat_input()"
)


def run(_: Path | None) -> None:
    provider = Provider()
    with browser.chromium() as chromium, tempfile.TemporaryDirectory() as folder:
        _launch(chromium, Path(folder))
        with App(Path(folder, "capturing"), provider.environment) as app:
            _capture(app, provider)
        sizes = {}
        for size, scale in inputs.SCALES.items():
            fill = partial(inputs.fill_home, shared=inputs.conversation(scale, images=True))
            with browser.ours(chromium, fill, provider.environment) as (_, app):
                sizes[size] = _megabytes(app)
        report("Memory with a workspace open", sizes, "MB")
        with browser.ours(
            chromium, partial(inputs.fill_home, shared=inputs.conversation(1), panes=4), provider.environment
        ) as (page, app):
            _many_runs(page, app, provider)
            time.sleep(2)
            report("An idle page", {"server": psutil.Process(app.process.pid).cpu_percent(10)}, "% of a core")


def _launch(chromium: Browser, folder: Path) -> None:
    scripts = {"an empty Streamlit app": "st.button('Ready')", "one with a widget of each kind that we use": _WIDGETS}
    times: dict[str, list[float]] = {name: [] for name in ("ours", *scripts)}
    for number in range(16):
        with chromium.new_page() as page:
            start = time.perf_counter()
            with App(folder / f"home-{number}") as app:
                wait_until(partial(browser.is_listening, app.port))
                page.goto(app.link)
                page.wait_for_function(
                    _SHOWN, arg=[".st-key-run button", ".st-key-pane-2 .json-tree", ".stSidebar textarea"]
                )
                times["ours"].append(time.perf_counter() - start)
        for name, script in scripts.items():
            file = folder / "plain.py"
            file.write_text(f"import streamlit as st\n{script}")
            with chromium.new_page() as page:
                start = time.perf_counter()
                with browser.other(file) as url:
                    page.goto(url)
                    page.wait_for_function(_SHOWN, arg=["textarea" if "chat" in script else ".stButton button"])
                    times[name].append(time.perf_counter() - start)
    report("Launch to a usable page", {name: statistics.median(taken[1:]) * 1000 for name, taken in times.items()})


def _capture(app: App, provider: Provider) -> None:
    urls = {"direct": provider.url, "captured": f"{app.url}/capture/anthropic"}
    with httpx.Client() as client:
        for size, scale in inputs.SCALES.items():
            body = json.dumps(inputs.body(scale)).encode()
            times = {name: [] for name in urls}
            for _ in range(21):
                for name, url in urls.items():
                    time.sleep(0.3)  # a program waits for its model between calls
                    start = time.perf_counter()
                    with client.stream("POST", f"{url}/v1/messages", content=body) as response:
                        chunks = response.iter_raw()
                        next(chunks)
                        times[name].append((time.perf_counter() - start) * 1000)
                        list(chunks)
            report(f"First byte, {size}", {name: statistics.median(taken) for name, taken in times.items()})


def _megabytes(app: App) -> float:
    return psutil.Process(app.process.pid).memory_info().rss / 1e6


def _many_runs(page: Page, app: App, provider: Provider) -> None:
    sizes = {}
    for made in range(4, RUNS + 1, 4):
        provider.received.clear()
        page.locator(".st-key-run button").first.click()
        wait_until(lambda: len(provider.received) == 4)
        page.wait_for_function(
            "[...document.querySelectorAll('.status')].filter((s) => s.textContent.includes('≈')).length == 4"
        )
        page.locator('[data-test-script-state="notRunning"]').wait_for()  # the statuses may still be the last round's
        if made % 100 == 0:
            sizes[f"after {made}"] = _megabytes(app)
    report("Memory over many runs", sizes, "MB")
