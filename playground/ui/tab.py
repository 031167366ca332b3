"""What belongs to one browser tab: the workspace that it shows, and how much of that it has seen."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from playground.model.errors import InputError, StorageError
from playground.ui.widgets import markup
from playground.workspaces.manager import WorkspaceManager
from playground.workspaces.open_workspace import OpenWorkspace

_URL_PARAMETER = "workspace"


@dataclass
class _Tab:
    """A tab's workspace, and what is forgotten when it switches to another."""

    workspace: OpenWorkspace
    seen_revision: int
    state: dict[str, Any] = field(default_factory=dict)


def _tab() -> _Tab:
    tab: _Tab = st.session_state["tab"]
    return tab


def start(manager: WorkspaceManager) -> None:
    """Give a new tab the workspace that its URL names, or else the latest. This comes before all else here."""
    if "tab" not in st.session_state:
        switch(_named_in_url(manager))
        if st.query_params.get(_URL_PARAMETER) != workspace().id:
            st.query_params[_URL_PARAMETER] = workspace().id


def _named_in_url(manager: WorkspaceManager) -> OpenWorkspace:
    workspace_id = st.query_params.get(_URL_PARAMETER)
    try:
        return manager.open(workspace_id) if workspace_id else manager.latest()
    except StorageError as error:
        st.toast(markup.label(f"The workspace in this link cannot be opened. {error}"), duration="long")
        return manager.latest()


def workspace() -> OpenWorkspace:
    return _tab().workspace


def state() -> dict[str, Any]:
    """Return what the pages keep for as long as this tab shows this workspace."""
    return _tab().state


def switch(chosen: OpenWorkspace) -> None:
    st.session_state["tab"] = _Tab(chosen, chosen.revision)


def catch_up(manager: WorkspaceManager) -> None:
    """Note that the page is about to show the workspace as it is now, and put its id into the URL."""
    if not manager.exists(workspace().id):
        st.toast(markup.label(f"`{workspace().name}` was deleted for good in another tab."), duration="long")
        switch(manager.latest())
    _tab().seen_revision = workspace().revision
    # Streamlit keeps a parameter through a change of page only if a widget of the entry script is bound to it.
    st.session_state[_URL_PARAMETER] = workspace().id
    st.text_input("Id in the URL", key=_URL_PARAMETER, bind="query-params")


@contextmanager
def acting() -> Iterator[None]:
    """Surround an action of this tab. What a tab changes itself, it has seen."""
    tab = _tab()
    was_up_to_date = tab.seen_revision == tab.workspace.revision
    try:
        yield
    finally:
        if was_up_to_date:
            tab.seen_revision = tab.workspace.revision


def require_seen(drawn: OpenWorkspace) -> None:
    """Refuse an action if the workspace that it was drawn for is no longer as this tab showed it."""
    tab = _tab()
    if tab.workspace is not drawn or tab.seen_revision != drawn.revision:
        raise InputError("The workspace had changed since this tab showed it, so nothing was done. Check it again.")
