"""The Debug page."""

import streamlit as st

from playground.ui import debug, debug_sources

with st.sidebar:
    debug_sources.draw()

debug.draw()
