"""Long lists: a page of them at a time, and rows of which one can be opened."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import streamlit as st

from playground.ui.widgets import markup

T = TypeVar("T")

_ROWS = 20


def page(name: str, length: int, size: int) -> range:
    pages = math.ceil(length / size)
    number = st.pagination(pages, key=f"page-{name}-{pages}", max_visible_pages=5) if pages > 1 else 1
    return range((number - 1) * size, min(number * size, length))


@contextmanager
def row(key: str, is_open: bool, choose: Callable[[], None], label: str = "Show details") -> Iterator[None]:
    """The style sheet spreads its button over it."""
    with st.container(key=f"row-{'open' if is_open else 'shut'}-{key}", gap=None):
        yield
        st.button("Hide details" if is_open else label, f"open-{key}", on_click=choose)


def choosable(name: str, items: Sequence[T], describe: Callable[[T], str], *, first_open: bool = False) -> Iterator[T]:
    """Draws the rows, and yields the open one at the point where its details belong."""
    state = f"open row {name}"
    chosen = st.session_state.get(state, 0 if first_open else None)
    for index in page(name, len(items), _ROWS):
        with row(
            f"{name}-{index}",
            index == chosen,
            partial(st.session_state.__setitem__, state, None if index == chosen else index),
        ):
            markup.show(describe(items[index]))
        if index == chosen:
            yield items[index]
