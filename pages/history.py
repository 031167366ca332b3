"""The History page."""

import streamlit as st

from playground.ui import history

with st.sidebar:
    key = history.pick()

history.show(key)
