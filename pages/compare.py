"""The Playground page: the conversation on the left, and the panes that answer it."""

import streamlit as st

from playground.ui import tab
from playground.ui.compare import editor, importing, pane_grid, settings
from playground.ui.widgets import actions, choices, workspace_menu

workspace = tab.workspace()

with pane_grid.drawn_first(workspace), st.sidebar:
    workspace_menu.draw(workspace)
    with st.container(key="sidebar-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        section = choices.tabs("sidebar", ["Conversation", "Settings"])
        importing.button(workspace)
        actions.workspace_undo_buttons(workspace)
    if section == "Settings":
        settings.draw(workspace)
    else:
        editor.draw(workspace)
