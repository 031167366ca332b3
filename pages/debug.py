"""The Debug page."""

import streamlit as st

from playground.ui.debug import body_view, sources

with st.sidebar:
    sources.draw()

body_view.draw()
