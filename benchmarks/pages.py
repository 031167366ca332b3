"""Each page's main action, in a real browser: on the first-launch example, and on usual and tenfold workspaces."""

import json
from collections import defaultdict
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import browser, inputs
from benchmarks.browser import milliseconds, paint
from benchmarks.timing import report
from playground.model.conversation import Conversation, Message, Text
from playground.rules.rule import RULES
from playground.server.shelf import first_workspace
from tests.support.provider import Provider

REPEATS = 5

_REQUESTS = '[class*="st-key-box-request-"]'
_PAGES = {
    "Tools": (".pg", "Valid JSON Schema"),
    "History": (".st-key-pane-run .status", "200"),
    "Differences": (".st-key-panes pre", "POST"),
    "Connections": (".pg", "Key found"),
    "Debug": (".stFileUploader", "HAR"),
    "Playground": (_REQUESTS, "model", 2),
}
_VIEWS = {
    "Converted": ('[class*="st-key-box-converted-request"]', "model", 2),
    "Flow": (".node", "Question", 2),
    "Split": _PAGES["Playground"],
}


def run(baselines: Path | None) -> None:
    provider, figures = Provider(), defaultdict[str, dict[str, float]](dict)
    with browser.chromium() as chromium:
        for size, scale in {"example": 0, **inputs.SCALES}.items():
            said = inputs.conversation(scale, images=True) if scale else first_workspace().conversation
            with browser.ours(
                chromium, partial(inputs.fill_home, said=said, runs=1000 * scale or 20), provider.environment
            ) as (page, _):
                page.set_default_timeout(120_000)
                for action, times in _actions(page, scale).items():
                    figures[action][size] = milliseconds(times)
        for messages in (5, 2000):
            said = Conversation(
                messages=[Message("user", [Text(f"{n}: {'A few words. ' * 15}")]) for n in range(messages)]
            )
            with browser.ours(chromium, partial(inputs.fill_home, said=said), provider.environment) as (page, _):
                times = [_edit(page, _REQUESTS, n) for n in range(2 * REPEATS)]
                figures["Edit, with text alone"][f"{messages:,} messages"] = milliseconds(times)
        for size, messages in {"example": 5, "usual": 200, "tenfold": 2000}.items() if baselines else ():
            with browser.other(baselines / "naive_app.py") as url, chromium.new_page(viewport=browser.VIEWPORT) as page:
                page.set_default_timeout(300_000)
                page.goto(f"{url}/?messages={messages}&view=code")
                page.locator(".st-key-raw1 code").wait_for()
                times = [_edit(page, '[class*="st-key-raw"]', n) for n in range(REPEATS if messages < 2000 else 1)]
                figures["Edit, in the naive app"][size] = milliseconds(times)
    for action, by_size in figures.items():
        report(action, by_size)


def _edit(page: Page, boxes: str, number: int) -> tuple[float, float]:
    def act() -> None:
        page.locator(".stTextArea textarea").last.fill(f"edit{number}x")
        page.keyboard.press("Tab")

    return paint(page, act, boxes, f"edit{number}x", 2)


def _actions(page: Page, scale: int) -> dict[str, list[tuple[float, float]]]:
    def go(title: str) -> tuple[float, float]:
        return paint(page, page.get_by_role("link", name=title).first.click, *_PAGES[title])

    def enter(label: str, text: str) -> None:
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    times = defaultdict[str, list[tuple[float, float]]](list)
    for n in range(REPEATS):
        times["Edit"].append(_edit(page, _REQUESTS, n))
        for view, shown in _VIEWS.items():
            times[f"Switch to the {view} view"].append(
                paint(page, page.get_by_role("radio", name=view).first.click, *shown)
            )
        for tab, shown in {"Code": (_REQUESTS, "curl"), "Request": (f"{_REQUESTS} pre.json", "model", 2)}.items():
            times[f"Switch to the {tab} tab"].append(
                paint(page, page.locator(".st-key-pane-1").get_by_role("radio", name=tab).click, *shown)
            )
        for title in _PAGES:
            times[f"Switch to {title}"].append(go(title))
    go("History")
    times["Search history"] = [
        paint(page, partial(enter, "Search", f"run{n}x"), ".st-key-pane-run", f"run{n}x") for n in range(REPEATS)
    ]
    go("Tools")
    page.get_by_role("radio", name="As Messages").click()
    times["Rename a tool"] = [
        paint(page, partial(enter, "Name", f"name{n}x"), "pre.json", f"name{n}x") for n in range(REPEATS)
    ]
    go("Differences")
    times["Checklist"] = [
        paint(page, page.get_by_role("button", name="Migration checklist").click, "table", "Role order")
    ]
    go("Debug")
    faulty = inputs.body(scale, faulty=True) if scale else RULES["orphan-tool-result"].example()[1]
    for action, text, marker in (
        ("Upload a body", json.dumps(faulty), "orphan"),
        ("Upload a HAR", scale and inputs.har(scale), "finds nothing"),
    ):
        if text:
            file = {"name": "input.json", "mimeType": "text/plain", "buffer": text.encode()}
            times[action] = [
                paint(
                    page,
                    partial(page.locator("input[type=file]").set_input_files, file),
                    ".st-key-pane-findings",
                    marker,
                )
            ]
    go("Playground")
    run = page.locator(".st-key-run button").first.click
    times["Run, to both replies"] = [paint(page, run, '[class*="st-key-box-response-"]', "Hello there.", 2)]
    return times
