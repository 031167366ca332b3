"""The chosen run on the History page: reading, replaying and reopening it."""

from functools import partial

import streamlit as st

from playground.model.conversation import Message
from playground.render.run_rows import run_heading
from playground.render.turns import user_text
from playground.runs.parsed_run import ParsedRun
from playground.runs.runner import Runner
from playground.ui import navigation
from playground.ui.history import comparison, deleting, run_list
from playground.ui.history.page import HistoryPage
from playground.ui.widgets import (
    actions,
    live_updates,
    markup,
    run_view,
    turns_view,
)
from playground.workspaces.recorded import thread_of, turns_of


def _replay(runner: Runner, key: str, keys: list[str]) -> None:
    run_list.choose(key)
    st.session_state["replaying loop"] = len(keys) > 1
    runner.replay(keys)


def _compare(key: str | None) -> None:
    if key:
        run_list.choose(key)  # or a search would choose another for the user
    st.session_state["compared run"] = key


def draw(page: HistoryPage, key: str | None) -> None:
    """Draw the chosen run, or how it differs from the one that it is compared with."""
    runner = page.runner
    parsed = None if key is None else runner.get(key)
    if key is None or parsed is None:
        hint = "Every run is recorded here, with no credentials: from the Playground, from Debug and from Capture."
        markup.welcome("No run to show", hint)
        return
    loop = page.history.loop(key)
    other = runner.recorded(st.session_state.get("compared run") or "")
    live = live_updates.live_runs(lambda: set(filter(runner.is_live, loop)))
    _toolbar(page, parsed, loop, live, is_comparing=other is not None)
    with st.container(key="panes", horizontal=True), st.container(key="pane-run", border=True, gap=None):
        if other and other.run.key != key:
            comparison.draw(other, parsed, page.costs)
            return
        markup.show(run_heading(parsed.run))
        if other:
            markup.callout("accent", "Choose the run to compare it with.")
        shown_keys = loop if st.session_state.get("replaying loop") else loop[: loop.index(key) + 1]
        turns = turns_of(thread_of(shown_keys, runner), runner) or [parsed]
        runs = [turn for turn in turns if isinstance(turn, ParsedRun)] or [parsed]
        run_view.draw(runs, "response-history", live, page.costs, partial(_lead_in, turns, runs))


def _lead_in(turns: list[Message | ParsedRun], runs: list[ParsedRun]) -> None:
    """Draw the question, and the turns between it and the last reply."""
    if question := runs[0].request_summary.question:
        markup.show(user_text(question))
    if runs[-1] in turns:
        start = len(runs[0].run.said)
        turns_view.turns(turns[start : turns.index(runs[-1])], "history")


def _toolbar(page: HistoryPage, parsed: ParsedRun, loop: list[str], live: set[str], *, is_comparing: bool) -> None:
    key = parsed.run.key
    runner = page.runner

    def open_in_debug() -> None:
        navigation.run_in_debug(page.load_debug(), runner, key)

    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        if live:
            st.button("Stop", icon=":material/stop:", on_click=runner.stop, args=(loop,))
        else:
            st.button("Replay", icon=":material/replay:", on_click=actions.queued(_replay, runner, key, [key]))
        if len(loop) > 1:
            replay_all = actions.queued(_replay, runner, key, loop)
            st.button(f"Replay all {len(loop)} rounds", on_click=replay_all, disabled=bool(live))
        if is_comparing:
            st.button("End the comparison", on_click=_compare, args=(None,))
        else:
            st.button("Compare", on_click=_compare, args=(key,))
        st.space("stretch")
        st.button("Debug", "debug-run", on_click=actions.queued(open_in_debug))
        reopen = actions.queued(navigation.run_in_playground, page.workspaces, page.history, runner, key)
        st.button("Open in Playground", on_click=reopen)
        deleting.one_run(page, parsed)
