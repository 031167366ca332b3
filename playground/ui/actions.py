"""How widgets change the workspace, which all tabs share and which outlives them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from playground.model.errors import PlaygroundError
from playground.server.services import services
from playground.ui import markup


def complain(message: str) -> None:
    st.toast(markup.label(message), icon=":material/error:", duration="long")


def attempt(action: Callable[[], object]) -> None:
    try:
        action()
    except PlaygroundError as error:
        complain(str(error))


def queued(action: Callable[..., object], *args: Any, **fields: Any) -> Callable[[], None]:
    """A button's callback. It waits until every field has reported, so a click just after typing sees the text."""
    return lambda: st.session_state.setdefault("queued", []).append(partial(action, *args, **fields))


def run_queued() -> None:
    waiting = st.session_state.get("queued", [])
    while waiting:
        attempt(waiting.pop(0))


def edit(change: Callable[..., Any], *args: Any, **fields: Any) -> None:
    services().workspace.edit(change, *args, **fields)


def bound(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    write: Callable[[Any], object],
    *,
    initial: Callable[[Any], dict[str, Any]] = lambda value: {"value": value},
    **options: Any,
) -> None:
    """Draw a widget that shows `value` and calls `write` when the user changes it.

    A keyed widget ignores a new value, so it gets a new key when the value changes elsewhere: by undo, or in a
    second tab. While the user types, the key stays, and with it the focus.
    """
    value = markup.printable(value) if isinstance(value, str) else value
    generation, shown = st.session_state.get(f"bound {name}", (0, value))
    generation += shown != value
    st.session_state[f"bound {name}"] = generation, value
    key = f"{name}-{generation}"

    def changed() -> None:
        typed = st.session_state[key]
        st.session_state[f"bound {name}"] = generation, typed
        attempt(partial(write, typed))

    widget(label, key=key, on_change=changed, **initial(value), **options)


def select(
    label: str,
    name: str,
    choices: list[Any],
    value: Any,
    write: Callable[[Any], object],
    *,
    widget: Callable[..., Any] = st.selectbox,
    **options: Any,
) -> None:
    """A bound choice. A value from elsewhere that is not among the choices joins them."""
    choices = choices if value in choices else [*choices, value]
    bound(
        widget, label, name, value, write, initial=lambda _: {"index": choices.index(value)}, options=choices, **options
    )


def menu(label: str, key: str, entries: Mapping[str, Callable[[], object]], **options: Any) -> None:
    def chosen() -> None:
        queued(entries[st.session_state[key]])()

    options = {"type": "tertiary", "size": "small"} | options
    st.menu_button(label, list(entries), key=key, on_click=chosen, **options)


def icon_button(name: str, icon: str, key: str, action: Callable[[], None], **options: Any) -> None:
    """The name is for screen readers and the tooltip: the style sheet hides it."""
    options = {"help": name, "type": "tertiary", "size": "small"} | options
    st.button(name, key=f"icon-{key}", icon=f":material/{icon}:", on_click=action, **options)
