"""The one timer that paints whatever is streaming."""

from collections.abc import Callable

import streamlit as st

from playground.server.services import services

Painter = Callable[[], None]

_TICK_SECONDS = 0.08


def paint(painters: list[Painter], live: set[str], live_now: Callable[[], set[str]]) -> None:
    """`live` holds the runs that were live when the page was drawn."""
    painted = awaited = _unfinished(live)

    @st.fragment(run_every=_TICK_SECONDS if awaited else None)
    def tick() -> None:
        # A finished run needs its widgets, and only a full rerun can stop the timer. Its last words go out first.
        nonlocal painted
        now = _unfinished(live_now())
        if painted != awaited and painted == now:
            st.rerun()
        painted = now
        for painter in painters:
            painter()

    with st.container(key="timer"):
        tick()


def watch(value: Callable[[], object], seconds: float = 1) -> None:
    """Draw the page again once something has changed outside it."""
    drawn = value()

    @st.fragment(run_every=seconds)
    def look() -> None:
        if value() != drawn:
            st.rerun()

    with st.container(key="watch"):
        look()


def _unfinished(live: set[str]) -> set[str]:
    return live | {"costs"} if services().costs.are_awaited else live
