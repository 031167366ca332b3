"""Recorded runs in brief: as rows, in their groups, or as a heading."""

import re

from markupsafe import Markup

from playground.dialects.registry import DIALECTS
from playground.render import numbers
from playground.render.controls import row
from playground.render.html import Tone, bold, chip, chips, tag
from playground.runs.run import Run, RunOrigin
from playground.runs.run_summary import RunSummary
from playground.store.history import RunGroup

ORIGINS: dict[RunOrigin, str] = {"pane": "Playground", "debug": "Debug", "capture": "Captured", "import": "Imported"}

_MARKDOWN_MARKS = re.compile(r"\*\*|`|(?<=\s)> ")


def run_row(summary: RunSummary) -> Markup:
    """Render a run by itself."""
    title = tag("div", "title", _name(summary), tag("span", "pointer", numbers.clock_time(summary.started)))
    labels = [chip(summary.state, _tone(summary)), *_origin_labels([summary]), _faults(summary)]
    return tag("div", "entry", title, tag("div", "line", summary.question), _outcome(summary), chips(*labels))


def run_group(group: RunGroup, chosen: str | None, dollars: list[float | None]) -> Markup:
    """Render a group under its question and its totals. A row's action is the key of its run.

    It lists the runs that a search found, or else the last of each thread. The group of the chosen run lists all.
    """
    runs = group.runs
    followed = {run.follows for run in runs}
    rounds: dict[str | None, int] = {}
    for run in runs:
        rounds[run.key] = rounds.get(run.follows, 0) + 1
    shown = [run for run in runs if run.key in group.matches]
    if not shown:
        shown = runs if chosen in rounds else [run for run in runs if run.key not in followed]
    entries = []
    for run in _by_thread(shown, runs):
        is_in_loop = run.key in followed or rounds[run.key] > 1
        entry = _group_entry(run, rounds[run.key] if is_in_loop else None, runs[0].question, group.matches.get(run.key))
        entries.append(row(run.key, entry, is_open=run.key == chosen))
    question = tag("div", "group-title", runs[0].question or "No question", title=runs[0].question)
    return tag("div", "group", question, _totals(runs, dollars), *entries)


def run_heading(run: Run, *labels: str) -> Markup:
    request = run.request
    facts = f"{request.model} · {request.connection} · {numbers.clock_time(run.attempts[0].started)}"
    return tag("div", "title heading", *labels, bold(DIALECTS[request.dialect].title), tag("span", "note", facts))


def _by_thread(shown: list[RunSummary], runs: list[RunSummary]) -> list[RunSummary]:
    """Sort runs so that the rounds of each thread stand together."""
    threads: dict[str | None, int] = {}
    for position, run in enumerate(runs):
        threads[run.key] = threads.get(run.follows, position)
    return sorted(shown, key=lambda run: threads[run.key])


def _totals(runs: list[RunSummary], dollars: list[float | None]) -> Markup:
    """Render when a group began and what it took. A cost that is known only in part is left out."""
    facts = [numbers.date_and_time(runs[0].started)]
    tokens = sum((run.usage.input_tokens or 0) + (run.usage.output_tokens or 0) for run in runs)
    if tokens:
        facts.append(numbers.count(tokens, "token"))
    if dollars and None not in dollars:
        facts.append(f"≈ {numbers.money(sum(filter(None, dollars)))}")
    return tag("div", "note buttons", " · ".join(facts), *_origin_labels(runs))


def _group_entry(
    summary: RunSummary, round_number: int | None, question: str, match: tuple[str, str, str] | None
) -> Markup:
    number = tag("span", "note", f"round {round_number}") if round_number else ""
    title = tag("div", "title", _name(summary), number, chips(_faults(summary), chip(summary.state, _tone(summary))))
    follow_up = tag("div", "line", summary.question) if summary.question != question else ""
    if match is None:
        return tag("div", "entry", title, follow_up, _outcome(summary))
    before, word, after = match
    return tag("div", "entry", title, follow_up, tag("div", "match", before, tag("mark", None, word), after))


def _name(summary: RunSummary) -> Markup:
    return bold(summary.model or DIALECTS[summary.dialect].title)


def _outcome(summary: RunSummary) -> Markup:
    return tag("div", "line note", _MARKDOWN_MARKS.sub("", summary.first_fault or summary.answer))


def _faults(summary: RunSummary) -> str:
    return chip(numbers.count(summary.faults, "lint error"), "error") if summary.faults else ""


def _origin_labels(runs: list[RunSummary]) -> list[Markup]:
    simulated = sum(run.simulated for run in runs)
    labels = []
    if simulated:
        labels.append(chip("Simulated" if simulated == len(runs) else "Partly simulated", "accent"))
    if runs[0].origin in ORIGINS and runs[0].origin != "pane":
        labels.append(chip(ORIGINS[runs[0].origin]))
    return labels


def _tone(summary: RunSummary) -> Tone:
    if summary.is_right:
        return "good"
    return "error" if "Error" in summary.state else "warning"
