"""Rendered HTML whose buttons act, and whose pieces can follow a stream. components/view.js is its other half."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st
from markupsafe import Markup

from playground.model.jsontext import Json
from playground.render.controls import copy_and_download
from playground.render.html import join, printable
from playground.server.resources import Download
from playground.ui import components
from playground.ui.widgets import live_updates

Actions = Mapping[str, Callable[[], object]]
"""What a click does, by the `action` of the button, tab or row."""


def draw(
    name: str,
    *pieces: str,
    actions: Actions | None = None,
    classes: str = "",
    revealed: str = "",
    width: components.Width = "stretch",
) -> None:
    """Draw HTML. A plain string is escaped. The first element that the selector `revealed` finds is scrolled to."""
    data = {"pieces": _as_html(pieces), "classes": classes, "revealed": revealed}
    _mount(name, data, actions or {}, width)


def draw_live(name: str, render: live_updates.Renderer, classes: str = "") -> None:
    """Draw HTML that is kept up to date between reruns. A later `draw` of the same name keeps its DOM."""
    slot = live_updates.add_slot(render)
    _mount(name, {"pieces": _as_html(slot.pieces), "classes": classes, "slot": slot.id}, {}, "stretch")


def download_url(name: str, data: bytes | Callable[[], bytes]) -> str:
    """Serve bytes for as long as this tab is open, in place of any earlier ones of that name."""
    state_key = f"download {name}"
    if state_key not in st.session_state:
        st.session_state[state_key] = Download()
    download: Download = st.session_state[state_key]
    download.data = data
    return download.url


def download_buttons(data: bytes | Callable[[], bytes], name: str, file_name: str) -> Markup:
    """Return copy and download buttons for the exact bytes, whatever the display has folded."""
    return copy_and_download(download_url(name, data), file_name)


def _as_html(pieces: Iterable[str]) -> list[str]:
    return [printable(join(piece)) for piece in pieces]


def _mount(name: str, data: Json, actions: Actions, width: components.Width) -> None:
    def act(action: str | None) -> None:
        if action and action in actions:  # or else its button has gone since the click
            actions[action]()

    components.mount("view", name, data, on_event=act if actions else None, width=width)
