"""Recorded runs: searching, reopening, comparing, replaying and deleting them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.dialects.api import write_reply
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Message
from playground.model.errors import StorageError
from playground.model.jsontext import parse_object
from playground.runs.parsed_run import ParsedRun
from playground.server.services import services
from playground.ui import navigation
from playground.ui.widgets import (
    actions,
    dialogs,
    diff_view,
    live_updates,
    markup,
    run_list,
    run_view,
    section,
    status_view,
    turns_view,
)
from playground.workspaces.recorded import thread_of, turns_of

_PAGE = 10
_DELETE_ALL = "Delete all runs"
_DELETE = "Delete this run"


def _choose(key: str) -> None:
    st.session_state["chosen run"], st.session_state["replaying loop"] = key, False


def _turn_to(page: int) -> None:
    st.session_state["history page"] = page


def _search_again() -> None:
    _turn_to(0)
    st.session_state["visit"].pop("run", None)
    if not st.session_state.get("compared run"):
        st.session_state["chosen run"] = None


def pick() -> str | None:
    history, state = services().history, st.session_state
    first_page: dict[str, Any] = {
        "on_change": _search_again,
        "label_visibility": "collapsed",
        "persist_state": "session",
    }
    words = st.text_input(
        "Search",
        key="search",
        placeholder="Search prompts, replies, models, errors",
        icon=":material/search:",
        **first_page,
    )
    origin = st.pills(
        "From",
        list(run_list.ORIGINS),
        format_func=run_list.ORIGINS.__getitem__,
        key="origin",
        size="small",
        **first_page,
    )
    page = state.get("history page", 0)
    try:
        found = history.search(words, origin, skip=page * _PAGE, limit=_PAGE + 1)
    except StorageError as error:
        markup.callout("error", str(error))
        return None
    if page and not found:  # its last run was deleted
        _turn_to(page - 1 if history.count() else 0)
        st.rerun()
    entries, more = found[:_PAGE], found[_PAGE:]
    if entries:
        state["visit"].setdefault("run", entries[0].key)  # a run that arrives later does not take its place
    chosen: str | None = state.get("chosen run") or state["visit"].get("run")
    run_list.draw(entries, chosen, _choose)
    if not entries and (words or origin):
        markup.empty("No run matches.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if page or more:
            st.button("Newer", size="small", on_click=_turn_to, args=(page - 1,), disabled=not page)
            st.button("Older", size="small", on_click=_turn_to, args=(page + 1,), disabled=not more)
        st.space("stretch")
        if entries:
            st.button("Delete all", type="tertiary", size="small", on_click=dialogs.opener(_DELETE_ALL))
    dialogs.draw(_DELETE_ALL, _delete_all)
    return chosen


def _delete_all() -> None:
    markup.note(f"All {services().history.count():,} will be gone for good, also from the panes that show them.")
    for backup in services().database.backups:
        markup.note(f"Older runs are also in `{backup}`, a copy from before an upgrade. Delete that file yourself.")
    if st.button("Delete them", type="primary"):
        dialogs.finish(partial(_delete, None))


def _delete_one(parsed: ParsedRun) -> None:
    markup.show(_title(parsed))
    markup.note("It will be gone for good, also from a pane that shows it.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(partial(_delete, parsed.run.key))


def _delete(key: str | None) -> None:
    services().delete_runs(key)
    st.session_state["chosen run"] = st.session_state["compared run"] = None
    st.session_state["visit"].pop("run", None)


def _replay(key: str, keys: list[str]) -> None:
    _choose(key)
    st.session_state["replaying loop"] = len(keys) > 1
    services().runner.replay(keys)


def _compare(key: str | None) -> None:
    if key:
        _choose(key)  # or a search would choose another for the user
    st.session_state["compared run"] = key


def show(key: str | None) -> None:
    app = services()
    if key is None or (parsed := app.runner.get(key)) is None:
        hint = "Every run is recorded here, with no credentials: from the Playground, from Debug and from Capture."
        markup.welcome("No run to show", hint)
        return
    loop = app.history.loop(key)
    other = app.runner.recorded(st.session_state.get("compared run") or "")
    live = live_updates.live_runs(lambda: set(filter(app.runner.is_live, loop)))
    _toolbar(parsed, loop, live, is_comparing=other is not None)
    with st.container(key="panes", horizontal=True), st.container(key="pane-run", border=True, gap=None):
        if other and other.run.key != key:
            _differences(other, parsed)
        else:
            markup.show(_title(parsed))
            if other:
                markup.callout("accent", "Choose the run to compare it with.")
            thread = thread_of(
                loop if st.session_state.get("replaying loop") else loop[: loop.index(key) + 1], app.runner
            )
            turns = turns_of(thread, app.runner) or [parsed]
            runs = [turn for turn in turns if isinstance(turn, ParsedRun)] or [parsed]
            run_view.draw(runs, "response-history", live, partial(_lead_in, turns, runs))


def _lead_in(turns: list[Message | ParsedRun], runs: list[ParsedRun]) -> None:
    if question := runs[0].request_summary.question:
        markup.show(markup.tag("div", "said", markup.escape(question)))
    turns_view.turns(turns[len(runs[0].run.said) : turns.index(runs[-1])] if runs[-1] in turns else [])


def _toolbar(parsed: ParsedRun, loop: list[str], live: set[str], *, is_comparing: bool) -> None:
    key = parsed.run.key
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        if live:
            st.button("Stop", icon=":material/stop:", on_click=services().runner.stop, args=(loop,))
        else:
            st.button("Replay", icon=":material/replay:", on_click=actions.queued(_replay, key, [key]))
        if loop[1:]:
            st.button(
                f"Replay all {len(loop)} rounds", on_click=actions.queued(_replay, key, loop), disabled=bool(live)
            )
        st.button(
            "End the comparison" if is_comparing else "Compare",
            on_click=_compare,
            args=(None if is_comparing else key,),
        )
        st.space("stretch")
        st.button("Debug", "debug-run", on_click=actions.queued(navigation.run_in_debug, key))
        st.button("Open in Playground", on_click=actions.queued(navigation.run_in_playground, key))
        actions.icon_button(_DELETE, "delete", "delete-run", dialogs.opener(_DELETE), size=None)
    dialogs.draw(_DELETE, partial(_delete_one, parsed))


def _title(parsed: ParsedRun, *labels: str) -> str:
    request = parsed.run.request
    words = f"{request.model} · {request.connection} · {run_list.when(parsed.run.attempts[0].started)}"
    return markup.tag(
        "div",
        "title heading",
        *labels,
        f"<b>{DIALECTS[request.dialect].title}</b>",
        markup.tag("span", "note", markup.escape(words)),
    )


def _differences(before: ParsedRun, after: ParsedRun) -> None:
    def request(parsed: ParsedRun) -> object:
        text = parsed.run.request.text
        return parse_object(text) or text.split("\n")

    sides: dict[str, Callable[[ParsedRun], object]] = {
        "Request": request,
        "Response": lambda parsed: write_reply(parsed.reply, parsed.run.request.dialect).body,
        "Headers": lambda p: {"sent": dict(p.run.request.headers), "received": dict(p.run.attempt.headers)},
    }
    for parsed, sign, tone in ((before, "-", "error"), (after, "+", "good")):
        with st.container(key=f"compared-{tone}", gap=None):
            markup.show(_title(parsed, markup.tag("b", f"chip {tone}", sign)))
            status_view.status(parsed, is_live=False)
    tab, _ = section.bar("difference", list(sides))
    with section.box("difference"):
        old, new = sides[tab](before), sides[tab](after)
        markup.show(markup.tag("div", "empty", "They are the same.") if old == new else diff_view.diff(old, new))
