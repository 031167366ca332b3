"""A pane's tool loop as a flow. The step that is chosen is the same in every pane, so that they can be compared."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import streamlit as st
from markupsafe import Markup

from playground.agent.calls import argument_errors
from playground.model.conversation import Message, ToolCall
from playground.model.workspace import Pane
from playground.render.controls import row
from playground.render.flow import brief_node, message_node, next_node, question_node, reply_node
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.ui.compare import flow_step_view, thread_view
from playground.ui.compare.flow_step_view import STEP
from playground.ui.widgets import html_view, markup, section, status_view, turns_view
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, costs: Costs, pane: Pane, live: Collection[str]) -> None:
    pane_runner = workspace.pane_runner
    turns = pane_runner.turns(replace(pane, thread=pane.thread.sent))
    runs = [turn for turn in turns if isinstance(turn, ParsedRun)]
    streaming = runs[-1] if runs and runs[-1].run.key in live else None
    if streaming:
        turns = turns[: turns.index(streaming) + 1]
    chosen = st.session_state.get(STEP) if runs else None
    is_open = chosen is not None and chosen <= len(turns) and not streaming
    if is_open and chosen is not None:
        _labels(pane, turns, chosen)
        flow_step_view.draw(workspace, pane, turns, chosen)
        return
    with section.box(f"flow-{pane.key}", follow=True):
        _step(pane, 0, question_node(_question(workspace, runs)))
        for step, turn in enumerate(turns, 1):
            if isinstance(turn, Message):
                _step(pane, step, message_node(turn, _result_remarks(turns[step:])))
            elif turn is streaming:
                html_view.draw_live(f"step-{pane.key}-{step}", partial(_reply, workspace, turn), "reply step live")
            else:
                _step(pane, step, *_reply(workspace, turn))
                turns_view.audio_players(turn)
        if not runs:
            thread_view.how_to_run(workspace)
        elif streaming:
            thread_view.unsent(pane, "It goes when this reply has ended.")
        else:
            _open_end(workspace, pane)
    if runs:
        is_stale = pane_runner.is_stale(pane)
        status_view.draw(runs[-1], f"flow-{pane.key}", costs, is_live=bool(streaming), is_stale=is_stale)


def _step(pane: Pane, step: int, *content: Markup) -> None:
    html = row("choose", *content, is_open=False)
    html_view.draw(f"step-{pane.key}-{step}", html, actions={"choose": partial(_choose, step)}, classes="step")


def _labels(pane: Pane, turns: list[Message | ParsedRun], chosen: int) -> None:
    """Draw the flow as a strip of its labels, which leaves the room to the chosen step."""
    labels = [row(str(step), brief_node(turn), is_open=step == chosen) for step, turn in enumerate([None, *turns])]
    choices = {str(step): partial(_choose, step) for step in range(len(labels))}
    html_view.draw(f"steps-{pane.key}", *labels, actions=choices, classes="steps", revealed=".open")


def _choose(step: int) -> None:
    st.session_state[STEP] = None if st.session_state.get(STEP) == step else step


def _question(workspace: OpenWorkspace, runs: list[ParsedRun]) -> str:
    if runs:
        return runs[0].request_summary.question
    for message in reversed(workspace.conversation.messages):
        if message.role == "user":
            return text_of(message.parts)
    return ""


def _result_remarks(later: list[Message | ParsedRun]) -> dict[str, str]:
    """Return the remarks on a step's results, which are recorded with the run that sent them."""
    return next((turn.run.result_remarks for turn in later if isinstance(turn, ParsedRun)), {})


def _reply(workspace: OpenWorkspace, parsed: ParsedRun) -> list[Markup]:
    faults = {}
    if parsed.run.done:
        calls = [part for part in parsed.reply.parts if isinstance(part, ToolCall)]
        faults = {call.key: argument_errors(call, parsed.run, workspace.conversation.tools) for call in calls}
    return reply_node(parsed, faults)


def _open_end(workspace: OpenWorkspace, pane: Pane) -> None:
    """Draw the mock results that come next, or else what the thread needs from the user."""
    results = workspace.tool_loops.results(pane)
    are_all_mocked = bool(results) and all(result.source == "mock" for result in results)
    if are_all_mocked and not workspace.tool_loops.is_at_limit(pane):
        markup.show(next_node(results))
        thread_view.unsent(pane, "It goes with these results.")
    else:
        thread_view.open_end(workspace, pane)
