"""The settings of all panes or of one, each with the panes that will not take it."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

import streamlit as st

from playground.connections.vault import Vault
from playground.dialects.api import setting_range
from playground.dialects.shared.schema_check import read_schema
from playground.model import edits
from playground.model.errors import InputError
from playground.model.jsontext import Json, parse
from playground.model.settings import Settings
from playground.model.workspace import Pane
from playground.render.html import chip, chips, note
from playground.render.json import folded_json
from playground.runs.prepared import settings_of
from playground.runs.preparer import RequestPreparer
from playground.ui import tab
from playground.ui.compare.setting_fields import GROUPS, Field
from playground.ui.widgets import actions, binding, choices, markup, setting_changes, text_editor
from playground.workspaces.open_workspace import OpenWorkspace

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": "\\\\"}
_UNESCAPES = {escaped: character for character, escaped in _ESCAPES.items()}
_ON_THE_TOOLS_PAGE = ("tool_choice", "parallel_calls")


def draw(workspace: OpenWorkspace, preparer: RequestPreparer, vault: Vault) -> None:
    pane = _scope(workspace)
    settings = _settings(workspace, pane)
    group = choices.pills("settings", list(GROUPS))
    for field in GROUPS[group]:
        value = getattr(settings, field.name)
        if value is None and not _applies(field, settings):
            continue
        with st.container(key=f"subject-{field.name}", gap="xxsmall"):
            _widget(workspace, field, value, pane)
            _override(workspace, field.name, pane)
            setting_changes.draw(workspace, preparer, field.name, field.typical, pane)
    if group == "More":
        _others(workspace, workspace.conversation.settings)
        _extra_body(workspace, vault, pane)


def _settings(workspace: OpenWorkspace, pane: Pane | None) -> Settings:
    """Return a pane's settings, or the shared ones for None."""
    return settings_of(workspace.conversation, pane) if pane else workspace.conversation.settings


def _applies(field: Field, settings: Settings) -> bool:
    if field.needs is None:
        return True
    name, value = field.needs
    return bool(getattr(settings, name) == value)


def _scope(workspace: OpenWorkspace) -> Pane | None:
    """Let the user choose whose settings are edited. None stands for all panes."""

    def choose(key: str) -> None:
        tab.state()["settings scope"] = key

    titles = {"": "For all panes"}
    for number, pane in enumerate(workspace.value.panes, 1):
        titles[pane.key] = f"For pane {number} only: {pane.model}"
    chosen = workspace.value.pane(tab.state().get("settings scope", ""))
    key = chosen.key if chosen else ""
    binding.select("Scope", "scope", list(titles), key, choose, format_func=titles.get, label_visibility="collapsed")
    return chosen


def _write(workspace: OpenWorkspace, name: str, pane: Pane | None, value: Any) -> None:
    is_unset = value is False or value in ("", [])
    changed = {name: None if is_unset else value}
    if pane:
        pane = workspace.value.pane(pane.key)  # as it is now, and not as it was drawn
    if name == "output_format" and value == "json_schema" and not _settings(workspace, pane).output_schema:
        changed |= {"output_schema": setting_changes.FIRST_SCHEMA, "output_strict": True}
    if pane:
        workspace.update_pane(pane.key, overrides=pane.overrides | changed)
    else:
        workspace.edit(edits.update_settings, **changed)


def _widget(workspace: OpenWorkspace, field: Field, value: Any, pane: Pane | None) -> None:
    name = f"{field.name}-{pane.key}" if pane else field.name
    write = partial(_write, workspace, field.name, pane)
    if field.kind == "switch":
        binding.bound(st.toggle, field.label, name, bool(value), write)
    elif field.kind == "text":
        binding.bound(st.text_input, field.label, name, value or "", write, placeholder="Not set")
    elif field.kind == "choice":
        binding.select(
            field.label, name, ["", *field.choices], value or "", write, format_func=lambda shown: shown or "Not set"
        )
    elif field.kind == "schema":
        text_editor.json_object(field.label, name, value, read_schema, write)
    elif field.kind == "stops":
        _stop_sequences(name, value or [], write)
    else:
        _number(field, name, value, write)


def _number(field: Field, name: str, value: float | None, write: Callable[[Any], None]) -> None:
    """Draw a number. The widget has no range, or it would show a value that it had refused and send the one before."""
    kind = type(field.typical)
    is_showable = value is not None and abs(value) < 2**53
    binding.bound(
        _clearable_number,
        field.label,
        name,
        kind(value) if is_showable else None,
        lambda typed: write(None if typed is None else round(typed, 10)),
        placeholder="Not set" if value is None else str(value),
        format="%g" if kind is float else None,
        step=kind(field.step),
    )
    span = setting_range(field.name)
    if value is None or span is None:
        return
    least, most = span
    if not least <= value <= most:
        upper = "or more" if most == float("inf") else f"to {most:g}"
        markup.callout("warning", f"The APIs take {least:g} {upper}.")


def _clearable_number(label: str, key: str, value: float | None, **options: Any) -> None:
    """Draw a number field that can be emptied again, which it can only if it was made with no value."""
    st.session_state.setdefault(key, value)
    st.number_input(label, value=None, key=key, **options)


def _stop_sequences(name: str, stops: list[str], write: Callable[[Any], None]) -> None:
    """Draw the stop sequences, one to a line. The user's own layout stays for as long as it means the same."""
    text = tab.state().get(f"layout {name}", "")
    if _read_stops(text) != stops:
        text = "\n".join(stop.translate(str.maketrans(_ESCAPES)) for stop in stops)

    def typed(text: str) -> None:
        write(_read_stops(text))
        tab.state()[f"layout {name}"] = text

    hint = r"One to a line. Write `\n` for a line break, `\t` for a tab and `\\` for a backslash."
    text_editor.draw(
        "Stop sequences", name, text, typed, text_editor.Look(placeholder="Not set. One to a line", hint=hint)
    )


def _read_stops(text: str) -> list[str]:
    return [re.sub(r"\\[nrt\\]", lambda found: _UNESCAPES[found[0]], line) for line in text.split("\n") if line]


def _override(workspace: OpenWorkspace, name: str, pane: Pane | None) -> None:
    """Say which panes have a value of their own, or let the chosen pane give its own up."""
    if pane is None:
        overriding = [number for number, each in enumerate(workspace.value.panes, 1) if name in each.overrides]
        if overriding:
            markup.show(chips(*(chip(f"Pane {number} has its own", "accent") for number in overriding)))
    elif name in pane.overrides:
        rest = {kept: value for kept, value in pane.overrides.items() if kept != name}
        st.button(
            "Use the shared value",
            f"reset-{name}",
            icon=":material/undo:",
            type="tertiary",
            size="small",
            on_click=actions.queued(workspace.update_pane, pane.key, overrides=rest),
        )


def _others(workspace: OpenWorkspace, settings: Settings) -> None:
    """Draw the settings that only an imported body can set."""
    with_widget = {field.name for group in GROUPS.values() for field in group}.union(_ON_THE_TOOLS_PAGE)
    values = {}
    for field in fields(settings):
        value = getattr(settings, field.name)
        if field.name not in with_widget and value is not None:
            values[field.name] = value
    if values:
        markup.show(note("Also set by the imported body"), folded_json(values))
        unset = actions.queued(workspace.edit, edits.update_settings, **dict.fromkeys(values))
        st.button("Unset these", size="small", on_click=unset)


def extra_body_name(pane: Pane) -> str:
    return f"extra-{pane.key}"


def _extra_body(workspace: OpenWorkspace, vault: Vault, pane: Pane | None) -> None:
    def read(text: str) -> Json:
        body = parse(vault.hide_in(text)) if text.strip() else {}
        if not isinstance(body, dict):
            raise InputError("The extra body is a JSON object.")
        return body

    def write(key: str, body: Json) -> None:
        workspace.update_pane(key, extra_body=body)

    hint = "Merged into the body last. Objects merge, and null removes a field."
    look = text_editor.Look("json", placeholder="{}", hint=hint)
    for number, shown in enumerate(workspace.value.panes, 1):
        if pane is None or pane.key == shown.key:
            label = f"Extra body for pane {number}"
            name = extra_body_name(shown)
            text_editor.json_object(label, name, shown.extra_body, read, partial(write, shown.key), look, vault.hide_in)
