"""Long lists: a page of them at a time, and rows of which one can be opened."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import streamlit as st

from playground.render.controls import row
from playground.ui.widgets import html_view

_ROWS = 20


def page(name: str, length: int, size: int, first_shown: int = 0) -> range:
    """Let the user choose a page of a list, and return the indexes on it. It starts with the page of `first_shown`."""
    pages = math.ceil(length / size)
    number = 1
    if pages > 1:
        default = first_shown // size + 1
        number = st.pagination(pages, default=default, key=f"page-{name}-{pages}", max_visible_pages=5)
    return range((number - 1) * size, min(number * size, length))


def choosable[T](name: str, items: Sequence[T], describe: Callable[[T], str]) -> Iterator[T]:
    """Draw the rows, and yield the open one at the point where its details belong."""
    chosen = st.session_state.get(_state_key(name))
    for index in page(name, len(items), _ROWS):
        is_open = index == chosen
        html = row("toggle", describe(items[index]), is_open=is_open)
        actions = {"toggle": partial(_open, name, None if is_open else index)}
        html_view.draw(f"row-{name}-{index}", html, actions=actions, revealed=".open")
        if is_open:
            yield items[index]


def one_of[T](name: str, items: Sequence[T], describe: Callable[[T], str], classes: str) -> T | None:
    """Draw the rows in one piece, and return the open one, which is the first until the user chooses."""
    chosen = st.session_state.get(_state_key(name), 0)
    indexes = page(name, len(items), _ROWS)
    if not indexes:
        return None
    entries = [row(str(index), describe(items[index]), is_open=index == chosen) for index in indexes]
    actions = {str(index): partial(_open, name, None if index == chosen else index) for index in indexes}
    html_view.draw(f"rows-{name}", *entries, actions=actions, classes=classes)
    return items[chosen] if chosen in indexes else None


def _state_key(name: str) -> str:
    return f"open row {name}"


def _open(name: str, index: int | None) -> None:
    st.session_state[_state_key(name)] = index
