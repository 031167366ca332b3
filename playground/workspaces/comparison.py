"""Whether several panes made the same tool calls."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from playground.runs.parsed_run import ParsedRun

Thread = list[ParsedRun]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the panes' calls compare, or why they cannot be compared."""

    verdict: Literal["the same", "in other rounds", "they differ", "not compared"]
    reason: str = ""


def compare_calls(threads: list[Thread], stale: list[bool]) -> Comparison:
    """Compare the calls of each pane's runs. The order of the calls within one reply does not count."""
    obstacle = _obstacle(threads, stale)
    if obstacle:
        return Comparison("not compared", obstacle)
    rounds = [_rounds(runs) for runs in threads]
    if all(each == rounds[0] for each in rounds):
        return Comparison("the same")
    totals = [sum(each, Counter[str]()) for each in rounds]
    most = max(totals, key=Counter.total)
    if all(total == most for total in totals):
        return Comparison("in other rounds", "Every pane made these calls, but not in the same rounds.")
    behind = [(runs, total) for runs, total in zip(threads, totals, strict=True) if total != most]
    if all(runs[-1].reply.tool_calls and total < most for runs, total in behind):
        return Comparison("not compared", "A pane is still waiting for results.")
    return Comparison("they differ")


def _obstacle(threads: list[Thread], stale: list[bool]) -> str | None:
    """Why the panes' calls say nothing about each other, if that is so."""
    if not all(threads):
        return "A pane has not run."
    if any(not runs[-1].run.done or runs[-1].is_paused for runs in threads):
        return "A pane has not finished."
    flaws = [run.flaw for runs in threads for run in runs if not run.is_right and not run.is_paused]
    if flaws:
        return "A reply was cut off at the token limit." if flaws[0] == "cut off" else "A reply failed. See its status."
    if any(stale) and not all(stale):
        return "A pane answered an earlier request."
    return None


def _rounds(runs: Thread) -> list[Counter[str]]:
    """The calls of each reply that made any."""
    made = [run.reply.tool_calls for run in runs if run.reply.tool_calls]
    return [Counter(json.dumps([call.name, call.input], sort_keys=True) for call in calls) for calls in made]
