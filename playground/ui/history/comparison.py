"""How two recorded runs differ."""

from playground.dialects.api import write_reply
from playground.model.jsontext import parse_object
from playground.render.diff import FIRST_DIFFERENCE, are_same, json_diff
from playground.render.html import tag
from playground.render.run_rows import run_heading
from playground.render.status import status_lines
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import html_view, markup, section, status_view


def draw(one: ParsedRun, other: ParsedRun, costs: Costs) -> None:
    """Draw what changed from the older run to the newer."""
    older, newer = sorted((one, other), key=lambda parsed: parsed.run.attempts[0].started)
    for parsed, label, tone in ((older, "- Older", "error"), (newer, "+ Newer", "good")):
        heading = run_heading(parsed.run, tag("b", f"chip {tone}", label))
        markup.show(tag("div", "compared", heading, *status_lines(parsed, cost=status_view.dollars(parsed, costs))))
    tab = section.tabs("difference", ["Request", "Response", "Headers"])
    with section.box("difference"):
        old = _compared_value(older, tab)
        new = _compared_value(newer, tab)
        if are_same(old, new):
            markup.empty("They are the same.")
        else:
            html_view.draw("difference", json_diff(old, new), revealed=FIRST_DIFFERENCE)


def _compared_value(parsed: ParsedRun, tab: str) -> object:
    request = parsed.run.request
    if tab == "Request":
        return parse_object(request.text) or request.text
    if tab == "Response":
        return write_reply(parsed.reply, request.dialect).body
    return {"sent": dict(request.headers), "received": dict(parsed.run.attempt.headers)}
