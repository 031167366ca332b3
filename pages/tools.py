"""The Tools page."""

import streamlit as st

from playground.ui import tools

with st.sidebar:
    tool = tools.pick()
    tools.choice()

tools.edit(tool)
