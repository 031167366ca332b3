"""A pane's request, as Run would send it now."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.export import LANGUAGES
from playground.model.errors import PlaygroundError
from playground.model.workspace import Pane
from playground.render import markdown, numbers, shorten
from playground.render.findings import finding_explanation
from playground.render.html import tag
from playground.render.http import request_head
from playground.render.json import json_excerpt
from playground.runs.exporting import as_call
from playground.runs.prepared import PreparedRequest
from playground.runs.queries import count_tokens
from playground.ui import navigation
from playground.ui.compare import editor
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import (
    actions,
    changes_view,
    choices,
    findings_view,
    json_view,
    live_updates,
    markup,
    section,
)

_MAX_CODE_LENGTH = 20_000


def draw(page: ComparePage, pane: Pane, prepared: PreparedRequest) -> None:
    workspace = page.workspace
    name = f"request-{pane.key}"
    conversion = prepared.conversion
    tabs = ["Request", "Headers", "Changes", "Lint", "Code"]
    with section.tabbed(name, tabs, {"Changes": len(conversion.changes)}) as bar, section.box(f"{name}-{bar.tab}"):
        if bar.tab == "Code":
            _code(prepared, name, bar)
        elif bar.tab == "Request":
            json_view.show(conversion.body, name, editor.places_in_view(workspace, conversion), conversion.places)
            if len(pane.thread.run_keys) > 1:
                markup.note("Run starts with this request. The later ones are under Sent, below.")
            if DIALECTS[pane.dialect].counting:
                bar.add_button("Count tokens", actions.if_unchanged(workspace, _count, page, pane), "calculate")
        elif bar.tab == "Headers":
            markup.show(request_head(prepared.outgoing().request))
        elif bar.tab == "Changes":
            changes_view.show(conversion.changes, name, conversion.body, remedy=partial(editor.link, workspace, name))
        else:
            _findings(page, prepared, name)
        if bar.tab != "Code":
            bar.add_downloads(lambda: prepared.body, name, f"{pane.dialect}-request.json")
    counted_digest, count = st.session_state.get(f"count {pane.key}", (None, None))
    with st.container(gap=None):  # it is there even when empty, so that what follows keeps its place
        if bar.tab == "Request" and count and counted_digest == prepared.digest:
            _token_count(count, prepared)


def _findings(page: ComparePage, prepared: PreparedRequest, name: str) -> None:
    def open_in_debug() -> None:
        navigation.request_in_debug(page.load_debug(), prepared.outgoing().request)

    body = prepared.conversion.body
    if not prepared.findings:
        markup.empty("Lint finds nothing that a provider would refuse.")
    if finding := findings_view.choose(prepared.findings, f"findings-{name}"):
        markup.show(finding_explanation(finding, body))
        markup.show(json_excerpt(body, finding.pointer) if finding.pointer else "")
        st.button("Open it in Debug", f"debug-{name}", size="small", on_click=actions.queued(open_in_debug))


def _token_count(count: Future[int], prepared: PreparedRequest) -> None:
    if not count.done():
        live_updates.redraw_when_done(count)
        markup.note("Counting the tokens…")
        return
    try:
        tokens = numbers.count(count.result(), "input token")
    except PlaygroundError as error:
        markup.callout("error", str(error))
        return
    by = "the simulator" if prepared.endpoint.is_simulator else prepared.endpoint.connection.title
    markup.note(f"{tokens}, as counted by {by}.")


def _count(page: ComparePage, pane: Pane) -> None:
    """Count the tokens in the background, so that the page stays usable while a server takes its time."""
    workspace = page.workspace
    prepared = workspace.pane_runner.prepared(workspace.value.pane(pane.key) or pane)
    count = count_tokens(page.background, prepared)
    st.session_state[f"count {pane.key}"] = (prepared.digest, count)


def _code(prepared: PreparedRequest, name: str, bar: section.Bar) -> None:
    """Draw the request as source code, with the buttons for all of it in `bar`."""
    language = LANGUAGES[choices.pills(f"language-{name}", list(LANGUAGES))]
    call = as_call(prepared)
    short_body = shorten.for_source_code(call.body)
    source = language.write(replace(call, body=short_body))
    markup.show(tag("pre", "source", markdown.highlighted(source[:_MAX_CODE_LENGTH], language.syntax)))
    if short_body != call.body or len(source) > _MAX_CODE_LENGTH:
        markup.note("This is shortened. Copy and download give all of it.")
    bar.add_downloads(lambda: language.write(call).encode(), name, language.file_name)
