"""A pane's response: its thread, and the wire behind each reply."""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from playground.model.workspace import Pane
from playground.render.html import tag
from playground.render.turns import user_turn
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.ui.compare import results_form
from playground.ui.widgets import actions, markup, run_view, section, status_view, turns_view
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, costs: Costs, pane: Pane, live: Collection[str]) -> None:
    name = f"response-{pane.key}"
    runs = workspace.pane_runner.runs(pane)
    tab, bar = section.bar(name, run_view.TABS)
    is_live = bool(runs) and runs[-1].run.key in live
    with section.box(f"{name}-{tab}", follow=tab == "Response" or (is_live and tab in ("Events", "Raw"))):
        if not runs:
            if pane.thread.unsent and not pane.thread.run_keys:
                _thread(workspace, pane, None)
            else:
                markup.show(tag("div", "empty idle", "Press Run to send this request."))
            return
        shown = runs[-1] if tab == "Response" or is_live else run_view.choose(runs, name)
        if tab == "Response":
            _thread(workspace, pane, shown if is_live else None)
        else:
            run_view.show(shown, tab, name, is_live=is_live)
    if not is_live:
        with bar:
            run_view.download_buttons(shown, tab, name)
            if tab == "Response":
                _buttons(workspace, pane, shown)
    status_view.draw(shown, costs, is_live=is_live, is_stale=workspace.pane_runner.is_stale(pane))


def _thread(workspace: OpenWorkspace, pane: Pane, streaming: ParsedRun | None) -> None:
    turns = workspace.pane_runner.turns(replace(pane, thread=pane.thread.sent))
    if streaming in turns:
        turns = turns[: turns.index(streaming)]
    turns_view.turns(turns)
    if streaming:
        turns_view.reply(streaming, is_live=True)
        _unsent(pane)
    else:
        open_end(workspace, pane)


def open_end(workspace: OpenWorkspace, pane: Pane) -> None:
    """Draw what the thread needs in order to go on: results for its calls, or a click on Continue."""
    pane_runner = workspace.pane_runner
    results = workspace.tool_loops.results(pane)
    runs = pane_runner.runs(pane)
    if results:
        results_form.draw(workspace, pane, results)
    _unsent(pane)
    if not results and (pane.thread.unsent or (runs and runs[-1].is_paused)):
        st.button(
            "Continue",
            f"continue-{pane.key}",
            size="small",
            on_click=actions.if_unchanged(workspace, pane_runner.send_rest, pane.key),
        )


def _unsent(pane: Pane) -> None:
    for message in pane.thread.unsent:
        markup.show(user_turn(message, is_sent=False))


def _buttons(workspace: OpenWorkspace, pane: Pane, parsed: ParsedRun) -> None:
    pane_runner = workspace.pane_runner
    actions.icon_button(
        "Ask again", "refresh", f"retry-{pane.key}", actions.if_unchanged(workspace, pane_runner.retry, pane.key)
    )
    st.button(
        "Keep",
        f"keep-{pane.key}",
        help="Add this pane's thread to the shared conversation",
        icon=":material/playlist_add:",
        type="tertiary",
        size="small",
        on_click=actions.if_unchanged(workspace, pane_runner.keep, pane.key),
        disabled=parsed.message is None or pane_runner.is_superseded(pane),
    )
