"""Buttons and menus, and the actions that they queue."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from playground.model.errors import PlaygroundError
from playground.runs.undo import UndoStack
from playground.server.services import services
from playground.ui import markup


def complain(message: str) -> None:
    st.toast(markup.label(message), icon=":material/error:", duration="long")


def queued(action: Callable[..., object], *args: Any, **fields: Any) -> Callable[[], None]:
    """A button's callback. It waits until every field has reported, so a click just after typing sees the text."""
    return lambda: st.session_state.setdefault("queued", []).append(partial(action, *args, **fields))


def run_queued() -> None:
    waiting = st.session_state.get("queued", [])
    while waiting:
        with services().threads.changing():
            try:
                waiting.pop(0)()
            except PlaygroundError as error:
                complain(str(error))


def edit(change: Callable[..., Any], *args: Any, **fields: Any) -> None:
    services().workspace.edit(change, *args, **fields)


def menu(label: str, key: str, entries: Mapping[str, Callable[[], object]], **options: Any) -> None:
    def chosen() -> None:
        queued(entries[st.session_state[key]])()

    options = {"type": "tertiary", "size": "small"} | options
    st.menu_button(label, list(entries), key=key, on_click=chosen, **options)


def icon_button(name: str, icon: str, key: str, action: Callable[[], None], **options: Any) -> None:
    """The style sheet hides the name, and the script makes it a title: Streamlit's tooltips are slow to draw."""
    options = {"type": "tertiary", "size": "small"} | options
    st.button(name, key=f"icon-{key}", icon=f":material/{icon}:", on_click=action, **options)


def undo_buttons(steps: UndoStack[Any]) -> None:
    icon_button("Undo", "undo", "undo", queued(steps.undo), disabled=not steps.can_undo)
    icon_button("Redo", "redo", "redo", queued(steps.redo), disabled=not steps.can_redo)
