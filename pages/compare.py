"""The Playground page: the conversation on the left, and the panes that answer it."""

import streamlit as st

from playground.ui import editor, settings, stage, toolbar, workspaces

with stage.drawn_first(), st.sidebar:
    workspaces.draw()
    if toolbar.sidebar_section() == "Settings":
        settings.draw()
    else:
        editor.draw()
