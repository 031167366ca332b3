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
    """Returns the view that all panes show."""
    if wanted := st.session_state.pop("next view", None):
        st.session_state["view"], st.session_state[STEP] = wanted, None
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
        st.button("Replay", help=hint, type="tertiary", on_click=_start, args=(workspace, workspace.threads.replay))
        st.button("Stop", disabled=not is_live, on_click=workspace.threads.stop)
        st.button(
            "Step", help="One exchange in every pane", on_click=_start, args=(workspace, workspace.loop.step, "Flow")
        )
        hint = f"Answer calls from their mocks, for up to {workspace.value.max_rounds} rounds"
        st.button("Run to the end", help=hint, on_click=_start, args=(workspace, workspace.loop.run_to_the_end, "Flow"))
        st.button(
            "Run",
            "run",
            type="primary",
            icon=":material/play_arrow:",
            shortcut="Ctrl+Enter",
            on_click=_start,
            args=(workspace, workspace.threads.run),
        )
    return view or VIEWS[0]


def _start(workspace: OpenWorkspace, action: Callable[[], None], view: str | None = None) -> None:
    """A view that would not show what happens gives way to one that does."""
    actions.if_unchanged(workspace, action)()
    st.session_state.pop(STEP, None)
    if st.session_state.get("view") in (("Request", "Split", None) if view else ("Request",)):
        st.session_state["view"] = view or "Split"
