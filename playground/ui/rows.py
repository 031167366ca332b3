"""Long lists: a page of them at a time, and rows of which one can be opened."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import streamlit as st

from playground.ui import markup

T = TypeVar("T")

_ROWS = 20


def page(name: str, length: int, size: int) -> range:
    pages = math.ceil(length / size)
    number = st.pagination(pages, key=f"page-{name}-{pages}", max_visible_pages=5) if pages > 1 else 1
    return range((number - 1) * size, min(number * size, length))


def choosable(name: str, items: Sequence[T], describe: Callable[[T], str], *, first_open: bool = False) -> Iterator[T]:
    """Draws the rows, and yields the open one at the point where its details belong."""
    state = f"open row {name}"
    chosen = st.session_state.get(state, 0 if first_open else None)

    def choose(index: int) -> None:
        st.session_state[state] = None if index == chosen else index

    for index in page(name, len(items), _ROWS):
        # The style sheet spreads the button over its row.
        with st.container(key=f"row-{'open' if index == chosen else 'shut'}-{name}-{index}", gap=None):
            markup.show(describe(items[index]))
            st.button(
                "Hide details" if index == chosen else "Show details",
                f"open-{name}-{index}",
                on_click=choose,
                args=(index,),
            )
        if index == chosen:
            yield items[index]
