"""A recorded run in brief: as a row of a list, or as a heading."""

import re

from markupsafe import Markup

from playground.dialects.registry import DIALECTS
from playground.render import numbers
from playground.render.html import Tone, bold, chip, chips, tag
from playground.runs.run import Run, RunOrigin
from playground.runs.run_summary import RunSummary

ORIGINS: dict[RunOrigin, str] = {"pane": "Playground", "debug": "Debug", "capture": "Captured", "import": "Imported"}

_MARKDOWN_MARKS = re.compile(r"\*\*|`|(?<=\s)> ")


def run_row(summary: RunSummary) -> Markup:
    name = bold(summary.model or DIALECTS[summary.dialect].title)
    outcome = _MARKDOWN_MARKS.sub("", summary.first_fault or summary.answer)
    labels = [chip(summary.state, _tone(summary))]
    if summary.simulated:
        labels.append(chip("Simulated", "accent"))
    if summary.origin in ORIGINS and summary.origin != "pane":
        labels.append(chip(ORIGINS[summary.origin]))
    if summary.faults:
        labels.append(chip(numbers.count(summary.faults, "lint error"), "error"))
    return tag(
        "div",
        "entry",
        tag("div", "title", name, tag("span", "pointer", numbers.clock_time(summary.started))),
        tag("div", "line", summary.question),
        tag("div", "line note", outcome),
        chips(*labels),
    )


def run_heading(run: Run, *labels: str) -> Markup:
    request = run.request
    facts = f"{request.model} · {request.connection} · {numbers.clock_time(run.attempts[0].started)}"
    return tag("div", "title heading", *labels, bold(DIALECTS[request.dialect].title), tag("span", "note", facts))


def _tone(summary: RunSummary) -> Tone:
    if summary.is_right:
        return "good"
    return "error" if "Error" in summary.state else "warning"
