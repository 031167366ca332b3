"""Half of a pane: a bar of tabs above a box that scrolls."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.ui.widgets import choices, markup


def bar(name: str, tabs: list[str], counts: dict[str, int] | None = None) -> tuple[str, DeltaGenerator]:
    """Draw tabs. Return the chosen one, and the bar itself for buttons at its end."""

    def describe(tab: str) -> str:
        number = (counts or {}).get(tab)
        return markup.label(tab) + (f" :orange-badge[{number:,}]" if number else "")

    row = st.container(key=f"bar-{name}", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False)
    with row:
        return choices.tabs(name, tabs, describe), row


def box(name: str, *, follow: bool = False) -> DeltaGenerator:
    """Return a box that scrolls, and that the style sheet stretches. With `follow`, its end is kept in view."""
    key = f"box-{name}-follows" if follow else f"box-{name}"
    return st.container(key=key, height=240, border=False, gap="xsmall", autoscroll=False)
