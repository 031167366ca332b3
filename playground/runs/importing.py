"""A request body as the workspace's conversation."""

from dataclasses import replace

from playground.dialects.api import read_request
from playground.dialects.registry import WIRES
from playground.model import edits
from playground.model.jsontext import Json, parse
from playground.model.workspace import Pane, Thread, Workspace
from playground.runs.connections import SIMULATOR
from playground.runs.run import Run


def with_body(workspace: Workspace, body: Json, dialect: str | None = None) -> Workspace:
    """The first pane becomes the body's own dialect and model, so it shows the body unadapted."""
    conversation = edits.with_thinking_bound(read_request(body, dialect))
    assert conversation.origin
    wire, panes = WIRES[conversation.origin.dialect], [replace(pane, thread=Thread()) for pane in workspace.panes]
    same = next((pane for pane in panes if pane.dialect == wire.dialect), None)
    kin = same or next((pane for pane in panes if WIRES[pane.dialect].vendor == wire.vendor), None)
    own = Pane(wire.dialect, conversation.origin.model or wire.default_model, kin.connection if kin else None)
    others = [pane for pane in panes if pane is not (kin or panes[-1])]
    mocks = {tool.key: kept for tool in conversation.tools if (kept := workspace.mocks_of(tool.name))}
    return Workspace(conversation, (own, *others), mocks=mocks, most_rounds=workspace.most_rounds)


def with_loop(workspace: Workspace, first: Run, thread: Thread) -> Workspace:
    """A recorded loop: its first request becomes the conversation, and the first pane holds the rest."""
    opened = with_body(workspace, parse(first.request.text), first.request.dialect)
    after = next((message.key for message in opened.conversation.messages[-1:]), None)
    thread = Thread(after, thread.turns[len(first.said) :])
    connection = SIMULATOR if first.request.simulated else opened.panes[0].connection
    return opened.with_pane(opened.panes[0].key, thread=thread, connection=connection)
