"""What this tab's Debug page shows. All tabs share one body, so an action on it must find it unchanged."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.debug.state import View
from playground.server.services import services

_VIEW = "debug view"
_GENERATION = "debug generation"


def take_view() -> View:
    """The view to draw. It is remembered as the one that this tab shows."""
    view = services().debug.view
    if st.session_state.get(_VIEW) != view:
        st.session_state[_GENERATION] = st.session_state.get(_GENERATION, 0) + 1
    st.session_state[_VIEW] = view
    return view


def button_key(name: str) -> str:
    """A key that changes when the view is replaced, so a late click on the old button cannot reach the new view."""
    return f"{name}-{st.session_state[_GENERATION]}"


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """The action, refused if another tab has changed the view. This tab's own changes count as shown."""

    def run(*args: Any, **fields: Any) -> None:
        shown = st.session_state.get(_VIEW)
        st.session_state[_VIEW] = services().debug.act_on(shown, partial(action, *args, **fields))

    return run
