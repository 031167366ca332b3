"""A pane's request, as Run would send it now."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.export import LANGUAGES
from playground.model.errors import PlaygroundError
from playground.model.workspace import Pane
from playground.runs.exporting import as_call
from playground.runs.prepared import PreparedRequest
from playground.runs.queries import count_tokens
from playground.server.services import services
from playground.ui import navigation
from playground.ui.compare import editor
from playground.ui.widgets import (
    actions,
    changes_view,
    choices,
    findings_view,
    json_view,
    live_updates,
    markdown,
    markup,
    run_view,
    section,
)
from playground.workspaces.open_workspace import OpenWorkspace

_BASE64 = re.compile(r"([A-Za-z0-9+/]{24})[A-Za-z0-9+/]{400,}=*")
_CODE_SHOWN = 20_000
_ITEMS_SHOWN = 8


def draw(workspace: OpenWorkspace, pane: Pane, prepared: PreparedRequest) -> None:
    name, conversion = f"request-{pane.key}", prepared.conversion
    tab, bar = section.bar(
        name, ["Request", "Headers", "Changes", "Lint", "Code"], {"Changes": len(conversion.changes)}
    )
    offered: tuple[Callable[[], bytes], str] = lambda: prepared.body, f"{pane.dialect}-request.json"
    with section.box(f"{name}-{tab}"):
        if tab == "Request":
            _remarks(pane, prepared)
            json_view.show(conversion.body, name, editor.places_in_view(workspace, conversion))
        elif tab == "Headers":
            markup.show(run_view.request_head(prepared.outgoing().request))
        elif tab == "Changes":
            changes_view.show(conversion.changes, name, conversion.body, remedy=partial(editor.link, workspace, name))
        elif tab == "Lint":
            _findings(prepared, name)
        else:
            offered = _code(prepared, name)
    with bar:
        if DIALECTS[pane.dialect].counting and tab == "Request":
            count = actions.if_unchanged(workspace, _count, workspace, pane)
            actions.icon_button("Count tokens", "calculate", f"count-{pane.key}", count)
        json_view.offer(offered[0], name, offered[1])


def _findings(prepared: PreparedRequest, name: str) -> None:
    if not prepared.findings:
        markup.empty("Lint finds nothing that a provider would refuse.")
    if finding := findings_view.choose(prepared.findings, f"findings-{name}"):
        findings_view.explain(finding, prepared.conversion.body)
        markup.show(json_view.excerpt(prepared.conversion.body, finding.pointer) if finding.pointer else "")
        st.button(
            "Open it in Debug",
            f"debug-{name}",
            size="small",
            on_click=actions.queued(navigation.request_in_debug, prepared),
        )


def _remarks(pane: Pane, prepared: PreparedRequest) -> None:
    counted, count = st.session_state.get(f"count {pane.key}", (None, None))
    if count and counted == prepared.digest:
        _token_count(count, prepared)
    if len(pane.thread.run_keys) > 1:
        markup.note("Run sends this. Later requests are under Sent.")


def _token_count(count: Future[int], prepared: PreparedRequest) -> None:
    if not count.done():
        live_updates.redraw_when(count.done)
        markup.note("Counting the tokens…")
        return
    try:
        tokens = markup.count(count.result(), "input token")
    except PlaygroundError as error:
        markup.callout("error", str(error))
        return
    by = "the simulator" if prepared.endpoint.is_simulator else prepared.endpoint.connection.title
    markup.note(f"{tokens}, as counted by {by}.")


def _count(workspace: OpenWorkspace, pane: Pane) -> None:
    """Count in the background, so that the page stays usable while a server takes its time."""
    prepared = workspace.threads.prepared(workspace.value.pane(pane.key) or pane)
    st.session_state[f"count {pane.key}"] = prepared.digest, count_tokens(services().background, prepared)


def _code(prepared: PreparedRequest, name: str) -> tuple[Callable[[], bytes], str]:
    language, call = LANGUAGES[choices.pills(f"language-{name}", list(LANGUAGES))], as_call(prepared)
    short = _shortened(call.body)
    shown = language.write(replace(call, body=short))
    markup.show(markup.tag("pre", "source", markdown.highlighted(shown[:_CODE_SHOWN], language.syntax)))
    if short != call.body or len(shown) > _CODE_SHOWN:
        markup.note("This is shortened. Copy and download give all of it.")
    return lambda: language.write(call).encode(), language.file_name


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(item) for name, item in value.items()}
    if isinstance(value, list):
        return [*map(_shortened, value[:_ITEMS_SHOWN]), *["…"] * (len(value) > _ITEMS_SHOWN)]
    return _BASE64.sub(r"\1…", value[:_CODE_SHOWN]) if isinstance(value, str) else value
