"""The conversation's settings, each with the panes that will not take it."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from playground.catalog import EFFORTS
from playground.model import edits
from playground.model.errors import InputError
from playground.runs import request
from playground.server.services import services
from playground.ui import actions, markup

_NUMBERS: dict[str, tuple[str, Any, dict[str, Any]]] = {
    # name: label, a typical value, and the widget's range
    "max_tokens": ("Token limit", 4096, {"min_value": 1, "step": 256}),
    "temperature": ("Temperature", 0.5, {"min_value": 0.0, "max_value": 2.0, "step": 0.1}),
    "top_p": ("Top p", 0.9, {"min_value": 0.0, "max_value": 1.0, "step": 0.05}),
    "top_k": ("Top k", 40, {"min_value": 0, "step": 1}),
    "frequency_penalty": ("Frequency penalty", 0.5, {"min_value": -2.0, "max_value": 2.0, "step": 0.1}),
    "presence_penalty": ("Presence penalty", 0.5, {"min_value": -2.0, "max_value": 2.0, "step": 0.1}),
    "seed": ("Seed", 1, {"step": 1}),
}
_ESCAPES = {"\n": r"\n", "\t": r"\t", "\\": "\\\\"}
_UNESCAPES = {escaped: character for character, escaped in _ESCAPES.items()}


def _write(name: str, value: Any) -> None:
    is_blank = value is False or value in ("", [])
    actions.edit(edits.update_settings, **{name: None if is_blank else value})


def draw() -> None:
    settings = services().workspace.conversation.settings
    actions.bound(st.toggle, "Stream the response", "stream", bool(settings.stream), partial(_write, "stream"))
    for name, (label, typical, limits) in _NUMBERS.items():
        with st.container(key=f"setting-{name}", gap="xxsmall"):
            _number(name, label, getattr(settings, name), limits)
            verdicts(name, typical)
    with st.container(key="setting-stop", gap="xxsmall"):
        _stop_sequences(settings.stop or [])
        verdicts("stop", ["END"])
    with st.container(key="setting-user_id", gap="xxsmall"):
        write = partial(_write, "user_id")
        actions.bound(st.text_input, "User id", "user_id", settings.user_id or "", write, placeholder="Not set")
        verdicts("user_id", "someone")
    with st.container(key="setting-effort", gap="xxsmall"):
        choice("Reasoning effort", "effort", list(EFFORTS), settings.effort)
        verdicts("effort", "low")
    with st.container(key="setting-thinking_display", gap="xxsmall"):
        choice("Show thinking", "thinking_display", ["summarized", "omitted"], settings.thinking_display)
        verdicts("thinking_display", "summarized")


def choice(label: str, name: str, choices: list[str], value: str | None) -> None:
    write = partial(_write, name)
    actions.select(label, name, ["", *choices], value or "", write, format_func=lambda shown: shown or "Not set")


def _number(name: str, label: str, value: float | None, limits: dict[str, Any]) -> None:
    kind = type(limits["step"])
    if value is not None and not limits.get("min_value", value) <= value <= limits.get("max_value", value):
        limits = {"step": limits["step"]}
    actions.bound(
        _clearable_number,
        label,
        name,
        None if value is None else kind(value),
        lambda typed: _write(name, None if typed is None else round(typed, 10)),
        placeholder="Not set",
        format="%g" if kind is float else None,
        **limits,
    )


def _clearable_number(label: str, key: str, value: float | None, **options: Any) -> None:
    """A number field can be emptied again only if it was made with no value."""
    st.session_state.setdefault(key, value)
    st.number_input(label, value=None, key=key, **options)


def _stop_sequences(stops: list[str]) -> None:
    def write(typed: list[str]) -> None:
        _write("stop", [re.sub(r"\\[nt\\]", lambda found: _UNESCAPES[found[0]], stop) for stop in typed])

    shown = [markup.printable(stop.translate(str.maketrans(_ESCAPES))) for stop in stops]
    actions.bound(
        st.multiselect,
        "Stop sequences",
        "stop",
        shown,
        write,
        initial=lambda value: {"default": value, "options": value},
        accept_new_options=True,
        placeholder=r"Not set. Type one (\n is a line break)",
    )


def verdicts(name: str, typical: Any) -> None:
    """Ask each pane's own writer what it would do with the setting: with its value, or else with a typical one."""
    app = services()
    conversation = app.workspace.conversation
    is_set = getattr(conversation.settings, name) is not None
    probe = edits.update_settings(conversation.replace(messages=[], tools=conversation.tools[:1]), **{name: typical})
    found: dict[str, str] = {}
    for pane in app.workspace.value.panes:
        with suppress(InputError):
            draft = app.threads.draft(pane) if is_set else request.draft(probe, pane, app.threads.endpoint(pane))
            for change in draft.conversion.changes:
                if change.subject == name and (is_set or change.kind == "dropped"):
                    verb = "Not for" if change.kind == "dropped" else "Changed for"
                    found[f"{verb} {pane.model}"] = change.message
    if found and is_set:
        markup.show(
            *(
                markup.chip(title, "warning") + markup.tag("div", "note", markup.sentence(why))
                for title, why in found.items()
            )
        )
    elif found:
        markup.show(markup.tag("div", "chips", *(markup.chip(title, "plain", why) for title, why in found.items())))
