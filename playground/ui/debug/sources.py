"""Getting a body onto the Debug page: by pasting it, or by capturing it from a program."""

from functools import partial
from urllib.parse import quote

import streamlit as st

from playground.connections.vault import Vault
from playground.debug.state import DebugState
from playground.model.body_secrets import replace_in_body
from playground.model.errors import InputError
from playground.model.jsontext import decode
from playground.providers.registry import sdk_variables
from playground.render.controls import row
from playground.render.run_rows import run_row
from playground.server.address import app_url
from playground.ui import navigation
from playground.ui.debug import request_list, seen
from playground.ui.debug.page import DebugPage
from playground.ui.widgets import actions, html_view, live_updates, markup, section, text_editor

_MAX_CAPTURES = 12
_SOURCES = ["Paste", "Capture"]
_HINT = "JSON, curl, SDK code, a log line, a response or a stream. Keys are removed, and nothing is run."


def draw(page: DebugPage) -> None:
    debug = page.debug
    has_list = len(debug.listing.entries) > 1
    with st.container(key="sidebar-bar"):
        source = section.tabs("source", ["Requests", *_SOURCES] if has_list else _SOURCES, is_ruled=False)
    if source == "Requests":
        request_list.draw(debug)
    elif source == "Paste":
        _paste(debug, page.vault)
    else:
        _capture(page)


def _paste(debug: DebugState, vault: Vault) -> None:
    number = st.session_state.get("pastes", 0)  # new fields after each paste, so that no key stays in them
    with st.form(f"paste-{number}", border=False), st.container(gap="xsmall"):
        st.text_area("Paste the request", key=f"json-paste-{number}", placeholder=_HINT, height=210)
        read = actions.queued(lambda: _read(debug, vault, st.session_state[f"json-paste-{number}"]))
        st.form_submit_button("Read", key="send-paste", type="primary", on_click=read, width="stretch")
    read_file = actions.queued(_read_file, debug, vault, number)
    st.file_uploader("Or a file, such as a HAR or a batch", key=f"upload-{number}", on_change=read_file)
    if debug.input.text:
        write = seen.guarded(debug, lambda error: debug.change(error=error))
        look = text_editor.Look(placeholder="Paste it to go to the place that it names")
        text_editor.draw("The provider's error", f"provider-error-{debug.request_key}", debug.input.error, write, look)


def _read_file(debug: DebugState, vault: Vault, number: int) -> None:
    if file := st.session_state[f"upload-{number}"]:
        _read(debug, vault, file.getvalue())


def _read(debug: DebugState, vault: Vault, given: str | bytes) -> None:
    """Read pasted text, or the bytes of a file."""
    number = st.session_state.get("pastes", 0)
    try:
        text = given if isinstance(given, str) else decode(given)
        navigation.note_paste(debug, debug.read(text))
    except InputError as error:
        trouble = f"{error} Below is the earlier body." if debug.input.text else str(error)
        navigation.note_paste(debug, [trouble], was_read=False)
        if isinstance(given, str):  # it stays in the field to be mended, but its secrets do not
            st.session_state[f"json-paste-{number}"] = replace_in_body(given, vault.hold)
    else:
        st.session_state["pastes"] = number + 1


def _capture(page: DebugPage) -> None:
    connections = page.registry.active
    name = st.selectbox(
        "Pass requests on to",
        list(connections),
        format_func=lambda name: connections[name].title,
        key="capturing",
        persist_state="session",
    )
    markup.note("Start your program with this. It sends its own key, which is passed on and never kept.")
    variables = sdk_variables(f"{app_url()}/capture/{quote(name, safe='')}/v1", connections[name].vendor)
    st.code("\n".join(f"export {variable}" for variable in variables), language=None, wrap_lines=True)
    revision = page.history.revision
    live_updates.redraw_when(lambda: page.history.revision != revision)
    if captured := page.history.search(origin="capture", limit=_MAX_CAPTURES):
        chosen = next(iter(page.debug.exchanges.sent), None)
        entries = [row(summary.key, run_row(summary), is_open=summary.key == chosen) for summary in captured]
        opening = partial(actions.queued, navigation.run_in_debug, page.debug, page.runner)
        html_view.draw("captured", *entries, actions={summary.key: opening(summary.key) for summary in captured})
    else:
        markup.empty("Waiting for a request…")
