"""The list of recorded runs, with its search."""

from functools import partial
from typing import Any

import streamlit as st

from playground.model.errors import StorageError
from playground.render.run_rows import ORIGINS, run_group
from playground.runs.costs import Costs
from playground.runs.run import RunOrigin
from playground.store.history import RunGroup
from playground.ui.history import deleting
from playground.ui.history.page import HistoryPage
from playground.ui.widgets import html_view, markup, status_view

_GROUPS_TO_A_PAGE = 10


def choose(key: str) -> None:
    st.session_state["chosen run"] = key
    st.session_state["replaying loop"] = False


def draw(page: HistoryPage) -> str | None:
    """Draw the search and its results, and return the key of the chosen run."""
    words, origin = _search_fields()
    number = st.session_state.get("history page", 0)
    try:
        found = page.history.groups(words, origin, skip=number * _GROUPS_TO_A_PAGE, limit=_GROUPS_TO_A_PAGE + 1)
    except StorageError as error:
        markup.callout("error", str(error))
        return None
    if number and not found:  # its last run was deleted
        _turn_to(number - 1 if page.history.count() else 0)
        st.rerun()
    if page.history.backlog:
        markup.note(f"{page.history.backlog:,} older runs are still being indexed, so a search may miss them.")
    groups = found[:_GROUPS_TO_A_PAGE]
    has_older = len(found) > _GROUPS_TO_A_PAGE
    visit = st.session_state["visit"]
    if groups:
        visit.setdefault("run", groups[0].latest.key)  # a run that arrives later does not take its place
    chosen: str | None = st.session_state.get("chosen run") or visit.get("run")
    cards = [run_group(group, chosen, _dollars(group, page.costs)) for group in groups]
    html_view.draw(
        "runs", *cards, actions={run.key: partial(choose, run.key) for group in groups for run in group.runs}
    )
    if not groups and (words or origin):
        markup.empty("No run matches.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if number or has_older:
            st.button("Newer", size="small", on_click=_turn_to, args=(number - 1,), disabled=not number)
            st.button("Older", size="small", on_click=_turn_to, args=(number + 1,), disabled=not has_older)
        st.space("stretch")
        if groups:
            deleting.all_runs(page)
    return chosen


def _dollars(group: RunGroup, costs: Costs) -> list[float | None]:
    estimates = [costs.of(run.model, run.url, run.usage, run.billing, run.started) for run in group.runs]
    return [status_view.when_known(estimate) for estimate in estimates if estimate]


def _turn_to(number: int) -> None:
    st.session_state["history page"] = number


def _search_again() -> None:
    _turn_to(0)
    st.session_state["visit"].pop("run", None)
    if not st.session_state.get("compared run"):
        st.session_state["chosen run"] = None


def _search_fields() -> tuple[str, RunOrigin | None]:
    options: dict[str, Any] = {"on_change": _search_again, "label_visibility": "collapsed", "persist_state": "session"}
    hint = "Search prompts, replies, models, errors"
    words = st.text_input("Search", key="search", placeholder=hint, icon=":material/search:", **options)
    origin = st.pills("From", list(ORIGINS), format_func=ORIGINS.__getitem__, key="origin", size="small", **options)
    return words, origin
