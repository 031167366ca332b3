"""Recorded runs as rows to choose from."""

import re
import time
from collections.abc import Callable
from functools import partial

from playground.dialects.registry import DIALECTS
from playground.runs.run import RunOrigin
from playground.runs.run_summary import RunSummary
from playground.ui.widgets import markup, rows
from playground.ui.widgets.markup import chip, escape, tag

ORIGINS: dict[RunOrigin, str] = {"pane": "Playground", "debug": "Debug", "capture": "Captured", "import": "Imported"}


def draw(entries: list[RunSummary], chosen: str | None, choose: Callable[[str], None]) -> None:
    for entry in entries:
        with rows.row(f"run-{entry.key}", entry.key == chosen, partial(choose, entry.key), "Open this run"):
            markup.show(_row(entry))


def when(started: float) -> str:
    is_today = time.localtime(started)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M:%S" if is_today else "%d %b %H:%M", time.localtime(started))


def _row(entry: RunSummary) -> str:
    labels = (
        chip(entry.state, "good" if entry.is_right else "error" if "Error" in entry.state else "warning"),
        chip("Simulated", "accent") if entry.simulated else "",
        chip(ORIGINS[entry.origin]) if entry.origin in ORIGINS and entry.origin != "pane" else "",
        chip(markup.count(entry.faults, "lint error"), "error") if entry.faults else "",
    )
    return tag(
        "div",
        "entry",
        tag(
            "div",
            "title",
            f"<b>{escape(entry.model or DIALECTS[entry.dialect].title)}</b>",
            tag("span", "pointer", when(entry.started)),
        ),
        tag("div", "line", escape(entry.question)),
        tag("div", "line note", escape(re.sub(r"\*\*|`|(?<=\s)> ", "", entry.first_fault or entry.answer))),
        tag("div", "chips", *labels),
    )
