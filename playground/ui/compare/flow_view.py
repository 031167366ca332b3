"""A pane's tool loop as a flow. The step that is chosen is the same in every pane, so that they can be compared."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import streamlit as st

from playground.agent.calls import argument_errors
from playground.agent.executor import CallResult
from playground.model.conversation import Message, Text, Thinking, ToolCall, ToolResult
from playground.model.workspace import Pane
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.ui.compare import flow_step_view, thread_view
from playground.ui.compare.flow_step_view import STEP
from playground.ui.widgets import live_updates, markdown, markup, rows, section, status_view, turns_view
from playground.ui.widgets.markup import chip, escape, tag
from playground.workspaces.open_workspace import OpenWorkspace

_MAX_LENGTH = 400


def draw(workspace: OpenWorkspace, pane: Pane, live: Collection[str]) -> None:
    threads = workspace.threads
    turns = threads.turns(replace(pane, thread=pane.thread.sent))
    runs = [turn for turn in turns if isinstance(turn, ParsedRun)]
    streaming = runs[-1] if runs and runs[-1].run.key in live else None
    turns = turns[: turns.index(streaming) + 1] if streaming else turns
    chosen = st.session_state.get(STEP) if runs else None
    is_open = chosen is not None and chosen <= len(turns) and not streaming
    form = "brief" if is_open else "whole"
    with section.box(f"flow-{form}-{pane.key}", follow=not is_open):
        for step, turn in enumerate([None, *turns]):
            with rows.row(f"{form}-step-{pane.key}-{step}", is_open and step == chosen, partial(_choose, step)):
                if is_open:
                    markup.show(_node(*_label(turn)))
                elif turn is None:
                    markup.show(_node(*_label(turn), escape(_question(workspace, runs)[:_MAX_LENGTH])))
                elif isinstance(turn, Message):
                    markup.show(_message(turn))
                elif turn is streaming:
                    live_updates.show(partial(_reply, workspace, turn))
                else:
                    markup.show(*_reply(workspace, turn))
                    turns_view.players(turn)
        if not runs:
            markup.empty("Press Step for one exchange, or Run to the end.")
        elif not streaming and not is_open:
            _open_end(workspace, pane)
    if is_open and chosen is not None:
        flow_step_view.draw(workspace, pane, turns, chosen)
    elif runs:
        status_view.status(runs[-1], is_live=bool(streaming), is_stale=threads.is_stale(pane))


def _choose(step: int) -> None:
    st.session_state[STEP] = None if st.session_state.get(STEP) == step else step


def _question(workspace: OpenWorkspace, runs: list[ParsedRun]) -> str:
    messages = workspace.conversation.messages
    asked = (text_of(message.parts) for message in reversed(messages) if message.role == "user")
    return runs[0].request_summary.question if runs else next(asked, "")


def _node(label: str, style: str, *content: str) -> str:
    return tag("div", f"node {style}", tag("b", "", label), tag("div", "", *content))


def _line(*content: str) -> str:
    return tag("div", "line", *content)


def _result_line(text: str, is_error: bool) -> str:
    return _line(chip("error", "error") + " " if is_error else "", tag("code", "", escape(text[:_MAX_LENGTH])))


def _label(turn: Message | ParsedRun | None) -> tuple[str, str]:
    """With its style."""
    if not isinstance(turn, ParsedRun):
        results = sum(isinstance(part, ToolResult) for part in turn.parts) if turn else 0
        return ("Results" if results > 1 else "Result", "results") if results else ("Question", "question")
    calls = sum(isinstance(part, ToolCall) for part in turn.reply.parts)
    if (turn.run.done and not turn.is_complete) or turn.flaw in ("cut off", "refused", "does not fit"):
        return "Reply", "failed"
    if calls:
        return "Calls" if calls > 1 else "Call", "calls"
    return ("Answer", "answer") if turn.is_right else ("Reply", "reply")


def _message(message: Message) -> str:
    results = [part for part in message.parts if isinstance(part, ToolResult)]
    lines = [_result_line(text_of(result.content), result.is_error) for result in results]
    return _node(*_label(message), *lines or [escape(text_of(message.parts)[:_MAX_LENGTH])])


def _reply(workspace: OpenWorkspace, parsed: ParsedRun) -> list[str]:
    label, style = _label(parsed)
    if style == "calls":
        return [_node(label, style, *_call_lines(workspace, parsed))]
    return [_node(label, style), *turns_view.pieces(parsed)]


def _call_lines(workspace: OpenWorkspace, parsed: ParsedRun) -> Iterator[str]:
    for part in parsed.reply.parts:
        if isinstance(part, ToolCall):
            faults = argument_errors(part, parsed.run, workspace.conversation.tools) if parsed.run.done else []
            flag = " " + chip("not valid", "warning", " ".join(faults)) if faults else ""
            yield _line(
                tag("code", "", f"<b>{escape(part.name)}</b> {escape(part.arguments_text[:_MAX_LENGTH])}"), flag
            )
        elif isinstance(part, Text) and part.text:
            yield tag("div", "line note prose", *markdown.blocks(part.text[:_MAX_LENGTH]))
        elif isinstance(part, Thinking) and part.text:
            yield tag("div", "line note", "<b>Thinking</b> ", escape(part.text[:_MAX_LENGTH]))


def _mock_line(made: CallResult) -> str:
    return _result_line(made.text, made.is_error) + tag("div", "line note", escape(made.remark))


def _open_end(workspace: OpenWorkspace, pane: Pane) -> None:
    proposals = workspace.loop.results(pane)
    if proposals and all(made.source == "mock" for made in proposals) and not workspace.loop.is_at_limit(pane):
        lines = map(_mock_line, proposals)
        markup.show(_node("Next", "next", *lines, tag("div", "note", "Step sends these mock results.")))
    else:
        thread_view.open_end(workspace, pane)
