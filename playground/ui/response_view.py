"""A pane's response: its thread, and the wire behind each reply."""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from playground.model.workspace import Pane
from playground.runs.progress import Progress
from playground.server.services import services
from playground.ui import actions, exchange_view, markup, reply_view, results_form, section, status_view


def draw(pane: Pane, live: Collection[str]) -> None:
    name, runs = f"response-{pane.key}", services().threads.runs(pane)
    tab, bar = section.bar(name, exchange_view.TABS)
    is_live = bool(runs) and runs[-1].run.key in live
    with section.box(f"{name}-{tab}", follow=tab == "Response" or (is_live and tab in ("Events", "Raw"))):
        if not runs:
            if pane.thread.unsent and not pane.thread.run_keys:
                _thread(pane, None)
            else:
                markup.show(markup.tag("div", "empty idle", "Press Run to send this request."))
            return
        shown = runs[-1] if tab == "Response" or is_live else exchange_view.choose(runs, name)
        if tab == "Response":
            _thread(pane, shown if is_live else None)
        else:
            exchange_view.show(shown, tab, name, is_live=is_live)
    if not is_live:
        with bar:
            exchange_view.offer(shown, tab, name)
            if tab == "Response":
                _buttons(pane, shown)
    status_view.status(shown, is_live=is_live, is_stale=services().threads.is_stale(pane))


def _thread(pane: Pane, streaming: Progress | None) -> None:
    turns = services().threads.turns(replace(pane, thread=pane.thread.sent))
    reply_view.turns(turns[: turns.index(streaming)] if streaming in turns else turns)
    if streaming:
        reply_view.reply(streaming, is_live=True)
        _unsent(pane)
    else:
        open_end(pane)


def open_end(pane: Pane) -> None:
    """What the thread needs in order to go on."""
    threads = services().threads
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


def _buttons(pane: Pane, progress: Progress) -> None:
    threads = services().threads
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
