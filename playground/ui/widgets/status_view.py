"""The line below a reply, which follows a live run and waits for its cost."""

from functools import partial

from playground.render.status import status_lines
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import live_updates, markup


def draw(parsed: ParsedRun, costs: Costs, *, is_live: bool, is_stale: bool = False) -> None:
    if is_live:
        live_updates.show(partial(status_lines, parsed, is_stale=is_stale))
    else:
        markup.show(*status_lines(parsed, is_stale=is_stale, cost=dollars(parsed, costs)))


def dollars(parsed: ParsedRun, costs: Costs) -> float | None:
    """Return a run's estimated cost. It is None while it is being worked out, and the page is drawn again after."""
    if parsed.reply.usage.output_tokens is None:
        return None
    estimate = costs.of(parsed)
    if estimate is None:
        return None
    if not estimate.done():
        live_updates.redraw_when(estimate.done)
        return None
    return estimate.result()
