"""A pane's request and response as another dialect would have them."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground import catalog
from playground.dialects.api import convert, write_reply, write_stream
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
from playground.model.changes import Conversion
from playground.model.errors import InputError
from playground.model.jsontext import Json, encode, parse_object
from playground.model.workspace import Pane
from playground.render.html import note, tag
from playground.render.status import run_labels
from playground.runs.parsed_run import ParsedRun
from playground.runs.prepared import PreparedRequest
from playground.runs.run import Run
from playground.ui.widgets import changes_view, choices, json_view, markup, run_view, section
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, pane: Pane, prepared: PreparedRequest) -> None:
    others = [dialect for dialect in DIALECTS.values() if dialect.name != pane.dialect]
    others.sort(key=lambda dialect: dialect.vendor == DIALECTS[pane.dialect].vendor)  # other vendors first
    titles = {dialect.title: dialect for dialect in others}
    st.space("xxsmall")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(note("As"), width="content")
        dialect = titles[choices.pills(f"target-{pane.key}-{pane.dialect}", list(titles))]
        model = _model(workspace, pane, dialect)
        markup.show(note(f"for {model}"), width="content")
    runs = workspace.pane_runner.runs(pane)
    is_stale = workspace.pane_runner.is_stale(pane)
    body = prepared.conversion.body
    if runs and not is_stale:
        body = _later_request(runs[-1].run) or body
    try:
        request = convert(body, dialect.name, source=pane.dialect, model=model)
    except InputError as error:
        markup.callout("error", str(error))
        return
    if request.problems:
        markup.callout("warning", request.problems[0])
    _conversion(request, lambda: body, f"converted-request-{pane.key}", ["Request"], dialect)
    _response(pane, runs, dialect, is_stale=is_stale)


def _later_request(run: Run) -> Json | None:
    """Return the body that a run answered, if that holds more than the shared conversation."""
    return parse_object(run.request.text) if run.follows or run.said else None


def _model(workspace: OpenWorkspace, pane: Pane, dialect: Dialect) -> str:
    """Choose the model to convert for: the pane's own if the dialect serves it, or else that of a pane in it."""
    facts = catalog.find(pane.model)
    if facts and facts.vendor == dialect.vendor and not facts.only_on:
        return pane.model
    peers = (other.model for other in workspace.value.panes if other.dialect == dialect.name)
    return next(peers, dialect.default_model)


def _response(pane: Pane, runs: list[ParsedRun], dialect: Dialect, *, is_stale: bool) -> None:
    name = f"converted-response-{pane.key}"
    if not runs or not runs[-1].run.done:
        section.tabs(name, ["Response"])
        with section.box(name):
            markup.empty("The reply appears here once it has ended." if runs else "Run to see the reply converted.")
        return
    reply = runs[-1].reply

    def as_read() -> Json:
        return write_reply(reply, runs[-1].run.request.dialect).body

    written = write_reply(reply, dialect.name)
    tab, box = _conversion(written, as_read, name, ["Response", "Events"], dialect)
    if tab == "Events":
        with box:
            events = [(None, event.decode().rstrip()) for event in write_stream(reply, dialect.name)]
            run_view.paged_events(events, name)
    markup.show(tag("div", "status", run_labels(runs[-1], is_stale=is_stale)))


def _conversion(
    conversion: Conversion, source: Callable[[], Json], name: str, tabs: list[str], dialect: Dialect
) -> tuple[str, DeltaGenerator]:
    """Draw a converted body and its changes. Return the chosen tab, and the box for a tab that the caller draws."""
    with section.tabbed(name, [*tabs, "Changes"], {"Changes": len(conversion.changes)}) as bar:
        bar.add_downloads(partial(encode, conversion.body, indent=2), name, f"{dialect.name}-{tabs[0].lower()}.json")
    tab = bar.tab
    box = section.box(f"{name}-{tab}")
    with box:
        if tab == tabs[0]:
            json_view.show(conversion.body, name, places=conversion.places)
        elif tab == "Changes":
            changes_view.show(conversion.changes, name, conversion.body, source())
    return tab, box
