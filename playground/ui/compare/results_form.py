"""The results that a reply's tool calls will get, for the user to check, change or type."""

from functools import partial
from typing import Literal

import streamlit as st

from playground.agent.calls import argument_errors
from playground.agent.executor import CallResult
from playground.model.conversation import ToolCall
from playground.model.workspace import Pane
from playground.render import numbers
from playground.ui.widgets import actions, binding, markup, text_editor
from playground.workspaces.open_workspace import OpenWorkspace

_LOOK = text_editor.Look("code", placeholder="What the tool returned")


def draw(workspace: OpenWorkspace, pane: Pane, results: list[CallResult]) -> None:
    def write(call_key: str, field: str, value: object) -> None:
        workspace.update_result_draft(call_key, **{field: value})

    loops = workspace.tool_loops
    if loops.is_at_limit(pane):
        markup.callout("warning", f"Stopped at the limit of {numbers.count(workspace.value.max_rounds, 'round')}.")
    run = workspace.pane_runner.runs(pane)[-1].run
    here = actions.if_unchanged(workspace, loops.answer, pane.key)
    everywhere = actions.if_unchanged(workspace, loops.answer_everywhere, pane.key)
    others = _calls_elsewhere(workspace, pane, results)
    own = [(result.call.name, result.call.input) for result in results]
    are_alike = bool(others) and all((call.name, call.input) in own for call in others)
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for result in results:
            call = result.call
            for fault in argument_errors(call, run, workspace.conversation.tools):
                markup.callout("warning", fault)
            remark = f" ({result.remark.replace('`', '')})" if result.remark and result.source != "typed" else ""
            label = f"Result of {call.name}{remark}"
            name = f"{pane.key}-{call.key}"
            submit = everywhere if are_alike else here
            text_editor.draw(
                label, f"result-{name}", result.text, partial(write, call.key, "text"), _LOOK, submit=submit
            )
            row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right", gap="xsmall")
            with row:
                flag = partial(write, call.key, "is_error")
                binding.bound(st.checkbox, "It failed", f"failed-{name}", result.is_error, flag, width="stretch")
        label = "Send result" if len(results) == 1 else "Send results"
        with row:  # they share the row of the last call's checkbox
            st.button(label, f"send-{pane.key}", type=_kind(not are_alike), size="small", on_click=here)
            if others:
                key = f"send-all-{pane.key}"
                st.button("Send to every pane", key, type=_kind(are_alike), size="small", on_click=everywhere)
        if others and not are_alike:
            markup.note("Another pane made this call with other arguments.")


def _kind(is_default: bool) -> Literal["primary", "secondary"]:
    return "primary" if is_default else "secondary"


def _calls_elsewhere(workspace: OpenWorkspace, pane: Pane, results: list[CallResult]) -> list[ToolCall]:
    """List the calls of the same tools with which other panes wait."""
    names = {result.call.name for result in results}
    others = [other for other in workspace.value.panes if other.key != pane.key]
    return [call for other in others for call in workspace.pane_runner.waiting_calls(other) if call.name in names]
