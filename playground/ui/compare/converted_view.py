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
from playground.runs.parsed_run import ParsedRun
from playground.runs.prepared import PreparedRequest
from playground.ui.widgets import changes_view, choices, events_view, json_view, markup, section, status_view
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, pane: Pane, prepared: PreparedRequest) -> None:
    others = [dialect for dialect in DIALECTS.values() if dialect.name != pane.dialect]
    titles = {
        dialect.title: dialect
        for dialect in sorted(others, key=lambda dialect: dialect.vendor == DIALECTS[pane.dialect].vendor)
    }
    with st.container(key=f"target-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(markup.tag("div", "note", "As"), width="content")
        dialect = titles[choices.pills(f"target-{pane.key}-{pane.dialect}", list(titles))]
        model = _model(workspace, pane, dialect)
        markup.show(markup.tag("div", "note", "for ", markup.escape(model)), width="content")
    runs, is_stale = workspace.threads.runs(pane), workspace.threads.is_stale(pane)
    is_later = bool(runs) and bool(runs[-1].run.follows or runs[-1].run.said) and not is_stale
    body = (
        is_later and parse_object(runs[-1].run.request.text)
    ) or prepared.conversion.body  # the one that was answered
    try:
        request = convert(body, dialect.name, source=pane.dialect, model=model)
    except InputError as error:
        markup.callout("error", str(error))
        return
    for problem in request.problems[:1]:
        markup.callout("warning", problem)
    _conversion(request, lambda: body, f"converted-request-{pane.key}", ["Request"], dialect)
    _response(pane, runs, dialect, is_stale=is_stale)


def _model(workspace: OpenWorkspace, pane: Pane, dialect: Dialect) -> str:
    """The pane's own if that API serves it, or else that of a pane which speaks it."""
    facts = catalog.find(pane.model)
    if facts and facts.vendor == dialect.vendor and not facts.only_on:
        return pane.model
    peers = (other.model for other in workspace.value.panes if other.dialect == dialect.name)
    return next(peers, dialect.default_model)


def _response(pane: Pane, runs: list[ParsedRun], dialect: Dialect, *, is_stale: bool) -> None:
    name = f"converted-response-{pane.key}"
    if not runs or not runs[-1].run.done:
        section.bar(name, ["Response"])
        with section.box(name):
            markup.empty("The reply appears here once it has ended." if runs else "Run to see the reply converted.")
        return
    reply = runs[-1].reply
    written, as_read = write_reply(reply, dialect.name), lambda: write_reply(reply, runs[-1].run.request.dialect).body
    tab, box = _conversion(written, as_read, name, ["Response", "Events"], dialect)
    if tab == "Events":
        with box:
            events_view.paged([(None, event.decode().rstrip()) for event in write_stream(reply, dialect.name)], name)
    markup.show(markup.tag("div", "status", *status_view.labels(runs[-1], is_stale=is_stale)))


def _conversion(
    conversion: Conversion, source: Callable[[], Json], name: str, tabs: list[str], dialect: Dialect
) -> tuple[str, DeltaGenerator]:
    tab, bar = section.bar(name, [*tabs, "Changes"], {"Changes": len(conversion.changes)})
    with bar:
        json_view.offer(partial(encode, conversion.body, indent=2), name, f"{dialect.name}-{tabs[0].lower()}.json")
    box = section.box(f"{name}-{tab}")
    with box:
        if tab == tabs[0]:
            json_view.show(conversion.body, name)
        elif tab == "Changes":
            changes_view.show(conversion.changes, name, conversion.body, source())
    return tab, box
