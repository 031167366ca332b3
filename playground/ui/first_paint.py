"""A head start for the scripts of Streamlit's widgets. It imports nothing of ours, which may still be loading."""

import time

import streamlit as st

_HEAD_START_SECONDS = 0.17


def prepare() -> None:
    """React holds a widget back for 300 ms if its script is not there yet, however soon that comes."""
    slot = st.empty()
    if "has painted" in st.session_state:
        return
    st.session_state["has painted"] = True
    with slot.container(height=1, border=False):
        st.html("<p></p>")
        for choice in (st.selectbox, st.menu_button, st.pills):
            choice("Loading", ["…"])
        for widget in (st.text_area, st.button, st.chat_input):
            widget("Loading")
    time.sleep(_HEAD_START_SECONDS)
    slot.empty()
