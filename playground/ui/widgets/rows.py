"""Long lists: a page of them at a time, and rows of which one can be opened."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import streamlit as st

from playground.render.run_rows import run_row
from playground.runs.run_summary import RunSummary
from playground.ui.widgets import markup

T = TypeVar("T")

_ROWS = 20


def page(name: str, length: int, size: int) -> range:
    """Let the user choose a page of a list, and return the indexes on it."""
    pages = math.ceil(length / size)
    number = 1
    if pages > 1:
        number = st.pagination(pages, key=f"page-{name}-{pages}", max_visible_pages=5)
    return range((number - 1) * size, min(number * size, length))


@contextmanager
def row(key: str, is_open: bool, choose: Callable[[], None], label: str = "Show details") -> Iterator[None]:
    """Make a row of what is drawn inside. The style sheet spreads its button over all of it."""
    with st.container(key=f"row-{'open' if is_open else 'shut'}-{key}", gap=None):
        yield
        st.button("Hide details" if is_open else label, f"open-{key}", on_click=choose)


def choosable(name: str, items: Sequence[T], describe: Callable[[T], str], *, first_open: bool = False) -> Iterator[T]:
    """Draw the rows, and yield the open one at the point where its details belong."""
    state_key = f"open row {name}"

    def choose(index: int | None) -> None:
        st.session_state[state_key] = index

    chosen = st.session_state.get(state_key, 0 if first_open else None)
    for index in page(name, len(items), _ROWS):
        is_open = index == chosen
        with row(f"{name}-{index}", is_open, partial(choose, None if is_open else index)):
            markup.show(describe(items[index]))
        if is_open:
            yield items[index]


def runs(summaries: list[RunSummary], chosen: str | None, choose: Callable[[str], None]) -> None:
    """Draw recorded runs as rows. `choose` is given the key of the one that is clicked."""
    for summary in summaries:
        with row(f"run-{summary.key}", summary.key == chosen, partial(choose, summary.key), "Open this run"):
            markup.show(run_row(summary))
