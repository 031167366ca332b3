"""Widgets bound to a value that all tabs share, and that may change under them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from playground.model.conversation import new_key
from playground.model.errors import PlaygroundError
from playground.render.html import printable
from playground.ui import tab
from playground.ui.widgets import actions, markup


@dataclass
class _Binding:
    """What one widget shows in this tab."""

    value: Any
    suffix: str = field(default_factory=new_key)
    """Ends the widget's key. It is random, so that no text from before a restart or a switch lands in the widget."""
    refusal: str | None = None
    refused: Any = None


def bound(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    write: Callable[[Any], object],
    *,
    initial: Callable[[Any], dict[str, Any]] = lambda value: {"value": value},
    keeps_refused: bool = False,
    scrub: Callable[[Any], Any] = lambda typed: typed,
    **options: Any,
) -> None:
    """Draw a widget that shows `value` and calls `write` when the user changes it.

    A keyed widget ignores a new value, so it gets a new key when the value changes elsewhere: by undo, or in a
    second tab. While the user types, the key stays, and with it the focus. With `keeps_refused`, text that `write`
    refuses stays in the field, above the reason.

    `scrub` gives what is kept of a text that holds a secret. A field that stays shows that only when it is next made.
    """
    value = printable(value) if isinstance(value, str) else value
    binding: _Binding = tab.state().setdefault(f"bound {name}", _Binding(value))
    if binding.value != value:
        binding = _Binding(value)
        tab.state()[f"bound {name}"] = binding
    key = f"{name}-{binding.suffix}"

    def changed() -> None:
        typed = st.session_state[key]
        try:
            with tab.acting():
                write(typed)
        except PlaygroundError as error:
            if keeps_refused:
                binding.refusal = str(error)
                binding.refused = scrub(typed)
                if binding.refused != typed:
                    binding.suffix = new_key()
                return
            actions.complain(str(error))
        binding.value = scrub(typed)
        binding.refusal = None

    shown = binding.refused if binding.refusal else value
    widget(label, key=key, on_change=changed, **initial(shown), **options)
    if binding.refusal:
        markup.callout("error", f"{binding.refusal} This text is not in use.")


def seen(name: str) -> Any:
    """Return what a bound widget shows in this tab."""
    binding: _Binding = tab.state()[f"bound {name}"]
    return binding.refused if binding.refusal else binding.value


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
    """Draw a bound choice. A value from elsewhere that is not among the choices joins them."""
    choices = choices if value in choices else [*choices, value]
    if describe := options.get("format_func"):
        # The browser knows a choice by its title. So titles must differ, and new ones need a new widget.
        titles = dict(zip(choices, _numbered([describe(choice) for choice in choices]), strict=True))
        options["format_func"] = titles.get
        name += f"-{hash(tuple(titles.values())):x}"
    bound(
        widget, label, name, value, write, initial=lambda _: {"index": choices.index(value)}, options=choices, **options
    )


def _numbered(titles: list[str]) -> list[str]:
    """Add a number to each repeat of a title."""
    uses: Counter[str] = Counter()
    numbered = []
    for title in titles:
        uses[title] += 1
        numbered.append(title if uses[title] == 1 else f"{title} ({uses[title]})")
    return numbered
