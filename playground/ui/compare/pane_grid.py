"""The panes side by side."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from playground.ui.compare import add_key, follow_up, pane, summary_view, toolbar
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import live_updates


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
    follow_up.draw(workspace)
    yield
    for draw_late in afterwards:
        draw_late()
    add_key.draw(page)
