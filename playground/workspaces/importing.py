"""A request body as a workspace's conversation."""

from dataclasses import replace

from playground.connections.connection import SIMULATOR
from playground.dialects.api import read_request
from playground.dialects.registry import DIALECTS
from playground.model import edits
from playground.model.jsontext import Json, parse
from playground.model.workspace import MAX_PANES, Pane, Thread, Workspace
from playground.runs.run import Run


def with_body(workspace: Workspace, body: Json, dialect: str | None = None) -> Workspace:
    """Return the workspace with a body as its conversation.

    The first pane gets the body's own dialect and model, so that it shows the body unadapted. It takes the place of a
    pane of that dialect. If there is none it is added, and only if there is no room does the last pane make way.
    """
    conversation = edits.with_thinking_bound(read_request(body, dialect))
    assert conversation.origin
    definition = DIALECTS[conversation.origin.dialect]
    panes = [replace(pane, thread=Thread()) for pane in workspace.panes]
    same_dialect = next((pane for pane in panes if pane.dialect == definition.name), None)
    same_vendor = same_dialect or next(
        (pane for pane in panes if DIALECTS[pane.dialect].vendor == definition.vendor), None
    )
    connection = same_vendor.connection if same_vendor else None
    own = Pane(definition.name, conversation.origin.model or definition.default_model, connection)
    others = [pane for pane in panes if pane is not same_dialect][: MAX_PANES - 1]
    mocks = {tool.key: workspace.mocks_of(tool.name) for tool in conversation.tools if workspace.mocks_of(tool.name)}
    return Workspace(conversation, (own, *others), mocks=mocks, max_rounds=workspace.max_rounds)


def with_loop(workspace: Workspace, first: Run, thread: Thread) -> Workspace:
    """Return the workspace with a recorded loop: its first request is the conversation, and a pane holds the rest."""
    opened = with_body(workspace, parse(first.request.text), first.request.dialect)
    messages = opened.conversation.messages
    thread = Thread(messages[-1].key if messages else None, thread.turns[len(first.said) :])
    connection = SIMULATOR if first.request.simulated else opened.panes[0].connection
    return opened.with_pane(opened.panes[0].key, thread=thread, connection=connection)
