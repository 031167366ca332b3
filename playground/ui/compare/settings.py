"""The settings of all panes or of one, each with the panes that will not take it."""

import re
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from typing import Any

import streamlit as st

from playground.dialects.shared.schema_check import read_schema
from playground.model import edits
from playground.model.errors import InputError
from playground.model.jsontext import Json, parse
from playground.model.settings import Settings
from playground.model.workspace import Pane
from playground.runs.prepared import settings_of
from playground.server.services import services
from playground.ui import tab
from playground.ui.compare.setting_fields import GROUPS, Field
from playground.ui.widgets import actions, binding, choices, json_view, markup
from playground.workspaces.open_workspace import OpenWorkspace

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": "\\\\"}
_UNESCAPES = {escaped: character for character, escaped in _ESCAPES.items()}
_ON_THE_TOOLS_PAGE = ("tool_choice", "parallel_calls")
_FIRST_SCHEMA = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}


def draw(workspace: OpenWorkspace) -> None:
    conversation, pane = workspace.conversation, _scope(workspace)
    settings = settings_of(conversation, pane) if pane else conversation.settings
    group = choices.pills("settings", list(GROUPS))
    for field in GROUPS[group]:
        value = getattr(settings, field.name)
        if value is None and field.needs and getattr(settings, field.needs[0]) != field.needs[1]:
            continue
        with st.container(key=f"setting-{field.name}", gap="xxsmall"):
            _widget(workspace, field, value, pane)
            _override(workspace, field.name, pane)
            verdicts(workspace, field.name, field.typical, pane)
    if group == "More":
        _others(workspace, conversation.settings)
        _extra_body(workspace, pane)


def _scope(workspace: OpenWorkspace) -> Pane | None:
    panes = workspace.value.panes
    titles = {"": "For all panes"} | {p.key: f"For pane {n} only: {p.model}" for n, p in enumerate(panes, 1)}
    pane = workspace.value.pane(tab.state().get("settings scope", ""))
    choose = partial(tab.state().__setitem__, "settings scope")
    options: dict[str, Any] = {"format_func": titles.get, "label_visibility": "collapsed"}
    binding.select("Scope", "scope", list(titles), pane.key if pane else "", choose, **options)
    return pane


def _write(workspace: OpenWorkspace, name: str, pane: Pane | None, value: Any) -> None:
    changed = {name: None if value is False or value in ("", []) else value}
    pane = pane and workspace.value.pane(pane.key)
    if name == "output_format":
        now = settings_of(workspace.conversation, pane) if pane else workspace.conversation.settings
        changed |= (
            {"output_schema": _FIRST_SCHEMA, "output_strict": True}
            if value == "json_schema" and not now.output_schema
            else {}
        )
    if pane:
        workspace.update_pane(pane.key, overrides=pane.overrides | changed)
    else:
        workspace.edit(edits.update_settings, **changed)


def _widget(workspace: OpenWorkspace, field: Field, value: Any, pane: Pane | None) -> None:
    name, write = f"{field.name}-{pane.key}" if pane else field.name, partial(_write, workspace, field.name, pane)
    if field.kind == "switch":
        binding.bound(st.toggle, field.label, name, bool(value), write)
    elif field.kind == "text":
        binding.bound(st.text_input, field.label, name, value or "", write, placeholder="Not set")
    elif field.kind == "choice":
        binding.select(
            field.label, name, ["", *field.choices], value or "", write, format_func=lambda shown: shown or "Not set"
        )
    elif field.kind == "schema":
        binding.json_area(field.label, name, value, read_schema, write)
    elif field.kind == "stops":
        _stop_sequences(name, value or [], write)
    else:
        _number(field, name, value, write)


def _number(field: Field, name: str, value: float | None, write: "partial[None]") -> None:
    """The widget has no range of its own, or it would show a value that it had refused and send the one before."""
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
    if value is not None and field.span and not field.span[0] <= value <= field.span[1]:
        least, most = field.span
        markup.callout("warning", f"The APIs take {least:g} {'or more' if most == float('inf') else f'to {most:g}'}.")


def _clearable_number(label: str, key: str, value: float | None, **options: Any) -> None:
    """A number field can be emptied again only if it was made with no value."""
    st.session_state.setdefault(key, value)
    st.number_input(label, value=None, key=key, **options)


def _stop_sequences(name: str, stops: list[str], write: "partial[None]") -> None:
    """Draw the stop sequences, one to a line. The user's own layout stays for as long as it means the same."""
    text = tab.state().get(f"layout {name}", "")
    if _read_stops(text) != stops:
        text = "\n".join(stop.translate(str.maketrans(_ESCAPES)) for stop in stops)

    def typed(text: str) -> None:
        write(_read_stops(text))
        tab.state()[f"layout {name}"] = text

    hint = r"Not set. One to a line, with \n for a line break"
    binding.bound(st.text_area, "Stop sequences", name, text, typed, placeholder=hint)


def _read_stops(text: str) -> list[str]:
    return [re.sub(r"\\[nrt\\]", lambda found: _UNESCAPES[found[0]], line) for line in text.split("\n") if line]


def _override(workspace: OpenWorkspace, name: str, pane: Pane | None) -> None:
    if pane and name in pane.overrides:
        rest = {kept: value for kept, value in pane.overrides.items() if kept != name}
        reset = actions.queued(workspace.update_pane, pane.key, overrides=rest)
        st.button(
            "Use the shared value",
            f"reset-{name}",
            icon=":material/undo:",
            type="tertiary",
            size="small",
            on_click=reset,
        )
    elif not pane and (numbers := [n for n, each in enumerate(workspace.value.panes, 1) if name in each.overrides]):
        markup.show(markup.tag("div", "chips", *(markup.chip(f"Pane {n} has its own", "accent") for n in numbers)))


def _others(workspace: OpenWorkspace, settings: Settings) -> None:
    """Those that only an imported body can set."""
    offered = {field.name for group in GROUPS.values() for field in group}.union(_ON_THE_TOOLS_PAGE)
    values = {field.name: getattr(settings, field.name) for field in fields(settings) if field.name not in offered}
    if values := {name: value for name, value in values.items() if value is not None}:
        markup.show(markup.tag("div", "note", "Also set by the imported body"), json_view.folded(values))
        st.button(
            "Unset these",
            size="small",
            on_click=actions.queued(workspace.edit, edits.update_settings, **dict.fromkeys(values)),
        )


def _extra_body(workspace: OpenWorkspace, pane: Pane | None) -> None:
    def read(text: str) -> Json:
        if not isinstance(body := parse(services().vault.hide_in(text)) if text.strip() else {}, dict):
            raise InputError("The extra body is a JSON object.")
        return body

    def write(key: str, body: Json) -> None:
        workspace.update_pane(key, extra_body=body)

    hint = "Merged into the body last. Objects merge, and null removes a field."
    for number, shown in enumerate(workspace.value.panes, 1):
        if pane is None or pane.key == shown.key:
            label, name = f"Extra body for pane {number}", f"extra-{shown.key}"
            binding.json_area(
                label, name, shown.extra_body, read, partial(write, shown.key), placeholder="{}", help=hint
            )


def verdicts(workspace: OpenWorkspace, name: str, typical: Any, only: Pane | None = None) -> None:
    """Ask each pane's own writer what it would do with the setting: with its value, or else with a typical one."""
    app = services()
    conversation = workspace.conversation
    probe = conversation.replace(messages=[], tools=conversation.tools[:1])
    found: dict[str, tuple[str, bool]] = {}
    for pane in [only] if only else workspace.value.panes:
        is_set = getattr(settings_of(conversation, pane), name) is not None
        if not is_set and typical is None:
            continue
        trial = {name: typical} | ({"output_schema": _FIRST_SCHEMA} if name == "output_format" else {})
        with suppress(InputError):
            prepared = (
                workspace.threads.prepared(pane)
                if is_set
                else app.preparer.write(probe, replace(pane, overrides=pane.overrides | trial))
            )
            for change in prepared.conversion.changes:
                if change.subject == name and (is_set or change.kind == "dropped"):
                    found[f"{'Not for' if change.kind == 'dropped' else 'Changed for'} {pane.model}"] = (
                        change.message,
                        is_set,
                    )
    if found:
        markup.show(markup.tag("div", "chips", *(_verdict(title, *why) for title, why in found.items())))


def _verdict(title: str, reason: str, is_set: bool) -> str:
    if is_set:
        return markup.tag("div", "", markup.chip(title, "warning"), markup.tag("div", "note", markup.sentence(reason)))
    return markup.chip(title, "plain", reason)
