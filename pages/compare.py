"""The Playground page: the conversation on the left, and the panes that answer it."""

import streamlit as st

from playground.server.services import services
from playground.ui import actions, choices, editor, importing, settings, stage, workspaces

with stage.drawn_first(), st.sidebar:
    workspaces.draw()
    with st.container(key="sidebar-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        section = choices.tabs("sidebar", ["Conversation", "Settings"])
        importing.button()
        actions.undo_buttons(services().workspace.steps)
    if section == "Settings":
        settings.draw()
    else:
        editor.draw()
