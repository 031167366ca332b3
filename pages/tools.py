"""The Tools page."""

import streamlit as st

from playground.ui import tab, tools

workspace = tab.workspace()

with st.sidebar:
    tool = tools.pick(workspace)
    tools.choice(workspace)

tools.edit(workspace, tool)
