"""The wire behind one reply: its events, raw body, headers, and the request that was sent."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st

from playground.model.jsontext import parse_object
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request
from playground.ui.widgets import (
    changes_view,
    events_view,
    json_view,
    live_updates,
    markup,
    section,
    status_view,
    turns_view,
)

TABS = ["Response", "Events", "Raw", "Headers", "Sent"]

_RAW_TAIL = 4000
_RAW_SHOWN = 200_000


def draw(
    runs: list[ParsedRun],
    name: str,
    live: Collection[str],
    respond: Callable[[], None] | None = None,
    *,
    is_stale: bool = False,
) -> None:
    """Runs that belong to no pane. `respond` draws what comes before the last reply."""
    tab, bar = section.bar(name, TABS[:3] if runs[-1].run.origin == "paste" else TABS)
    is_live = runs[-1].run.key in live
    with section.box(f"{name}-{tab}", follow=is_live):
        shown = runs[-1] if is_live or (respond and tab == "Response") else choose(runs, name)
        if tab == "Response" and respond:
            respond()
        show(shown, tab, name, is_live=is_live)
    if not is_live:
        with bar:
            offer(shown, tab, name)
    status_view.status(shown, is_live=is_live, is_stale=is_stale)


def show(parsed: ParsedRun, tab: str, name: str, *, is_live: bool) -> None:
    if tab == "Response":
        turns_view.reply(parsed, is_live=is_live)
    elif is_live and tab != "Sent":
        live_updates.show(partial(_tail, parsed, tab))
    else:
        _wire(parsed, tab, name)


def _tail(parsed: ParsedRun, tab: str) -> list[str]:
    parsed_attempt = parsed.parsed_attempts()[-1]
    if tab == "Events":
        return events_view.tail(parsed_attempt.events)
    return [_raw(parsed_attempt.attempt.body[-_RAW_TAIL:]) if tab == "Raw" else _response_head(parsed)]


def choose(runs: list[ParsedRun], name: str) -> ParsedRun:
    if len(runs) == 1:
        return runs[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Exchange", width="content")
        key = f"exchange-{name}-{runs[-1].run.key}"
        return runs[st.pagination(len(runs), default=len(runs), key=key, width="stretch") - 1]


def _wire(parsed: ParsedRun, tab: str, name: str) -> None:
    run, body, events = parsed.run, parsed.run.attempt.body, parsed.parsed_attempts()[-1].events
    if tab == "Sent":
        markup.show(request_head(run.request))
        sent = parse_object(run.request.text)
        if sent is None:
            _whole(run.request.body)
        else:
            json_view.show(sent, name)
        if run.changes:
            changes_view.show(run.changes, name, sent)
    elif tab == "Headers":
        markup.show(_response_head(parsed))
    elif tab == "Events" and events:
        events_view.paged([(None, text) for _, text in events] if run.origin == "paste" else events, name)
    elif tab == "Events":
        markup.empty("This response was not a stream. Raw shows its body.")
    elif body:
        _whole(body)
    else:
        markup.empty("No body arrived.")


def offer(parsed: ParsedRun, tab: str, name: str) -> None:
    run = parsed.run
    if tab == "Sent":
        json_view.offer(run.request.body, f"sent-{name}", f"{run.request.dialect}-request.json")
    elif tab != "Response":
        suffix = "sse" if parsed.parsed_attempts()[-1].is_stream else "json"
        json_view.offer(run.attempt.body, name, f"{run.request.dialect}-response.{suffix}")


def request_head(request: Request) -> str:
    return markup.table([("POST", request.url), *request.headers])


def _whole(body: bytes) -> None:
    markup.show(_raw(body[:_RAW_SHOWN]))
    if len(body) > _RAW_SHOWN:
        markup.note(
            f"These are the first {markup.size(_RAW_SHOWN)} of {markup.size(len(body))}. The download has it all."
        )


def _raw(body: bytes) -> str:
    return markup.tag("pre", "json", markup.escape(body.decode(errors="replace")))


def _response_head(parsed: ParsedRun) -> str:
    attempt = parsed.run.attempt
    if attempt.status is None:
        return markup.tag("div", "empty", "No headers have arrived.")
    limits = [("Rate limit", text) for text in status_view.limit_texts(attempt)]
    return markup.table([("Status", attempt.status), *limits, *attempt.headers])
