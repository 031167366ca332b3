"""The Playground page: the conversation on the left, and the panes that answer it."""

import streamlit as st

from playground.ui import actions, choices, editor, importing, settings, stage, tab, workspaces

workspace = tab.workspace()

with stage.drawn_first(workspace), st.sidebar:
    workspaces.draw(workspace)
    with st.container(key="sidebar-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        section = choices.tabs("sidebar", ["Conversation", "Settings"])
        importing.button(workspace)
        actions.workspace_undo_buttons(workspace)
    if section == "Settings":
        settings.draw(workspace)
    else:
        editor.draw(workspace)
