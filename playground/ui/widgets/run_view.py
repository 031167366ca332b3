"""The tabs of one run: its reply, events, raw body and headers, and the request that was sent."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from playground.model.jsontext import parse_object
from playground.render import numbers
from playground.render.events import Event, event_row
from playground.render.http import raw_body, request_head, response_head
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Run
from playground.ui.widgets import changes_view, html_view, json_view, markup, rows, section, status_view, turns_view

TABS = ["Response", "Events", "Raw", "Headers", "Sent"]

_PASTED_TABS = ["Response", "Events", "Raw"]
_EVENTS_TO_A_PAGE = 200
_LIVE_EVENTS = 30
_LIVE_BYTES = 4000
_MAX_BYTES_SHOWN = 200_000


def draw(
    runs: list[ParsedRun],
    name: str,
    live: Collection[str],
    costs: Costs,
    lead_in: Callable[[], None] | None = None,
    *,
    is_stale: bool = False,
) -> None:
    """Draw runs that belong to no pane. `lead_in` draws what comes before the last reply."""
    last = runs[-1]
    is_live = last.run.key in live
    with section.tabbed(name, _PASTED_TABS if last.run.origin == "paste" else TABS) as bar:
        with section.box(f"{name}-{bar.tab}", follow=is_live):
            if lead_in and bar.tab == "Response":
                lead_in()
                shown = last
            else:
                shown = last if is_live else choose(runs, name)
            show(shown, bar.tab, name, is_live=is_live)
        if not is_live:
            add_downloads(bar, shown, name)
    status_view.draw(shown, name, costs, is_live=is_live, is_stale=is_stale)


def choose(runs: list[ParsedRun], name: str) -> ParsedRun:
    """Let the user choose one of a thread's runs."""
    if len(runs) == 1:
        return runs[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Exchange", width="content")
        number = st.pagination(len(runs), default=len(runs), key=f"exchange-{name}-{runs[-1].run.key}", width="stretch")
    return runs[number - 1]


def show(parsed: ParsedRun, tab: str, name: str, *, is_live: bool) -> None:
    """Draw one of a run's tabs."""
    if tab == "Response":
        turns_view.reply(parsed, name, is_live=is_live)
    elif tab == "Sent":
        _sent(parsed.run, name)
    elif is_live:
        html_view.draw_live(f"tail-{name}", partial(_live_tail, parsed, tab))
    elif tab == "Headers":
        markup.show(response_head(parsed.run.attempt))
    elif tab == "Events":
        _events(parsed, name)
    elif body := parsed.run.attempt.body:
        _raw(body)
    else:
        markup.empty("No body arrived.")


def paged_events(events: Sequence[Event], name: str) -> None:
    indexes = rows.page(f"events-{name}", len(events), _EVENTS_TO_A_PAGE)
    markup.show(*(event_row(events[index]) for index in indexes))


def add_downloads(bar: section.Bar, parsed: ParsedRun, name: str) -> None:
    """Add the buttons for the bytes behind the open tab."""
    run = parsed.run
    if bar.tab == "Sent":
        bar.add_downloads(run.request.body, f"sent-{name}", f"{run.request.dialect}-request.json")
    elif bar.tab != "Response":
        suffix = "sse" if parsed.parsed_attempts()[-1].is_stream else "json"
        bar.add_downloads(run.attempt.body, name, f"{run.request.dialect}-response.{suffix}")


def _live_tail(parsed: ParsedRun, tab: str) -> list[Markup]:
    last = parsed.parsed_attempts()[-1]
    if tab == "Events":
        return [event_row(event) for event in last.events[-_LIVE_EVENTS:]]
    if tab == "Raw":
        return [raw_body(last.attempt.body[-_LIVE_BYTES:])]
    return [response_head(last.attempt)]


def _sent(run: Run, name: str) -> None:
    markup.show(request_head(run.request))
    body = parse_object(run.request.text)
    if body is None:
        _raw(run.request.body)
    else:
        json_view.show(body, name)
    if run.changes:
        changes_view.show(run.changes, name, body)


def _events(parsed: ParsedRun, name: str) -> None:
    events = parsed.parsed_attempts()[-1].events
    if not events:
        markup.empty("This response was not a stream. Raw shows its body.")
    elif parsed.run.origin == "paste":  # a paste has no times
        paged_events([(None, text) for _, text in events], name)
    else:
        paged_events(events, name)


def _raw(body: bytes) -> None:
    markup.show(raw_body(body[:_MAX_BYTES_SHOWN]))
    if len(body) > _MAX_BYTES_SHOWN:
        share = f"{numbers.size(_MAX_BYTES_SHOWN)} of {numbers.size(len(body))}"
        markup.note(f"These are the first {share}. The download has it all.")
