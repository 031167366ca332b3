"""Widgets that choose what a page shows. Only what is chosen is built, which keeps a rerun short."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from playground.ui import markup


def tabs(name: str, choices: list[str], describe: Callable[[str], str] = str) -> str:
    chosen = st.segmented_control(
        name,
        choices,
        default=choices[0],
        required=True,
        format_func=describe,
        key=f"tabs-{name}",
        label_visibility="collapsed",
        size="small",
        wrap=False,
        width="stretch",
        persist_state="session",
    )
    return chosen if chosen in choices else choices[0]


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
    """A sidebar list in which one entry is open."""
    with st.container(key="list", gap="xxsmall"):
        for key, title in titles.items():
            kind: Literal["secondary", "tertiary"] = "secondary" if key == chosen else "tertiary"
            st.button(markup.label(title), f"list-{key}", on_click=choose, args=(key,), type=kind, width="stretch")
