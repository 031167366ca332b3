"""The Tools page."""

import streamlit as st

from playground.server.services import services
from playground.ui import tab
from playground.ui.tools import tool_editor

app = services()
workspace = tab.workspace()

with st.sidebar:
    tool = tool_editor.pick(workspace, app.vault)
    tool_editor.choice(workspace, app.preparer)

tool_editor.edit(workspace, tool)
