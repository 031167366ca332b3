"""The field below the panes, which adds a message to every thread. components/follow-up.js is its other half."""

from functools import partial

import streamlit as st

from playground.model.conversation import new_key
from playground.model.errors import InputError
from playground.ui import components, tab
from playground.ui.widgets import actions
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace) -> None:
    name = _name(workspace)
    data = {"id": name, "placeholder": "Follow up in every pane", "refused": st.session_state.pop(name, None)}
    components.mount("follow-up", workspace.opened_id, data, on_event=partial(actions.enqueue, _send, workspace))


def _name(workspace: OpenWorkspace) -> str:
    return f"follow-up {workspace.opened_id}"


def _send(workspace: OpenWorkspace, text: str | None) -> None:
    if not text or text.isspace():
        return
    try:
        tab.require_seen(workspace)
    except InputError:
        st.session_state[_name(workspace)] = {"key": new_key(), "text": text}  # back into the field, to be sent again
        raise
    workspace.pane_runner.follow_up(text)
