"""The line below a reply, which follows a live run and waits for its cost."""

from concurrent.futures import Future
from functools import partial

from playground.render.status import status_lines
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import html_view, live_updates


def draw(
    parsed: ParsedRun,
    name: str,
    costs: Costs,
    *,
    is_live: bool,
    is_stale: bool = False,
    buttons: str = "",
    actions: html_view.Actions | None = None,
) -> None:
    """Draw a run's status. Once it has ended, `buttons` stand at the end of the line."""
    if is_live:
        html_view.draw_live(f"status-{name}", partial(status_lines, parsed, is_stale=is_stale))
    else:
        lines = status_lines(parsed, is_stale=is_stale, cost=dollars(parsed, costs), buttons=buttons)
        html_view.draw(f"status-{name}", *lines, actions=actions)


def dollars(parsed: ParsedRun, costs: Costs) -> float | None:
    """Return the estimated cost of a run that has ended, if it is known yet."""
    run = parsed.run
    if not run.done:
        return None
    reply = parsed.reply
    return when_known(costs.of(run.request.model, run.request.url, reply.usage, reply.billing, run.attempts[0].started))


def when_known(estimate: Future[float | None] | None) -> float | None:
    """Return an estimate. It is None while it is being worked out, and the page is drawn again after."""
    if estimate is None:
        return None
    if not estimate.done():
        live_updates.redraw_when_done(estimate)
        return None
    return estimate.result()
