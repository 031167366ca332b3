"""The panes side by side."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from playground.server.services import services
from playground.ui import actions, feed, pane, summary_view, toolbar


@contextmanager
def drawn_first() -> Iterator[None]:
    """The panes show an edit's effect, so they come before the rest of the page. Their lint comes after it."""
    threads, panes = services().threads, services().workspace.value.panes
    live = feed.live_runs(threads.live_runs)
    view = toolbar.draw(is_live=bool(live))
    afterwards: list[Callable[[], None]] = []
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        if view == "Summary":
            with st.container(key="pane-summary", border=True, gap=None):
                summary_view.draw(panes)
        for number, shown in enumerate(panes if view != "Summary" else (), 1):
            with st.container(key=f"pane-{number}", border=True, gap=None):
                pane.draw(shown, view, live, afterwards)
    st.container().chat_input("Follow up in every pane", key="follow-up", on_submit=_follow_up)
    yield
    for draw_late in afterwards:
        draw_late()


def _follow_up() -> None:
    if (text := st.session_state["follow-up"] or "").strip():
        actions.queued(services().threads.follow_up, text)()
