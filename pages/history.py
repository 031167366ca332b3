"""The History page."""

import streamlit as st

from playground.ui.history import run_browser

with st.sidebar:
    key = run_browser.pick()

run_browser.show(key)
