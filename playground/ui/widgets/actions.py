"""Buttons and menus, and the actions that they queue."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from playground.model.errors import PlaygroundError
from playground.model.undo import UndoStack
from playground.ui import tab
from playground.ui.widgets import markup
from playground.workspaces.open_workspace import OpenWorkspace


def complain(message: str) -> None:
    st.toast(markup.label(message), icon=":material/error:", duration="long")


def enqueue(action: Callable[..., object], *args: Any, **fields: Any) -> None:
    """Have an action run just before the page is next drawn."""
    st.session_state.setdefault("queued", []).append(partial(action, *args, **fields))


def queued(action: Callable[..., object], *args: Any, **fields: Any) -> Callable[[], None]:
    """Return a button's callback. The action waits until every field has reported, so it sees what was just typed."""
    return partial(enqueue, action, *args, **fields)


def if_unchanged(workspace: OpenWorkspace, action: Callable[..., object], *args: Any) -> Callable[[], None]:
    """Return the callback of a button that acts on the workspace as a whole, such as Run or Undo.

    The action is refused if another tab has changed the workspace since this one showed it.
    """

    def act() -> None:
        tab.require_seen(workspace)
        action(*args)

    return queued(act)


def run_queued() -> None:
    """Run the queued actions in order. One that is refused shows its reason."""
    waiting = st.session_state.get("queued", [])
    while waiting:
        action = waiting.pop(0)
        try:
            with tab.acting():
                action()
        except PlaygroundError as error:
            complain(str(error))


def menu(label: str, key: str, entries: Mapping[str, Callable[[], object]], **options: Any) -> None:
    """Draw a menu whose entries queue their actions."""

    def chosen() -> None:
        enqueue(entries[st.session_state[key]])

    options = {"type": "tertiary", "size": "small"} | options
    st.menu_button(label, list(entries), key=key, on_click=chosen, **options)


def icon_button(name: str, icon: str, key: str, action: Callable[[], None], **options: Any) -> None:
    """Draw a button that shows only an icon. The script makes its name a title, since tooltips are slow to draw."""
    options = {"type": "tertiary", "size": "small"} | options
    st.button(name, key=f"icon-{key}", icon=f":material/{icon}:", on_click=action, **options)


def undo_buttons(steps: UndoStack[Any], callback: Callable[..., Callable[[], None]] = queued) -> None:
    icon_button("Undo", "undo", "undo", callback(steps.undo), disabled=not steps.can_undo)
    icon_button("Redo", "redo", "redo", callback(steps.redo), disabled=not steps.can_redo)


def workspace_undo_buttons(workspace: OpenWorkspace) -> None:
    undo_buttons(workspace.steps, partial(if_unchanged, workspace))
