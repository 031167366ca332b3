"""A text editor for a value that all tabs share. components/editor.js is its other half."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from playground.model.conversation import new_key
from playground.model.errors import PlaygroundError
from playground.model.jsontext import Json, encode, explained, parse_object
from playground.paste.positions import Positions
from playground.render.html import printable
from playground.ui import components, tab
from playground.ui.widgets import actions, markup

_LAST_RECEIVED = "last edit received"
_CLASSES = {"prose": "", "code": "code", "json": "code numbered"}


@dataclass(frozen=True, slots=True)
class Look:
    """How an editor is drawn."""

    kind: Literal["prose", "code", "json"] = "prose"
    """JSON has line numbers, and a button that goes to its syntax error."""
    height: Literal["", "tall", "fills"] = ""
    """It grows with its text, up to a third of the window or more if it is tall. Or else it fills its box."""
    placeholder: str = ""
    hint: str = ""
    shows_label: bool = True
    title: str = ""
    """What the large editor calls it, if not by its label."""
    takes_focus: bool = False
    marked: str | None = None
    """The pointer of a place to mark in valid JSON."""


@dataclass
class _Binding:
    """What one editor shows in this tab."""

    value: str
    key: str = field(default_factory=new_key)
    """Ends the component's name. It is random, so that no text from before a restart or a switch lands in it."""
    revision: int = 0
    """Grows when the value changes elsewhere: by Undo, or in a second tab."""
    received: int = 0
    """The number of the latest edit. The browser sends it again with every rerun."""
    refusal: str | None = None
    refused: str = ""


def draw(
    label: str,
    name: str,
    value: str,
    write: Callable[[str], object],
    look: Look | None = None,
    *,
    keeps_refused: bool = False,
    scrub: Callable[[str], str] = str,
    submit: Callable[[], None] | None = None,
) -> None:
    """Draw an editor that shows `value`, and calls `write` at each pause in the typing.

    With `keeps_refused`, text that `write` refuses stays in the editor, above the reason. `scrub` gives what is kept of
    a text that holds a secret, which the editor shows once the user has left it. Ctrl+Enter calls `submit` if there is
    one, and is Run if not.
    """
    look = look or Look()
    value = printable(value)
    binding: _Binding = tab.state().setdefault(f"editor {name}", _Binding(value))
    if binding.value != value:
        binding.value = value
        binding.revision += 1
        binding.refusal = None

    def edited(edit: Json | None) -> None:
        if edit is None or edit["number"] <= binding.received:
            return
        binding.received = edit["number"]
        st.session_state[_LAST_RECEIVED] = max(last_received(), binding.received)
        if edit["text"] is not None:
            _write(binding, edit["text"], write, scrub, keeps_refused=keeps_refused)
        if edit["submits"] and submit:
            submit()

    text = binding.refused if binding.refusal else value
    data = {
        "id": f"{tab.workspace().opened_id} {name}",
        "binding": binding.key,
        "text": text,
        "revision": binding.revision,
        "received": binding.received,
        "isDraft": binding.refusal is not None,
        "submits": submit is not None,
        "place": _place(text, look.marked) if look.kind == "json" else None,
    }
    components.mount("editor", f"{name}-{binding.key}", data | _appearance(label, look), on_state=edited)
    if binding.refusal:
        markup.callout("error", f"{binding.refusal} This text is not in use.")


def json_object(
    label: str,
    name: str,
    value: Json | None,
    read: Callable[[str], Json | None],
    write: Callable[[Any], object],
    look: Look | None = None,
    scrub: Callable[[str], str] = str,
) -> None:
    """Draw an editor for a JSON object. The user's own layout stays for as long as it means the same."""
    text: str | None = tab.state().get(f"layout {name}")
    if text is None or (parse_object(text) or None) != (value or None):
        text = encode(value, indent=2).decode() if value else ""

    def typed(text: str) -> None:
        write(read(text))
        tab.state()[f"layout {name}"] = scrub(text)

    draw(label, f"json-{name}", text, typed, look or Look("json"), keeps_refused=True, scrub=scrub)


def has_refused_json(name: str) -> bool:
    """Return whether the `json_object` of this name holds text that is not in use, also if it is out of view."""
    binding: _Binding | None = tab.state().get(f"editor json-{name}")
    return binding is not None and binding.refusal is not None


def last_received() -> int:
    """Return the number of the latest edit that any editor of this tab has sent."""
    number: int = st.session_state.get(_LAST_RECEIVED, 0)
    return number


def _write(
    binding: _Binding, typed: str, write: Callable[[str], object], scrub: Callable[[str], str], *, keeps_refused: bool
) -> None:
    try:
        with tab.acting():
            write(typed)
    except PlaygroundError as error:
        if keeps_refused:
            binding.refusal = str(error)
            binding.refused = scrub(typed)
            return
        actions.complain(str(error))
    binding.value = printable(scrub(typed))
    binding.refusal = None


def _appearance(label: str, look: Look) -> Json:
    return {
        "label": printable(label),
        "title": printable(look.title or label),
        "hint": look.hint,
        "placeholder": look.placeholder,
        "classes": f"{_CLASSES[look.kind]} {look.height} {'' if look.shows_label else 'unlabelled'}",
        "takesFocus": look.takes_focus,
    }


def _place(text: str, pointer: str | None) -> Json | None:
    """Return where a JSON text's syntax error is, or else where the pointer leads."""
    if not text.strip():
        return None
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return {"line": error.lineno, "column": error.colno, "message": explained(error)}
    except ValueError, RecursionError:
        return None
    if not pointer:
        return None
    indent = len(text) - len(text.lstrip())
    line_start = text.rfind("\n", 0, indent) + 1
    line, column = Positions(text[indent:], text.count("\n", 0, indent) + 1, indent - line_start + 1).of(pointer)
    return {"line": line, "column": column, "message": pointer}
