"""The Tools page."""

import streamlit as st

from playground.ui import tab
from playground.ui.tools import tool_editor

workspace = tab.workspace()

with st.sidebar:
    tool = tool_editor.pick(workspace)
    tool_editor.choice(workspace)

tool_editor.edit(workspace, tool)
