"""Dialogs that stay open through a rerun, until they are finished or dismissed."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from playground.model.errors import PlaygroundError
from playground.ui.widgets import markup


def opener(title: str) -> Callable[[], None]:
    """Return a callback that opens the dialog with this title."""
    return partial(st.session_state.__setitem__, "dialog", title)


def _close() -> None:
    st.session_state.pop("dialog", None)


def draw(title: str, content: Callable[[], None], width: Literal["small", "medium"] = "small") -> None:
    """Draw a dialog, if it is the open one."""
    if st.session_state.get("dialog") == title:
        st.dialog(title, width=width, on_dismiss=_close)(content)()


def finish(action: Callable[[], object], *, stays_open: bool = False) -> None:
    """Run a dialog's action and close it. An action that is refused leaves the dialog open, with the reason."""
    try:
        action()
    except PlaygroundError as error:
        markup.callout("error", str(error))
    else:
        if not stays_open:
            _close()
        st.rerun()
