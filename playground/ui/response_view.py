"""A pane's response: its thread, and the wire behind each reply."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.model.conversation import Message
from playground.model.jsontext import parse_object
from playground.model.workspace import Pane
from playground.runs.progress import Progress
from playground.runs.request import Draft
from playground.server.services import services
from playground.ui import (
    actions,
    changes_view,
    events_view,
    json_view,
    markup,
    reply_view,
    request_view,
    results_form,
    section,
    status_view,
)

_RAW_TAIL = 4000
_RAW_SHOWN = 200_000


def draw(pane: Pane, draft: Draft, live: Collection[str]) -> list[Callable[[], None]]:
    name, runs = f"response-{pane.key}", services().threads.runs(pane)
    tab, bar = section.bar(name, ["Response", "Events", "Raw", "Headers", "Sent"])
    is_live = bool(runs) and runs[-1].run.key in live
    box = section.box(f"{name}-{tab}", follow=tab == "Response" or (is_live and tab in ("Events", "Raw")))
    if not runs:
        with box:
            if any(isinstance(turn, Message) for turn in pane.thread.turns):
                _thread(pane, None)
            else:
                markup.show(markup.tag("div", "empty idle", "Press Run to send this request."))
        return []
    with box:
        shown = runs[-1] if tab == "Response" or is_live else _choose_exchange(runs, name)
        if tab == "Response":
            _thread(pane, runs[-1] if is_live else None)
        elif tab == "Sent":
            _sent(shown, name)
        elif not is_live:
            _wire(shown, tab, name)
    if not is_live:
        with bar:
            _buttons(pane, shown, tab, name)
        status_view.status(shown, draft)
        return []
    with box:
        growing = st.container(gap=None)
        if tab == "Response":
            _unsent(pane)
    return [partial(_paint, growing, st.container(), shown, draft, tab)]


def _paint(box: DeltaGenerator, footer: DeltaGenerator, progress: Progress, draft: Draft, tab: str) -> None:
    with footer:
        status_view.status(progress, draft)
    with box:
        if tab == "Response":
            reply_view.reply(progress)
        elif tab == "Events":
            events_view.tail(progress.readings()[-1].events)
        elif tab == "Raw":
            markup.show(_raw(progress.run.attempt.body[-_RAW_TAIL:]))
        else:
            markup.show(_head(progress) if tab == "Headers" else "")


def _thread(pane: Pane, streaming: Progress | None) -> None:
    threads = services().threads
    for turn in threads.turns(replace(pane, thread=pane.thread.sent)):
        if isinstance(turn, Message):
            reply_view.said(turn, is_sent=True)
        elif turn is not streaming:
            with st.container(gap=None):
                reply_view.reply(turn)
    if streaming:
        return
    calls, runs = threads.waiting_calls(pane), threads.runs(pane)
    if calls:
        results_form.draw(pane, calls)
    _unsent(pane)
    if not calls and (pane.thread.unsent or (runs and runs[-1].is_paused)):
        st.button(
            "Continue", f"continue-{pane.key}", size="small", on_click=actions.queued(threads.send_rest, pane.key)
        )


def _unsent(pane: Pane) -> None:
    for message in pane.thread.unsent:
        reply_view.said(message, is_sent=False)


def _choose_exchange(runs: list[Progress], name: str) -> Progress:
    if len(runs) == 1:
        return runs[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Exchange", width="content")
        return runs[st.pagination(len(runs), default=len(runs), key=f"exchange-{name}-{runs[-1].run.key}") - 1]


def _wire(progress: Progress, tab: str, name: str) -> None:
    body, events = progress.run.attempt.body, progress.readings()[-1].events
    if tab == "Headers":
        markup.show(_head(progress))
    elif tab == "Events" and events:
        events_view.paged(events, name)
    elif tab == "Events":
        markup.empty("This response was not a stream. Raw shows its body.")
    elif body:
        markup.show(_raw(body[:_RAW_SHOWN]))
        if len(body) > _RAW_SHOWN:
            markup.note(
                f"These are the first {markup.size(_RAW_SHOWN)} of {markup.size(len(body))}. The download has it all."
            )
    else:
        markup.empty("No body arrived.")


def _raw(body: bytes) -> str:
    return markup.tag("pre", "json", markup.escape(body.decode(errors="replace")))


def _head(progress: Progress) -> str:
    attempt = progress.run.attempt
    if attempt.status is None:
        return markup.tag("div", "empty", "No headers have arrived.")
    limits = [("Rate limit", text) for text in status_view.limit_texts(attempt)]
    return markup.table([("Status", attempt.status), *limits, *attempt.headers])


def _sent(progress: Progress, name: str) -> None:
    run = progress.run
    markup.show(request_view.head(run.request))
    json_view.show(body := parse_object(run.request.body.decode()), name)
    if run.changes:
        changes_view.show(run.changes, name, body)


def _buttons(pane: Pane, progress: Progress, tab: str, name: str) -> None:
    threads, run = services().threads, progress.run
    if tab == "Sent":
        json_view.offer(run.request.body, f"sent-{name}", f"{run.request.dialect}-request.json")
    elif tab != "Response":
        suffix = "sse" if progress.readings()[-1].is_stream else "json"
        json_view.offer(run.attempt.body, name, f"{run.request.dialect}-response.{suffix}")
    else:
        actions.icon_button("Ask again", "refresh", f"retry-{pane.key}", actions.queued(threads.retry, pane.key))
        st.button(
            "Keep",
            f"keep-{pane.key}",
            help="Add this pane's thread to the shared conversation",
            icon=":material/playlist_add:",
            type="tertiary",
            size="small",
            on_click=actions.queued(threads.keep, pane.key),
            disabled=progress.message is None or not threads.follows_conversation(pane),
        )
