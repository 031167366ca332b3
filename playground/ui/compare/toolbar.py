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
        actions.menu(
            "Add pane",
            "icon-add-pane",
            additions,
            icon=":material/add:",
            size=None,
            disabled=is_full,
        )
        st.space("stretch")
        hint = "Play the recorded replies at their own pace, with no network"
        st.button("Replay", help=hint, type="tertiary", on_click=_start, args=(workspace, workspace.pane_runner.replay))
        st.button("Stop", disabled=not is_live, on_click=workspace.pane_runner.stop)
        st.button(
            "Step",
            help="One exchange in every pane",
            on_click=_start,
            args=(workspace, workspace.tool_loops.step, "Flow"),
        )
        hint = f"Answer calls from their mocks, for up to {workspace.value.max_rounds} rounds"
        st.button(
            "Run to the end", help=hint, on_click=_start, args=(workspace, workspace.tool_loops.run_to_the_end, "Flow")
        )
        st.button(
            "Run",
            "run",
            type="primary",
            icon=":material/play_arrow:",
            shortcut="Ctrl+Enter",
            on_click=_start,
            args=(workspace, workspace.pane_runner.run),
        )
    return view or VIEWS[0]


def _start(workspace: OpenWorkspace, action: Callable[[], None], view: str | None = None) -> None:
    """Queue an action that starts runs. A view that would not show what happens gives way to one that does."""
    queue_action = actions.if_unchanged(workspace, action)
    queue_action()
    st.session_state.pop(STEP, None)
    current = st.session_state.get("view")
    if view and current in ("Request", "Split", None):
        st.session_state["view"] = view
    elif current == "Request":
        st.session_state["view"] = "Split"
