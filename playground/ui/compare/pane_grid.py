"""The panes side by side."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from playground.model.errors import InputError
from playground.ui import tab
from playground.ui.compare import pane, summary_view, toolbar
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import actions, live_updates
from playground.workspaces.open_workspace import OpenWorkspace


@contextmanager
def drawn_first(page: ComparePage) -> Iterator[None]:
    """Draw the panes before what is drawn inside, since they show an edit's effect. Their lint comes after it."""
    workspace = page.workspace
    panes = workspace.value.panes
    live = live_updates.live_runs(workspace.pane_runner.live_runs)
    view = toolbar.draw(workspace, is_live=bool(live))
    afterwards: list[Callable[[], None]] = []
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        if view == "Summary":
            with st.container(key="pane-summary", border=True, gap=None):
                summary_view.draw(workspace, page.costs)
        else:
            for number, shown in enumerate(panes, 1):
                with st.container(key=f"pane-{number}", border=True, gap=None):
                    pane.draw(page, shown, view, live, afterwards)
    key = f"follow-up-{workspace.id}"  # so that unsent text stays with its workspace
    st.container().chat_input("Follow up in every pane", key=key, on_submit=_submitted, args=(workspace, key))
    yield
    for draw_late in afterwards:
        draw_late()


def _submitted(workspace: OpenWorkspace, key: str) -> None:
    text = st.session_state[key] or ""
    if text.strip():
        actions.enqueue(_follow_up, workspace, key, text)


def _follow_up(workspace: OpenWorkspace, key: str, text: str) -> None:
    try:
        tab.require_seen(workspace)
    except InputError:
        st.session_state[key] = text  # back into the field, to be sent again
        raise
    workspace.pane_runner.follow_up(text)
