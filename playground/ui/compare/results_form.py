"""The results that a reply's tool calls will get, for the user to check, change or type."""

from functools import partial

import streamlit as st

from playground.agent.calls import argument_errors
from playground.agent.executor import CallResult
from playground.model.workspace import Pane
from playground.render import numbers
from playground.ui.widgets import actions, binding, markup
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, pane: Pane, results: list[CallResult]) -> None:
    def write(call_key: str, field: str, value: object) -> None:
        workspace.update_result_draft(call_key, **{field: value})

    if workspace.tool_loops.is_at_limit(pane):
        markup.callout("warning", f"Stopped at the limit of {numbers.count(workspace.value.max_rounds, 'round')}.")
    run = workspace.pane_runner.runs(pane)[-1].run
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for result in results:
            call = result.call
            for fault in argument_errors(call, run, workspace.conversation.tools):
                markup.callout("warning", fault)
            has_remark = result.remark and result.source != "typed"
            remark = f" ({markup.label(result.remark)})" if has_remark else ""
            binding.bound(
                st.text_area,
                f"Result of {markup.label(call.name)}{remark}",
                f"result-{call.key}",
                result.text,
                partial(write, call.key, "text"),
                placeholder="What the tool returned",
            )
            row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
            with row:
                flag = partial(write, call.key, "is_error")
                binding.bound(st.checkbox, "It failed", f"failed-{call.key}", result.is_error, flag)
        label = "Send result" if len(results) == 1 else "Send results"
        send = actions.if_unchanged(workspace, workspace.tool_loops.answer, pane.key)
        # It shares the row of the last call's checkbox.
        row.button(label, f"send-{pane.key}", type="primary", size="small", on_click=send)
