"""The panes side by side, and the one timer that paints those that are streaming."""

from collections.abc import Callable

import streamlit as st

from playground.server.services import services
from playground.ui import actions, pane, toolbar

_TICK_SECONDS = 0.08


def draw() -> None:
    threads = services().threads
    live = threads.live_runs()
    view = toolbar.draw(is_live=bool(live))
    painters: list[Callable[[], None]] = []
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        for number, shown in enumerate(services().workspace.value.panes, 1):
            with st.container(key=f"pane-{number}", border=True, gap=None):
                painters += pane.draw(shown, view, live)
    st.container().chat_input("Follow up in every pane", key="follow-up", on_submit=_follow_up)

    painted = awaited = _unfinished(live)

    @st.fragment(run_every=_TICK_SECONDS if awaited else None)
    def paint() -> None:
        # A finished pane needs its widgets, and only a full run can stop the timer. Its last words go out first.
        nonlocal painted
        now = _unfinished(threads.live_runs())
        if painted != awaited and painted == now:
            st.rerun()
        painted = now
        for painter in painters:
            painter()

    with st.container(key="timer"):
        paint()


def _unfinished(live: set[str]) -> set[str]:
    return live | {"costs"} if services().costs.are_awaited else live


def _follow_up() -> None:
    if (text := st.session_state["follow-up"] or "").strip():
        actions.queued(services().threads.follow_up, text)()
