"""The labels below a setting that say which panes would drop or change it."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.render.html import chip, chips, note, sentence, tag
from playground.runs.prepared import PreparedRequest, settings_of
from playground.runs.preparer import RequestPreparer
from playground.ui.widgets import markup
from playground.workspaces.open_workspace import OpenWorkspace

FIRST_SCHEMA = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}
"""The output schema that a user starts from."""


def draw(
    workspace: OpenWorkspace, preparer: RequestPreparer, name: str, typical: Any, only: Pane | None = None
) -> None:
    """Ask each pane's own writer what it would do with a setting: with its value, or else with a typical one."""
    labels: dict[str, Markup] = {}
    for pane in [only] if only else workspace.value.panes:
        is_set = getattr(settings_of(workspace.conversation, pane), name) is not None
        if not is_set and typical is None:
            continue
        try:
            prepared = (
                workspace.pane_runner.prepared(pane) if is_set else _trial(workspace, preparer, pane, name, typical)
            )
        except InputError:
            continue
        for change in prepared.conversion.changes:
            is_dropped = change.kind == "dropped"
            if change.subject == name and (is_set or is_dropped):
                title = f"Not for {pane.model}" if is_dropped else f"Changed for {pane.model}"
                labels[title] = _label(title, change.message, is_set=is_set)
    if labels:
        markup.show(chips(*labels.values()))


def _trial(workspace: OpenWorkspace, preparer: RequestPreparer, pane: Pane, name: str, value: Any) -> PreparedRequest:
    """Write the smallest request in which the pane has this value for the setting."""
    conversation = workspace.offered
    smallest = conversation.replace(messages=[], tools=conversation.tools[:1])
    overrides = pane.overrides | {name: value}
    if name == "output_format":
        overrides["output_schema"] = FIRST_SCHEMA
    return preparer.write(smallest, replace(pane, overrides=overrides))


def _label(title: str, reason: str, *, is_set: bool) -> Markup:
    if is_set:
        return tag("div", "", chip(title, "warning"), note(sentence(reason)))
    return chip(title, "plain", reason)
