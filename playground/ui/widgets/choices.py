"""Widgets that choose what a page shows. Only what is chosen is built, which keeps a rerun short."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from playground.render.controls import row
from playground.ui.widgets import html_view


def pills(name: str, choices: list[str]) -> str:
    chosen = st.pills(
        name,
        choices,
        default=choices[0],
        required=True,
        key=f"options-{name}",
        label_visibility="collapsed",
        size="small",
        persist_state="session",
    )
    return chosen if chosen in choices else choices[0]


def menu_list(titles: dict[str, str], chosen: str | None, choose: Callable[[str], None]) -> None:
    """Draw a sidebar list in which one entry is open."""
    entries = [row(key, title, is_open=key == chosen) for key, title in titles.items()]
    html_view.draw("list", *entries, actions={key: partial(choose, key) for key in titles}, classes="menu")
