"""The controls above the panes."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.model.workspace import MAX_PANES, Pane
from playground.ui.compare.flow_step_view import STEP
from playground.ui.widgets import actions
from playground.workspaces.open_workspace import OpenWorkspace

VIEWS = ("Split", "Request", "Response", "Converted", "Flow", "Summary")


def draw(workspace: OpenWorkspace, *, is_live: bool) -> str:
    """Draw the toolbar, and return the view that all panes show."""
    if wanted := st.session_state.pop("next view", None):
        st.session_state["view"] = wanted
        st.session_state[STEP] = None
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        view = st.segmented_control(
            "View",
            VIEWS,
            required=True,
            key="view",
            label_visibility="collapsed",
            persist_state="session",
            bind="query-params",
            default=VIEWS[0],
        )
        additions = {
            dialect.title: partial(workspace.add_pane, Pane(dialect.name, dialect.default_model))
            for dialect in DIALECTS.values()
        }
        is_full = len(workspace.value.panes) >= MAX_PANES
        actions.menu("Add pane", "add-pane", additions, type="secondary", size=None, disabled=is_full)
        st.space("stretch")
        _run_buttons(workspace, is_live=is_live)
    return view or VIEWS[0]


def _run_buttons(workspace: OpenWorkspace, *, is_live: bool) -> None:
    """Draw the buttons that make sense now. Run and the step keep their places, at the end."""
    loops = workspace.tool_loops

    def starting(action: Callable[[], None]) -> Callable[[], None]:
        return partial(_start, workspace, action)

    if is_live:
        st.button("Stop all", "stop-all", on_click=workspace.pane_runner.stop)
    else:
        hint = "Play the recorded replies at their own pace, with no network"
        st.button("Replay", "replay", help=hint, on_click=starting(workspace.pane_runner.replay))
    if loops.is_paused():
        hint = "Go on from here, and answer each call from its mock"
        st.button("Run to the end", "run-to-the-end", help=hint, on_click=starting(loops.run_to_the_end))
    if loops.has_next_step():
        hint = "Send the next request in each pane, and pause"
        st.button("Next step", "step-next", help=hint, on_click=starting(loops.next_step))
    else:
        hint = "Start afresh with one request in each pane, and pause before a tool's result is sent"
        st.button("First step", "step-first", help=hint, on_click=starting(loops.first_step))
    run = starting(loops.run)
    st.button("Run", "run", type="primary", icon=":material/play_arrow:", shortcut="Ctrl+Enter", on_click=run)


def _start(workspace: OpenWorkspace, action: Callable[[], None]) -> None:
    """Queue an action that starts runs. A view that would not show what happens gives way to one that does."""
    queue_action = actions.if_unchanged(workspace, action)
    queue_action()
    st.session_state.pop(STEP, None)
    if st.session_state.get("view") == "Request":
        st.session_state["view"] = "Split"
