"""Asking the user for the results of a reply's tool calls."""

from functools import partial

import streamlit as st

from playground.model.conversation import Text, ToolCall, ToolResult
from playground.model.workspace import Pane
from playground.server.services import services
from playground.ui import actions, markup


def draw(pane: Pane, calls: list[ToolCall]) -> None:
    set_draft = services().workspace.set_draft
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for call in calls:
            result = _result(call)
            actions.bound(
                st.text_area,
                f"Result of {markup.label(call.name)}",
                f"result-{call.key}",
                _text(call),
                partial(set_draft, f"result/{call.key}"),
                height="content",
                placeholder="What the tool returned",
            )
            row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
            with row:
                flag = partial(_flag, call)
                actions.bound(st.checkbox, "It failed", f"failed-{call.key}", result.is_error, flag)
        label = "Send result" if len(calls) == 1 else "Send results"
        row.button(label, f"send-{pane.key}", type="primary", size="small", on_click=actions.queued(_send, pane, calls))


def _flag(call: ToolCall, has_failed: bool) -> None:
    services().workspace.set_draft(f"failed/{call.key}", "yes" if has_failed else None)


def _text(call: ToolCall) -> str:
    """It starts as what was last sent for this tool, so that every pane can be given the same."""
    drafts = services().workspace.value.drafts
    return drafts.get(f"result/{call.key}", drafts.get(f"result/{call.name}", ""))


def _result(call: ToolCall) -> ToolResult:
    return ToolResult(call.id, [Text(_text(call))], f"failed/{call.key}" in services().workspace.value.drafts)


def _send(pane: Pane, calls: list[ToolCall]) -> None:
    app = services()
    app.threads.answer(pane.key, [_result(call) for call in calls])
    for call in calls:
        app.workspace.set_draft(f"result/{call.name}", _text(call))
        app.workspace.set_draft(f"result/{call.key}", None)
        _flag(call, False)
