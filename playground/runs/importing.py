"""A request body as the workspace's conversation."""

from dataclasses import replace

from playground.dialects.api import read_request
from playground.dialects.registry import WIRES
from playground.model import edits
from playground.model.jsontext import Json
from playground.model.workspace import Pane, Thread, Workspace


def with_body(workspace: Workspace, body: Json, dialect: str | None = None) -> Workspace:
    """The first pane becomes the body's own dialect and model, so it shows the body unadapted."""
    conversation = edits.with_thinking_bound(read_request(body, dialect))
    assert conversation.origin
    wire, panes = WIRES[conversation.origin.dialect], [replace(pane, thread=Thread()) for pane in workspace.panes]
    same = next((pane for pane in panes if pane.dialect == wire.dialect), None)
    kin = same or next((pane for pane in panes if WIRES[pane.dialect].vendor == wire.vendor), None)
    own = Pane(wire.dialect, conversation.origin.model or wire.default_model, kin.connection if kin else None)
    others = [pane for pane in panes if pane is not (kin or panes[-1])]
    return replace(workspace, conversation=conversation, panes=(own, *others))
