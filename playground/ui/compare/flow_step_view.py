"""One round of a tool loop on the wire, and going on from it with other results."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from playground.dialects.api import write_reply
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Message, Text, ToolCall, ToolResult
from playground.model.jsontext import at, parse_object
from playground.model.workspace import Pane
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.ui.widgets import actions, json_view, markup, section, status_view
from playground.ui.widgets.markup import tag
from playground.workspaces.open_workspace import OpenWorkspace

STEP = "flow step"
"""The chosen one, in session state."""
_MAX_LABEL_LENGTH = 80


def draw(workspace: OpenWorkspace, pane: Pane, turns: list[Message | ParsedRun], step: int) -> None:
    """A question or a result belongs to the round that sent it."""
    position = max(step - 1, 0)
    earlier = [turn for turn in turns[:position] if isinstance(turn, ParsedRun)]
    parsed = next((turn for turn in turns[position:] if isinstance(turn, ParsedRun)), None)
    if parsed is None:
        return
    said, name = turns[position] if step else None, f"round-{pane.key}"
    results = said if isinstance(said, Message) and said.role == "tool" else None
    tab, bar = section.bar(name, [f"Round {len(earlier) + 1}", *["Edit"] * bool(results)])
    with bar:
        markup.show(tag("div", "chips", *status_view.labels(parsed)), width="content")
    with section.box(f"{name}-{step}-{tab}"):
        if results and tab == "Edit":
            _edit(workspace, pane, position, results, earlier[-1].reply.tool_calls if earlier else [])
        else:
            sides = [_request(parsed, earlier[-1] if earlier else None), _response(parsed)]
            markup.show(*(reversed(sides) if said is parsed else sides))


def _request(parsed: ParsedRun, before: ParsedRun | None) -> str:
    name = DIALECTS[parsed.run.request.dialect].messages_field
    body, earlier = (parse_object(each.run.request.text) or {} for each in (parsed, before or parsed))
    if before is None or not isinstance(body.get(name), list):
        return tag("div", "title", "<b>Request</b>") + json_view.folded(body)
    known = len(earlier[name]) if isinstance(earlier.get(name), list) else 1
    heading = tag("div", "title", "<b>Request</b>", tag("span", "note", "<mark>added since the last round</mark>"))
    items = body[name]
    said = next((n for n in reversed(range(len(items))) if _is_the_models(items[n])), 0) + 1
    return heading + json_view.added(name, items, known, said - known)


def _is_the_models(item: object) -> bool:
    return at(item, "role") == "assistant" or str(at(item, "type")).endswith(("_call", "reasoning"))


def _response(parsed: ParsedRun) -> str:
    whole = None if parsed.parsed_attempts()[-1].is_stream else parse_object(parsed.run.attempt.text)
    remark = "" if whole else tag("span", "note", "its events, put together")
    body = whole or write_reply(parsed.reply, parsed.run.request.dialect).body
    return tag("div", "title", "<b>Response</b>", remark) + json_view.folded(body)


def _edit(workspace: OpenWorkspace, pane: Pane, position: int, message: Message, calls: list[ToolCall]) -> None:
    results = [part for part in message.parts if isinstance(part, ToolResult)]
    labels = {call.id: f"{call.name} {call.arguments_text}"[:_MAX_LABEL_LENGTH] for call in calls}
    with st.container(key=f"results-{pane.key}", gap="xsmall"):
        for result in results:
            label = f"Result for {markup.label(labels.get(result.call_id, result.call_id))}"
            st.text_area(label, markup.printable(text_of(result.content)), key=f"result-revised-{result.key}")
            st.checkbox("It failed", result.is_error, key=f"failed-revised-{result.key}")
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            here = actions.if_unchanged(workspace, _revise, workspace.threads.revise, pane, position, message)
            everywhere = actions.if_unchanged(
                workspace, _revise, workspace.loop.revise_everywhere, pane, position, message
            )
            st.button("Go on from here", f"here-{pane.key}", size="small", on_click=here)
            st.button("In every pane", f"send-{pane.key}", type="primary", size="small", on_click=everywhere)


def _revise(revise: Callable[[str, int, Message], None], pane: Pane, position: int, message: Message) -> None:
    typed = st.session_state
    revised = [
        ToolResult(part.call_id, [Text(typed[f"result-revised-{part.key}"])], typed[f"failed-revised-{part.key}"])
        for part in message.parts
        if isinstance(part, ToolResult)
    ]
    st.session_state[STEP] = None
    revise(pane.key, position, replace(message, parts=[*revised]))
