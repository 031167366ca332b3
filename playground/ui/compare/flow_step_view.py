"""One round of a tool loop on the wire, and going on from it with other results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from playground.dialects.api import write_reply
from playground.model.conversation import Message, Text, ToolCall, ToolResult
from playground.model.jsontext import parse_object
from playground.model.workspace import Pane
from playground.render.flow import body_title, round_additions
from playground.render.html import chips
from playground.render.status import run_labels
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.ui import tab
from playground.ui.widgets import actions, json_view, markup, section, text_editor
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
    with section.tabbed(name, tabs) as bar:
        bar.tools.append(chips(run_labels(parsed)))
    with section.box(f"{name}-{step}-{bar.tab}"):
        if results and bar.tab == "Edit":
            _edit(workspace, pane, position, results, before.reply.tool_calls if before else [])
        elif chosen is parsed:
            _response(parsed, name)
            _request(parsed, before, name)
        else:
            _request(parsed, before, name)
            _response(parsed, name)


def _request(parsed: ParsedRun, before: ParsedRun | None, name: str) -> None:
    """Draw a round's request: what it adds to the request of the round `before`, or else all of it."""
    if added := before and round_additions(parsed, before):
        markup.show(added)
    else:
        markup.show(body_title("Request"))
        json_view.show(parse_object(parsed.run.request.text) or {}, f"request-{name}")


def _response(parsed: ParsedRun, name: str) -> None:
    """Draw a round's response as one body, even if it was streamed."""
    is_stream = parsed.parsed_attempts()[-1].is_stream
    body = None if is_stream else parse_object(parsed.run.attempt.text)
    markup.show(body_title("Response", "" if body else "its events, put together"))
    json_view.show(body or write_reply(parsed.reply, parsed.run.request.dialect).body, f"response-{name}")


def _edit(workspace: OpenWorkspace, pane: Pane, position: int, message: Message, calls: list[ToolCall]) -> None:
    loops = workspace.tool_loops
    results = [part for part in message.parts if isinstance(part, ToolResult)]
    labels = {call.id: f"{call.name} {call.arguments_text}"[:_MAX_LABEL_LENGTH] for call in calls}
    here = actions.if_unchanged(workspace, _revise, loops.revise, pane, position, message)
    everywhere = actions.if_unchanged(workspace, _revise, loops.revise_everywhere, pane, position, message)
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for result in results:
            label = f"Result for {labels.get(result.call_id, result.call_id)}"
            name = _draft_name(pane, result)
            text = tab.state().get(name, text_of(result.content))
            write = partial(tab.state().__setitem__, name)
            text_editor.draw(label, name, text, write, text_editor.Look("code"), submit=everywhere)
            st.checkbox("It failed", result.is_error, key=f"failed-{name}")
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            st.button("Go on from here", f"here-{pane.key}", size="small", on_click=here)
            st.button("In every pane", f"send-{pane.key}", type="primary", size="small", on_click=everywhere)


def _revise(revise: Callable[[str, int, Message], None], pane: Pane, position: int, message: Message) -> None:
    revised = [_typed_result(pane, part) for part in message.parts if isinstance(part, ToolResult)]
    st.session_state[STEP] = None
    revise(pane.key, position, replace(message, parts=[*revised]))


def _draft_name(pane: Pane, result: ToolResult) -> str:
    return f"revised-{pane.key}-{result.key}"


def _typed_result(pane: Pane, result: ToolResult) -> ToolResult:
    name = _draft_name(pane, result)
    text = tab.state().get(name, text_of(result.content))
    return ToolResult(result.call_id, [Text(text)], st.session_state[f"failed-{name}"])
