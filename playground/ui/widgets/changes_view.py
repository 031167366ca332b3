"""The changes that writing a dialect made. Choosing one shows its place on both sides."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from playground.model.changes import Change
from playground.render.changes import change_places, change_row, losses_first
from playground.ui.widgets import markup, rows


def show(
    changes: list[Change], name: str, target: Any, source: Any = None, remedy: Callable[[Change], None] = lambda _: None
) -> None:
    """Draw the changes. `source` is the body that was read, if there was one. `remedy` draws below the open change."""
    if not changes:
        markup.empty("Nothing was dropped, changed or added.")
    for group in rows.choosable(f"changes-{name}", losses_first(changes), change_row):
        number = 1
        if len(group) > 1:
            number = st.pagination(len(group), key=f"repeat-{name}-{len(group)}", max_visible_pages=5)
        change = group[number - 1]
        markup.show(change_places(change, source, target))
        remedy(change)
