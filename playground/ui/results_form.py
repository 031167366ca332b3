"""The results that a reply's tool calls will get, for the user to check, change or type."""

from functools import partial

import streamlit as st

from playground.model.conversation import ToolCall
from playground.model.workspace import Pane
from playground.runs.tool_loop import argument_faults, proposal
from playground.server.services import services
from playground.ui import actions, binding, markup

_SOURCES = {"mock": " (from its mock)", "check": " (an error, since the call is not valid)"}


def draw(pane: Pane, calls: list[ToolCall]) -> None:
    app = services()
    workspace, set_draft = app.workspace.value, app.workspace.set_draft
    if app.loop.is_at_limit(pane):
        markup.callout("warning", f"Stopped at the limit of {markup.count(workspace.most_rounds, 'round')}.")
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for call in calls:
            made = proposal(call, workspace)
            for fault in argument_faults(call, workspace):
                markup.callout("warning", fault)
            binding.bound(
                st.text_area,
                f"Result of {markup.label(call.name)}{_SOURCES.get(made.source or '', '')}",
                f"result-{call.key}",
                made.text,
                partial(set_draft, f"result/{call.key}"),
                placeholder="What the tool returned",
            )
            row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
            with row:
                binding.bound(st.checkbox, "It failed", f"failed-{call.key}", made.is_error, partial(_flag, call))
        label, send = "Send result" if len(calls) == 1 else "Send results", actions.queued(app.loop.answer, pane.key)
        row.button(label, f"send-{pane.key}", type="primary", size="small", on_click=send)


def _flag(call: ToolCall, has_failed: bool) -> None:
    services().workspace.set_draft(f"failed/{call.key}", "yes" if has_failed else "no")
