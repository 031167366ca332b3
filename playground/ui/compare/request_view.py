"""A pane's request, as Run would send it now."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
    tab, bar = section.bar(name, tabs, {"Changes": len(conversion.changes)})
    with section.box(f"{name}-{tab}"):
        if tab == "Request":
            _remarks(pane, prepared)
            json_view.show(conversion.body, name, editor.places_in_view(workspace, conversion))
        elif tab == "Headers":
            markup.show(request_head(prepared.outgoing().request))
        elif tab == "Changes":
            changes_view.show(conversion.changes, name, conversion.body, remedy=partial(editor.link, workspace, name))
        elif tab == "Lint":
            _findings(page, prepared, name)
        else:
            _code(prepared, name, bar)
            return
    with bar:
        if DIALECTS[pane.dialect].counting and tab == "Request":
            count = actions.if_unchanged(workspace, _count, page, pane)
            actions.icon_button("Count tokens", "calculate", f"count-{pane.key}", count)
        json_view.download_buttons(lambda: prepared.body, name, f"{pane.dialect}-request.json")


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


def _remarks(pane: Pane, prepared: PreparedRequest) -> None:
    counted_digest, count = st.session_state.get(f"count {pane.key}", (None, None))
    if count and counted_digest == prepared.digest:
        _token_count(count, prepared)
    if len(pane.thread.run_keys) > 1:
        markup.note("Run sends this. Later requests are under Sent.")


def _token_count(count: Future[int], prepared: PreparedRequest) -> None:
    if not count.done():
        live_updates.redraw_when(count.done)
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


def _code(prepared: PreparedRequest, name: str, bar: DeltaGenerator) -> None:
    """Draw the request as source code, with the buttons for all of it in `bar`."""
    language = LANGUAGES[choices.pills(f"language-{name}", list(LANGUAGES))]
    call = as_call(prepared)
    short_body = shorten.for_source_code(call.body)
    source = language.write(replace(call, body=short_body))
    markup.show(tag("pre", "source", markdown.highlighted(source[:_MAX_CODE_LENGTH], language.syntax)))
    if short_body != call.body or len(source) > _MAX_CODE_LENGTH:
        markup.note("This is shortened. Copy and download give all of it.")
    with bar:
        json_view.download_buttons(lambda: language.write(call).encode(), name, language.file_name)
