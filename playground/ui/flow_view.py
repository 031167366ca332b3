"""A pane's tool loop as a flow. The step that is chosen is the same in every pane, so that they can be compared."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import streamlit as st

from playground.model.conversation import Message, Text, Thinking, ToolCall, ToolResult
from playground.model.workspace import Pane
from playground.runs.asked import text_of
from playground.runs.progress import Progress
from playground.ui import (
    feed,
    markup,
    prose,
    reply_view,
    response_view,
    round_view,
    rows,
    section,
    status_view,
)
from playground.ui.markup import chip, escape, tag
from playground.ui.round_view import STEP
from playground.workspaces.open_workspace import OpenWorkspace
from playground.workspaces.results import Proposal, argument_faults

_LONGEST = 400


def draw(workspace: OpenWorkspace, pane: Pane, live: Collection[str]) -> None:
    threads = workspace.threads
    turns = threads.turns(replace(pane, thread=pane.thread.sent))
    runs = [turn for turn in turns if isinstance(turn, Progress)]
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
                    markup.show(_node(*_label(turn), escape(_question(workspace, runs)[:_LONGEST])))
                elif isinstance(turn, Message):
                    markup.show(_message(turn))
                elif turn is streaming:
                    feed.show(partial(_reply, workspace, turn))
                else:
                    markup.show(*_reply(workspace, turn))
                    reply_view.players(turn)
        if not runs:
            markup.empty("Press Step for one exchange, or Run to the end.")
        elif not streaming and not is_open:
            _open_end(workspace, pane)
    if is_open and chosen is not None:
        round_view.draw(workspace, pane, turns, chosen)
    elif runs:
        status_view.status(runs[-1], is_live=bool(streaming), is_stale=threads.is_stale(pane))


def _choose(step: int) -> None:
    st.session_state[STEP] = None if st.session_state.get(STEP) == step else step


def _question(workspace: OpenWorkspace, runs: list[Progress]) -> str:
    messages = workspace.conversation.messages
    asked = (text_of(message.parts) for message in reversed(messages) if message.role == "user")
    return runs[0].asked.question if runs else next(asked, "")


def _node(label: str, style: str, *content: str) -> str:
    return tag("div", f"node {style}", tag("b", "", label), tag("div", "", *content))


def _line(*content: str) -> str:
    return tag("div", "line", *content)


def _result_line(text: str, is_error: bool) -> str:
    return _line(chip("error", "error") + " " if is_error else "", tag("code", "", escape(text[:_LONGEST])))


def _label(turn: Message | Progress | None) -> tuple[str, str]:
    """With its style."""
    if not isinstance(turn, Progress):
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
    return _node(*_label(message), *lines or [escape(text_of(message.parts)[:_LONGEST])])


def _reply(workspace: OpenWorkspace, progress: Progress) -> list[str]:
    label, style = _label(progress)
    if style == "calls":
        return [_node(label, style, *_call_lines(workspace, progress))]
    return [_node(label, style), *reply_view.pieces(progress)]


def _call_lines(workspace: OpenWorkspace, progress: Progress) -> Iterator[str]:
    for part in progress.reply.parts:
        if isinstance(part, ToolCall):
            faults = argument_faults(part, progress.run, workspace.value) if progress.run.done else []
            flag = " " + chip("not valid", "warning", " ".join(faults)) if faults else ""
            yield _line(tag("code", "", f"<b>{escape(part.name)}</b> {escape(part.arguments_text[:_LONGEST])}"), flag)
        elif isinstance(part, Text) and part.text:
            yield tag("div", "line note prose", *prose.blocks(part.text[:_LONGEST]))
        elif isinstance(part, Thinking) and part.text:
            yield tag("div", "line note", "<b>Thinking</b> ", escape(part.text[:_LONGEST]))


def _mock_line(made: Proposal) -> str:
    return _result_line(made.text, made.is_error) + tag("div", "line note", escape(made.remark))


def _open_end(workspace: OpenWorkspace, pane: Pane) -> None:
    proposals = workspace.loop.proposals(pane)
    if proposals and all(made.source == "mock" for made in proposals) and not workspace.loop.is_at_limit(pane):
        lines = map(_mock_line, proposals)
        markup.show(_node("Next", "next", *lines, tag("div", "note", "Step sends these mock results.")))
    else:
        response_view.open_end(workspace, pane)
