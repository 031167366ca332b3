"""One round of a tool loop on the wire, and going on from it with other results."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from playground.model.conversation import Message, Text, ToolCall, ToolResult
from playground.model.workspace import Pane
from playground.render.flow import round_request, round_response
from playground.render.html import chips, printable
from playground.render.status import run_labels
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.ui.widgets import actions, markup, section
from playground.workspaces.open_workspace import OpenWorkspace

STEP = "flow step"
"""The key in session state of the step that is chosen."""
_MAX_LABEL_LENGTH = 80


def draw(workspace: OpenWorkspace, pane: Pane, turns: list[Message | ParsedRun], step: int) -> None:
    """Draw the round that a step belongs to. Step 0 is the question, and a result belongs to the round that sent it."""
    position = max(step - 1, 0)
    earlier = [turn for turn in turns[:position] if isinstance(turn, ParsedRun)]
    parsed = next((turn for turn in turns[position:] if isinstance(turn, ParsedRun)), None)
    if parsed is None:
        return
    before = earlier[-1] if earlier else None
    chosen = turns[position] if step else None
    results = chosen if isinstance(chosen, Message) and chosen.role == "tool" else None
    name = f"round-{pane.key}"
    tabs = [f"Round {len(earlier) + 1}"]
    if results:
        tabs.append("Edit")
    tab, bar = section.bar(name, tabs)
    with bar:
        markup.show(chips(run_labels(parsed)), width="content")
    with section.box(f"{name}-{step}-{tab}"):
        if results and tab == "Edit":
            _edit(workspace, pane, position, results, before.reply.tool_calls if before else [])
        elif chosen is parsed:
            markup.show(round_response(parsed), round_request(parsed, before))
        else:
            markup.show(round_request(parsed, before), round_response(parsed))


def _edit(workspace: OpenWorkspace, pane: Pane, position: int, message: Message, calls: list[ToolCall]) -> None:
    results = [part for part in message.parts if isinstance(part, ToolResult)]
    labels = {call.id: f"{call.name} {call.arguments_text}"[:_MAX_LABEL_LENGTH] for call in calls}
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for result in results:
            label = f"Result for {markup.label(labels.get(result.call_id, result.call_id))}"
            st.text_area(label, printable(text_of(result.content)), key=f"result-revised-{result.key}")
            st.checkbox("It failed", result.is_error, key=f"failed-revised-{result.key}")
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            here = actions.if_unchanged(workspace, _revise, workspace.pane_runner.revise, pane, position, message)
            everywhere = actions.if_unchanged(
                workspace, _revise, workspace.tool_loops.revise_everywhere, pane, position, message
            )
            st.button("Go on from here", f"here-{pane.key}", size="small", on_click=here)
            st.button("In every pane", f"send-{pane.key}", type="primary", size="small", on_click=everywhere)


def _revise(revise: Callable[[str, int, Message], None], pane: Pane, position: int, message: Message) -> None:
    revised = [_typed_result(part) for part in message.parts if isinstance(part, ToolResult)]
    st.session_state[STEP] = None
    revise(pane.key, position, replace(message, parts=[*revised]))


def _typed_result(result: ToolResult) -> ToolResult:
    text = st.session_state[f"result-revised-{result.key}"]
    is_error = st.session_state[f"failed-revised-{result.key}"]
    return ToolResult(result.call_id, [Text(text)], is_error)
