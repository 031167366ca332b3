"""Getting a body onto the Debug page: by pasting it, or by capturing it from a program."""

from functools import partial
from urllib.parse import quote

import streamlit as st

from playground.connections.vault import Vault
from playground.debug.state import DebugState
from playground.dialects.registry import DIALECTS
from playground.model.body_secrets import replace_in_body
from playground.model.errors import InputError
from playground.model.jsontext import decode
from playground.paste.found import Found, Unread
from playground.providers.registry import sdk_variables
from playground.render import numbers
from playground.render.html import printable
from playground.server.address import app_url
from playground.ui import navigation
from playground.ui.debug import seen
from playground.ui.debug.page import DebugPage
from playground.ui.widgets import actions, binding, choices, live_updates, markup, rows

_MAX_CAPTURES = 12
_HINT = "JSON, curl, SDK code, a log line, a response or a stream. Keys are removed, and nothing is run."


def draw(page: DebugPage) -> None:
    with st.container(key="sidebar-bar"):
        source = choices.tabs("source", ["Paste", "Capture"])
    if source == "Paste":
        _paste(page.debug, page.vault)
    else:
        _capture(page)


def _paste(debug: DebugState, vault: Vault) -> None:
    number = st.session_state.get("pastes", 0)  # new fields after each paste, so that no key stays in them
    with st.form(f"results-paste-{number}", border=False), st.container(key="results-paste", gap="xsmall"):
        st.text_area("Paste the request", key=f"json-paste-{number}", placeholder=_HINT)
        read = actions.queued(lambda: _read(debug, vault, st.session_state[f"json-paste-{number}"]))
        st.form_submit_button("Read", key="send-paste", type="primary", on_click=read, width="stretch")
    read_file = actions.queued(_read_file, debug, vault, number)
    st.file_uploader("Or a file, such as a HAR or a batch", key=f"upload-{number}", on_change=read_file)
    listing = debug.listing
    if len(listing.entries) > 1:
        binding.select(
            f"{len(listing.entries):,} requests found",
            f"found-{listing.key}",
            list(range(len(listing.entries))),
            debug.chosen,
            partial(debug.choose, listing),
            format_func=lambda index: _title(index, listing.entries[index]),
        )
    if debug.input.text:
        binding.bound(
            st.text_area,
            "The provider's error",
            "provider-error",
            debug.input.error,
            seen.guarded(debug, lambda error: debug.change(error=error)),
            placeholder="Paste it to go to the place that it names",
        )


def _title(index: int, entry: Found | Unread) -> str:
    status = f"[{entry.refusal.partition(':')[0]}] " if entry.refusal else ""
    name = f"{entry.custom_id[:40]}: " if entry.custom_id else ""
    return printable(f"{index + 1}. {status}{name}{_gist(entry)}")


def _gist(entry: Found | Unread) -> str:
    if isinstance(entry, Unread):
        return f"unreadable, line {entry.line}"
    dialect = DIALECTS[entry.dialect]
    turns = entry.body.get(dialect.messages_field)
    size = numbers.count(len(turns), "message") if isinstance(turns, list) else dialect.title
    return f"{str(entry.body.get('model'))[:40]}, {size}"


def _read_file(debug: DebugState, vault: Vault, number: int) -> None:
    if file := st.session_state[f"upload-{number}"]:
        _read(debug, vault, file.getvalue())


def _read(debug: DebugState, vault: Vault, given: str | bytes) -> None:
    """Read pasted text, or the bytes of a file."""
    number = st.session_state.get("pastes", 0)
    try:
        text = given if isinstance(given, str) else decode(given)
        navigation.note_paste_troubles(debug, debug.read(text))
    except InputError as error:
        trouble = f"{error} Below is the earlier body." if debug.input.text else str(error)
        navigation.note_paste_troubles(debug, [trouble])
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
        rows.runs(captured, chosen, partial(actions.enqueue, navigation.run_in_debug, page.debug, page.runner))
    else:
        markup.empty("Waiting for a request…")
