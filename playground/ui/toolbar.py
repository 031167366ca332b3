"""The controls above the conversation and above the panes."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import streamlit as st

from playground.dialects.registry import WIRES
from playground.model.workspace import MOST_PANES, Pane
from playground.server.services import services
from playground.ui import actions, importing, markup

VIEWS = ("Split", "Request", "Response", "Converted")


def tabs(name: str, choices: list[str], describe: Callable[[str], str] = str) -> str:
    """Only the chosen tab's content is built, which keeps a rerun short."""
    chosen = st.segmented_control(
        name,
        choices,
        default=choices[0],
        required=True,
        format_func=describe,
        key=f"tabs-{name}",
        label_visibility="collapsed",
        size="small",
        wrap=False,
        width="stretch",
        persist_state="session",
    )
    return chosen if chosen in choices else choices[0]


def undo_buttons() -> None:
    workspace = services().workspace
    actions.icon_button("Undo", "undo", "undo", actions.queued(workspace.undo), disabled=not workspace.can_undo)
    actions.icon_button("Redo", "redo", "redo", actions.queued(workspace.redo), disabled=not workspace.can_redo)


def sidebar_section() -> str:
    with st.container(key="sidebar-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        section = tabs("sidebar", ["Conversation", "Settings"])
        if st.button(
            "Import a request body",
            "icon-import",
            "Import a request body",
            icon=":material/upload_file:",
            type="tertiary",
            size="small",
        ):
            importing.dialog()
        undo_buttons()
    return section


def draw(*, is_live: bool) -> str:
    """Returns the view that all panes show."""
    app = services()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = st.segmented_control(
            "View", VIEWS, default=VIEWS[0], required=True, key="view", label_visibility="collapsed",
            persist_state="session",
        )  # fmt: skip
        additions = {
            wire.title: partial(app.workspace.add_pane, Pane(wire.dialect, wire.default_model))
            for wire in WIRES.values()
        }
        is_full = len(app.workspace.value.panes) >= MOST_PANES
        actions.menu("Add pane", "add-pane", additions, icon=":material/add:", size=None, disabled=is_full)
        if len(app.workspace_names) > 1:
            _workspace_picker()
        st.space("stretch")
        st.button("Stop", icon=":material/stop:", disabled=not is_live, on_click=app.threads.stop)
        st.button("Run", "run", type="primary", icon=":material/play_arrow:", shortcut="Ctrl+Enter", on_click=_run)
    return view or VIEWS[0]


def _run() -> None:
    actions.queued(services().threads.run)()
    if st.session_state.get("view") == "Request":
        st.session_state["view"] = "Split"


def _workspace_picker() -> None:
    app = services()
    names = app.workspace_names
    options: dict[str, Any] = {"format_func": names.get, "label_visibility": "collapsed", "width": 220}
    actions.select("Workspace", "workspace", list(names), app.file.id, app.open, **options)


def menu_list(titles: dict[str, str], chosen: str | None, choose: Callable[[str], None]) -> None:
    """A sidebar list in which one entry is open."""
    with st.container(key="list", gap="xxsmall"):
        for key, title in titles.items():
            kind: Literal["secondary", "tertiary"] = "secondary" if key == chosen else "tertiary"
            st.button(markup.label(title), f"list-{key}", on_click=choose, args=(key,), type=kind, width="stretch")
