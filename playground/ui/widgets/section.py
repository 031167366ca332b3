"""Half of a pane: a bar of tabs above a box that scrolls."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.render import controls
from playground.ui.widgets import html_view


@dataclass
class Bar:
    """A bar's open tab, and the tools at its end."""

    tab: str
    tools: list[str] = field(default_factory=list)
    actions: dict[str, Callable[[], object]] = field(default_factory=dict)

    def add_button(self, label: str, action: Callable[[], object], symbol: str = "", name: str = "") -> None:
        """Add a button, which shows only its icon if it has one. A click counts only while its `name` is drawn."""
        name = name or label
        self.actions[name] = action
        self.tools.append(controls.icon_button(label, name, symbol) if symbol else controls.button(label, name))

    def add_downloads(self, data: bytes | Callable[[], bytes], name: str, file_name: str) -> None:
        self.tools.append(html_view.download_buttons(data, name, file_name))


def open_tab(name: str, tab: str) -> None:
    st.session_state[f"tabs-{name}"] = tab


@contextmanager
def tabbed(name: str, tabs: list[str], counts: Mapping[str, int] | None = None) -> Iterator[Bar]:
    """Draw a bar of tabs above what is drawn inside, which may add tools to it."""
    bar = _bar(name, tabs)
    place = st.container(gap=None)
    yield bar
    with place:
        _draw(name, tabs, bar, counts or {})


def tabs(name: str, titles: list[str], counts: Mapping[str, int] | None = None, *, is_ruled: bool = True) -> str:
    """Draw tabs, and return the open one."""
    bar = _bar(name, titles)
    _draw(name, titles, bar, counts or {}, "" if is_ruled else "unruled")
    return bar.tab


def box(name: str, *, follow: bool = False) -> DeltaGenerator:
    """Return a box that scrolls, and that the style sheet stretches. With `follow`, its end is kept in view."""
    key = f"box-{name}-follows" if follow else f"box-{name}"
    return st.container(key=key, height=240, border=False, gap="xsmall", autoscroll=False)


def _bar(name: str, titles: list[str]) -> Bar:
    chosen = st.session_state.get(f"tabs-{name}")
    return Bar(chosen if chosen in titles else titles[0], actions={tab: partial(open_tab, name, tab) for tab in titles})


def _draw(name: str, titles: list[str], bar: Bar, counts: Mapping[str, int], classes: str = "") -> None:
    html = controls.tab_bar(titles, bar.tab, counts, *bar.tools)
    html_view.draw(f"bar-{name}", html, actions=bar.actions, classes=classes)
