"""A tool's mock results."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from playground.dialects.shared import schemas
from playground.model import conditions
from playground.model.arguments import schema_of
from playground.model.conversation import AnyTool, Tool
from playground.model.mocks import Mock
from playground.render.html import printable
from playground.ui.widgets import actions, binding, markup, text_editor
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, tool: AnyTool) -> None:
    mocks = _mocks(workspace, tool.key)
    names = list(schemas.properties(tool.parameters or {})) if isinstance(tool, Tool) else []
    example = printable(str(names[0])) if names else "city"
    if mocks:
        placeholder = "{{" + example + "}}"
        markup.note(f"A call gets the first mock whose condition it fits. `{placeholder}` stands for that argument.")
    else:
        markup.note("With no mock, the pane asks you to type each result.")
    for mock in mocks:
        update = partial(_update, workspace, tool.key, mock.key)
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                binding.bound(
                    st.text_input,
                    "Only when",
                    f"when-{mock.key}",
                    mock.condition,
                    partial(_write_condition, workspace, tool, mock.key),
                    keeps_refused=True,
                    placeholder=f"Always, or only when: {example} = value",
                    label_visibility="collapsed",
                )
                binding.bound(st.checkbox, "Error", f"is-error-{mock.key}", mock.is_error, partial(update, "is_error"))
                actions.icon_button(
                    "Delete mock", "delete", f"mock-{mock.key}", actions.queued(_delete, workspace, tool.key, mock.key)
                )
            for fault in conditions.faults(mock.when, schema_of(tool)):
                markup.callout("warning", f"{fault} Until the condition is changed, this mock may never answer.")
            look = text_editor.Look("code", placeholder="What the tool returns", shows_label=False)
            text_editor.draw("Mock result", f"result-{mock.key}", mock.result, partial(update, "result"), look)
    st.button("Add a mock", icon=":material/add:", on_click=actions.queued(_add, workspace, tool.key))


def _write_condition(workspace: OpenWorkspace, tool: AnyTool, mock_key: str, typed: str) -> None:
    _update(workspace, tool.key, mock_key, "when", conditions.read(typed, schema_of(tool)))


def _mocks(workspace: OpenWorkspace, tool_key: str) -> tuple[Mock, ...]:
    return workspace.value.mocks.get(tool_key, ())


def _update(workspace: OpenWorkspace, tool_key: str, mock_key: str, field: str, value: Any) -> None:
    mocks = tuple(
        replace(mock, **{field: value}) if mock.key == mock_key else mock for mock in _mocks(workspace, tool_key)
    )
    workspace.set_mocks(tool_key, mocks, (mock_key, field))


def _add(workspace: OpenWorkspace, tool_key: str) -> None:
    workspace.set_mocks(tool_key, (*_mocks(workspace, tool_key), Mock()))


def _delete(workspace: OpenWorkspace, tool_key: str, mock_key: str) -> None:
    workspace.set_mocks(tool_key, tuple(mock for mock in _mocks(workspace, tool_key) if mock.key != mock_key))
