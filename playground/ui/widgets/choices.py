"""Widgets that choose what a page shows. Only what is chosen is built, which keeps a rerun short."""

from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

from playground.ui.widgets import markup


def tabs(name: str, choices: list[str], describe: Callable[[str], str] = str) -> str:
    return _one_of(
        st.segmented_control, name, choices, key=f"tabs-{name}", format_func=describe, wrap=False, width="stretch"
    )


def pills(name: str, choices: list[str]) -> str:
    return _one_of(st.pills, name, choices, key=f"options-{name}")


def _one_of(widget: Callable[..., Any], name: str, choices: list[str], **options: Any) -> str:
    chosen: str = widget(
        name,
        choices,
        default=choices[0],
        required=True,
        label_visibility="collapsed",
        size="small",
        persist_state="session",
        **options,
    )
    return chosen if chosen in choices else choices[0]


def menu_list(titles: dict[str, str], chosen: str | None, choose: Callable[[str], None]) -> None:
    """Draw a sidebar list in which one entry is open."""
    with st.container(key="list", gap="xxsmall"):
        for key, title in titles.items():
            kind: Literal["secondary", "tertiary"] = "secondary" if key == chosen else "tertiary"
            st.button(markup.label(title), f"list-{key}", on_click=choose, args=(key,), type=kind, width="stretch")
