"""The panes side by side."""

import streamlit as st

from playground.server.services import services
from playground.ui import actions, pane, summary_view, timer, toolbar


def draw() -> None:
    threads, panes = services().threads, services().workspace.value.panes
    live = threads.live_runs()
    view = toolbar.draw(is_live=bool(live))
    painters, afterwards = list[timer.Painter](), list[timer.Painter]()
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        if view == "Summary":
            with st.container(key="pane-summary", border=True, gap=None):
                summary_view.draw(panes)
        for number, shown in enumerate(panes if view != "Summary" else (), 1):
            with st.container(key=f"pane-{number}", border=True, gap=None):
                painters += pane.draw(shown, view, live, afterwards)
    st.container().chat_input("Follow up in every pane", key="follow-up", on_submit=_follow_up)
    timer.paint(painters, live, threads.live_runs)
    for draw_late in afterwards:
        draw_late()


def _follow_up() -> None:
    if (text := st.session_state["follow-up"] or "").strip():
        actions.queued(services().threads.follow_up, text)()
