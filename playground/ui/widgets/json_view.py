"""A JSON body on the page, and the buttons that copy and download it."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from playground.render.html import tag
from playground.render.json import body_pieces
from playground.render.shorten import ArrayWindow
from playground.server.downloads import Download
from playground.ui.widgets import markup


def show(value: Any, name: str, focus: Collection[str] = ()) -> None:
    """Draw a body. A long array shows the items that the JSON Pointers in `focus` lead into, or else its last ones."""
    toggle_key = f"whole-{name}"
    window = ArrayWindow(focus, shows_all=st.session_state.get(toggle_key, False))
    with st.container(gap=None):
        for piece in body_pieces(value, window):
            markup.show(piece)
    if window.has_met_long_array:
        st.toggle("Show every item", key=toggle_key)


def download_buttons(data: bytes | Callable[[], bytes], name: str, file_name: str) -> None:
    """Draw copy and download buttons for the exact bytes, whatever the display has folded."""
    state_key = f"download {name}"
    if state_key not in st.session_state:
        st.session_state[state_key] = Download(data)
    download = st.session_state[state_key]
    download.data = data
    copy = tag("button", None, "content_copy", data_copy=download.url, aria_label="Copy", title="Copy the exact bytes")
    save = tag("a", None, "download", href=download.url, download=file_name, aria_label="Download", title="Download")
    markup.show(tag("div", "downloads", copy, save), width="content")
