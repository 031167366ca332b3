"""How two recorded runs differ."""

from contextlib import suppress

from playground.dialects.api import convert, write_reply
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError
from playground.model.jsontext import parse_object
from playground.render.diff import FIRST_DIFFERENCE, are_same, json_diff
from playground.render.html import tag
from playground.render.run_rows import run_heading
from playground.render.status import status_lines
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request
from playground.ui.widgets import html_view, markup, section, status_view


def draw(one: ParsedRun, other: ParsedRun, costs: Costs) -> None:
    """Draw what changed from the older run to the newer."""
    older, newer = sorted((one, other), key=lambda parsed: parsed.run.attempts[0].started)
    for parsed, label, tone in ((older, "- Older", "error"), (newer, "+ Newer", "good")):
        heading = run_heading(parsed.run, tag("b", f"chip {tone}", label))
        markup.show(tag("div", "compared", heading, *status_lines(parsed, cost=status_view.dollars(parsed, costs))))
    tab = section.tabs("difference", ["Request", "Response", "Headers"])
    with section.box("difference"):
        target = newer.run.request
        if older.run.request.dialect != target.dialect and tab != "Headers":
            markup.note(f"The older one is converted to {DIALECTS[target.dialect].title} for this comparison.")
        old = _compared_value(older, tab, target)
        new = _compared_value(newer, tab, target)
        if are_same(old, new):
            markup.empty("They are the same.")
        else:
            html_view.draw("difference", json_diff(old, new), revealed=FIRST_DIFFERENCE)


def _compared_value(parsed: ParsedRun, tab: str, target: Request) -> object:
    """Return what a tab compares, in the dialect of `target`."""
    request = parsed.run.request
    if tab == "Request":
        return _body_like(request, target)
    if tab == "Response":
        return write_reply(parsed.reply, target.dialect).body
    return {"sent": dict(request.headers), "received": dict(parsed.run.attempt.headers)}


def _body_like(request: Request, target: Request) -> object:
    body = parse_object(request.text)
    if body and request.dialect != target.dialect:
        with suppress(InputError):  # a body that cannot be read is compared as it is
            return convert(body, target.dialect, source=request.dialect, model=target.model).body
    return body or request.text
