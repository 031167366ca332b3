"""What this tab's Debug page shows. All tabs share one body, so an action on it must find it unchanged."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.debug.state import DebugState, View

_VIEW = "debug view"
_GENERATION = "debug generation"


def take_view(debug: DebugState) -> View:
    """Return the view to draw, and remember it as the one that this tab shows."""
    view = debug.view
    if st.session_state.get(_VIEW) != view:
        st.session_state[_GENERATION] = st.session_state.get(_GENERATION, 0) + 1
    st.session_state[_VIEW] = view
    return view


def button_key(name: str) -> str:
    """Return a key that changes with the view, so that a late click on the old button cannot reach the new view."""
    return f"{name}-{st.session_state[_GENERATION]}"


def guarded(debug: DebugState, action: Callable[..., object]) -> Callable[..., None]:
    """Wrap an action, so that it is refused if another tab has changed the view. This tab's changes count as shown."""

    def run(*args: Any, **fields: Any) -> None:
        shown = st.session_state.get(_VIEW)
        st.session_state[_VIEW] = debug.act_on(shown, partial(action, *args, **fields))

    return run
