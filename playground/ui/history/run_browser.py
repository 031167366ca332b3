"""Recorded runs: searching, reopening, comparing, replaying and deleting them."""

from functools import partial
from typing import Any

import streamlit as st

from playground.dialects.api import write_reply
from playground.model.conversation import Message
from playground.model.errors import StorageError
from playground.model.jsontext import parse_object
from playground.render.diff import json_diff
from playground.render.html import tag
from playground.render.run_rows import ORIGINS, run_heading
from playground.render.turns import user_text
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.runs.run import RunOrigin
from playground.runs.runner import Runner
from playground.ui import navigation
from playground.ui.history.page import HistoryPage
from playground.ui.widgets import (
    actions,
    dialogs,
    live_updates,
    markup,
    rows,
    run_view,
    section,
    status_view,
    turns_view,
)
from playground.workspaces.recorded import thread_of, turns_of

_RUNS_TO_A_PAGE = 10
_DELETE_ALL = "Delete all runs"
_DELETE = "Delete this run"


def _choose(key: str) -> None:
    st.session_state["chosen run"] = key
    st.session_state["replaying loop"] = False


def _turn_to(number: int) -> None:
    st.session_state["history page"] = number


def _search_again() -> None:
    _turn_to(0)
    st.session_state["visit"].pop("run", None)
    if not st.session_state.get("compared run"):
        st.session_state["chosen run"] = None


def pick(page: HistoryPage) -> str | None:
    """Draw the search and its results, and return the key of the chosen run."""
    words, origin = _search_fields()
    number = st.session_state.get("history page", 0)
    try:
        found = page.history.search(words, origin, skip=number * _RUNS_TO_A_PAGE, limit=_RUNS_TO_A_PAGE + 1)
    except StorageError as error:
        markup.callout("error", str(error))
        return None
    if number and not found:  # its last run was deleted
        _turn_to(number - 1 if page.history.count() else 0)
        st.rerun()
    summaries = found[:_RUNS_TO_A_PAGE]
    has_older = len(found) > _RUNS_TO_A_PAGE
    visit = st.session_state["visit"]
    if summaries:
        visit.setdefault("run", summaries[0].key)  # a run that arrives later does not take its place
    chosen: str | None = st.session_state.get("chosen run") or visit.get("run")
    rows.runs(summaries, chosen, _choose)
    if not summaries and (words or origin):
        markup.empty("No run matches.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if number or has_older:
            st.button("Newer", size="small", on_click=_turn_to, args=(number - 1,), disabled=not number)
            st.button("Older", size="small", on_click=_turn_to, args=(number + 1,), disabled=not has_older)
        st.space("stretch")
        if summaries:
            st.button("Delete all", type="tertiary", size="small", on_click=dialogs.opener(_DELETE_ALL))
    dialogs.draw(_DELETE_ALL, partial(_delete_all, page))
    return chosen


def _search_fields() -> tuple[str, RunOrigin | None]:
    options: dict[str, Any] = {"on_change": _search_again, "label_visibility": "collapsed", "persist_state": "session"}
    hint = "Search prompts, replies, models, errors"
    words = st.text_input("Search", key="search", placeholder=hint, icon=":material/search:", **options)
    origin = st.pills("From", list(ORIGINS), format_func=ORIGINS.__getitem__, key="origin", size="small", **options)
    return words, origin


def _delete_all(page: HistoryPage) -> None:
    markup.note(f"All {page.history.count():,} will be gone for good, also from the panes that show them.")
    for backup in page.database.backups:
        markup.note(f"Older runs are also in `{backup}`, a copy from before an upgrade. Delete that file yourself.")
    if st.button("Delete them", type="primary"):
        dialogs.finish(partial(_delete, page, None))


def _delete_one(page: HistoryPage, parsed: ParsedRun) -> None:
    markup.show(run_heading(parsed.run))
    markup.note("It will be gone for good, also from a pane that shows it.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(partial(_delete, page, parsed.run.key))


def _delete(page: HistoryPage, key: str | None) -> None:
    page.delete_runs(key)
    st.session_state["chosen run"] = None
    st.session_state["compared run"] = None
    st.session_state["visit"].pop("run", None)


def _replay(runner: Runner, key: str, keys: list[str]) -> None:
    _choose(key)
    st.session_state["replaying loop"] = len(keys) > 1
    runner.replay(keys)


def _compare(key: str | None) -> None:
    if key:
        _choose(key)  # or a search would choose another for the user
    st.session_state["compared run"] = key


def show(page: HistoryPage, key: str | None) -> None:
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
            _differences(other, parsed, page.costs)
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
        turns_view.turns(turns[start : turns.index(runs[-1])])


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
        actions.icon_button(_DELETE, "delete", "delete-run", dialogs.opener(_DELETE), size=None)
    dialogs.draw(_DELETE, partial(_delete_one, page, parsed))


def _differences(before: ParsedRun, after: ParsedRun, costs: Costs) -> None:
    for parsed, sign, tone in ((before, "-", "error"), (after, "+", "good")):
        with st.container(key=f"compared-{tone}", gap=None):
            markup.show(run_heading(parsed.run, tag("b", f"chip {tone}", sign)))
            status_view.draw(parsed, costs, is_live=False)
    tab, _ = section.bar("difference", ["Request", "Response", "Headers"])
    with section.box("difference"):
        old = _compared_value(before, tab)
        new = _compared_value(after, tab)
        if old == new:
            markup.empty("They are the same.")
        else:
            markup.show(json_diff(old, new))


def _compared_value(parsed: ParsedRun, tab: str) -> object:
    request = parsed.run.request
    if tab == "Request":
        return parse_object(request.text) or request.text.split("\n")
    if tab == "Response":
        return write_reply(parsed.reply, request.dialect).body
    return {"sent": dict(request.headers), "received": dict(parsed.run.attempt.headers)}
