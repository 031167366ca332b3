"""Each page's main action, in a real browser: on the first-launch example, and on usual and tenfold workspaces."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import browser, inputs
from benchmarks.browser import Timing, milliseconds, paint
from benchmarks.timing import report
from playground.rules.rule import RULES
from playground.workspaces.manager import first_workspace
from tests.support.provider import Provider

REPEATS = 7

REQUESTS = '[class*="st-key-box-request-"]'
_FINDINGS = ".st-key-pane-findings"
_PAGES = {
    "Tools": (".pg", "Valid JSON Schema"),
    "History": (".st-key-pane-run .status", "200"),
    "Differences": (".st-key-panes pre", "POST"),
    "Connections": (".pg", "Key found"),
    "Debug": (".stFileUploader", "HAR"),
    "Playground": (f"{REQUESTS}, .stSidebar [class*=st-key-add-other]", "o", 3),  # both requests, and the editor's end
}
_VIEWS = {
    "Converted": ('[class*="st-key-box-converted-request"]', "model", 2),
    "Flow": (".node", "Question", 2),
    "Split": (REQUESTS, "model", 2),
}
_TABS = {"Code": (REQUESTS, "curl"), "Request": (f"{REQUESTS} .json-tree", '"model"', 2)}


def run(baselines: Path | None) -> None:
    provider = Provider()
    scales = {"example": 0, **inputs.SCALES}
    homes = {size: partial(_fill, scale) for size, scale in scales.items()}
    with browser.chromium() as chromium:
        with ExitStack() as stack:
            pages = [
                stack.enter_context(browser.ours(chromium, fill, provider.environment))[0] for fill in homes.values()
            ]
            # The sizes take turns at each action, so that a busy moment hits them alike.
            times = defaultdict[str, list[tuple[Timing, ...]]](list)
            for turn in zip(*map(_actions, pages, scales.values(), strict=False), strict=True):
                actions, timings = zip(*turn, strict=True)
                times[actions[0]].append(timings)
        for action, turns in times.items():
            by_size = zip(scales, zip(*turns, strict=True), strict=True)
            report(action, {size: milliseconds(timings) for size, timings in by_size})
        if baselines:
            sizes = {"example": 5, "usual": 200, "tenfold": 2000}
            report("Edit, in the naive app", {size: _naive(chromium, baselines, n) for size, n in sizes.items()})


def _fill(scale: int, home: Path) -> None:
    conversation = inputs.conversation(scale, images=True) if scale else first_workspace().conversation
    inputs.fill_home(home, conversation, runs=1000 * scale or 20)


def _naive(chromium: Browser, baselines: Path, messages: int) -> float:
    with browser.other(baselines / "naive_app.py") as url, chromium.new_page(viewport=browser.VIEWPORT) as page:
        page.set_default_timeout(300_000)
        page.goto(f"{url}/?messages={messages}&view=code")
        page.locator(".st-key-raw1 code").wait_for()
        return milliseconds([edit(page, '[class*="st-key-raw"]', n) for n in range(REPEATS if messages < 2000 else 1)])


def edit(page: Page, boxes: str, number: int) -> Timing:
    def act() -> None:
        page.locator(".stTextArea textarea, .editor textarea").last.fill(f"edit{number}x")
        page.keyboard.press("Tab")

    return paint(page, act, boxes, f"edit{number}x", 2)


def search(page: Page, word: str, others: str = "") -> Timing:
    page.get_by_label("Search", exact=True).fill(f"{word} {others}")
    return paint(page, partial(page.keyboard.press, "Enter"), ".st-key-pane-run", word)


def _actions(page: Page, scale: int) -> Iterator[tuple[str, Timing]]:
    def go(title: str) -> Timing:
        return paint(page, page.get_by_role("link", name=title).first.click, *_PAGES[title])

    def enter(label: str, text: str) -> None:
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    def upload(text: str, marker: str) -> Timing:
        file = {"name": "input.json", "mimeType": "text/plain", "buffer": text.encode()}
        return paint(page, partial(page.locator("input[type=file]").set_input_files, file), _FINDINGS, marker)

    page.set_default_timeout(120_000)
    for n in range(REPEATS):
        yield "Edit", edit(page, REQUESTS, n)
        for view, shown in _VIEWS.items():
            yield f"Switch to the {view} view", paint(page, page.get_by_role("radio", name=view).first.click, *shown)
        for tab, shown in _TABS.items():
            button = page.locator(".st-key-pane-1").get_by_role("tab", name=tab)
            yield f"Switch to the {tab} tab", paint(page, button.click, *shown)
        for title in _PAGES:
            yield f"Switch to {title}", go(title)
    go("History")
    for n in range(REPEATS):
        yield "Search history", search(page, f"run{n}x")
    go("Tools")
    page.get_by_text("As Messages").click()
    for n in range(REPEATS):
        yield "Rename a tool", paint(page, partial(enter, "Name", f"name{n}x"), ".json, .json-tree", f"name{n}x")
    go("Differences")
    topics = page.locator(".stSidebar .row")
    for _ in range(REPEATS):
        yield "Open the checklist", paint(page, topics.last.click, "table", "URL and headers")
        paint(page, topics.first.click, *_PAGES["Differences"])
    go("Debug")
    faulty = inputs.body(scale, faulty=True) if scale else RULES["orphan-tool-result"].example()[1]
    yield "Upload a body (one sample)", upload(json.dumps(faulty), "orphan")
    yield "Upload a HAR (one sample)", upload(inputs.har(scale), "finds nothing")
    go("Playground")
    run = page.locator(".st-key-run button").first.click
    yield "Run, to both replies (one sample)", paint(page, run, '[class*="st-key-box-response-"]', "Hello there.", 2)
