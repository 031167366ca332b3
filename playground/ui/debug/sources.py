"""Getting a body onto the Debug page: by pasting it, or by capturing it from a program."""

from functools import partial
from urllib.parse import quote

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.model.body_secrets import replace_in_body
from playground.model.errors import InputError
from playground.model.jsontext import decode
from playground.paste.found import Found, Unread
from playground.providers.registry import PROVIDERS
from playground.server.address import app_url
from playground.server.services import services
from playground.ui import navigation
from playground.ui.debug import seen
from playground.ui.widgets import actions, binding, choices, live_updates, markup, run_list

_MAX_CAPTURES = 12
_HINT = "JSON, curl, SDK code, a log line, a response or a stream. Keys are removed, and nothing is run."


def draw() -> None:
    with st.container(key="sidebar-bar"):
        source = choices.tabs("source", ["Paste", "Capture"])
    if source == "Paste":
        _paste()
    else:
        _capture()


def _paste() -> None:
    debug, number = services().debug, st.session_state.get("pastes", 0)  # new fields after each, so no key stays
    with st.form(f"results-paste-{number}", border=False), st.container(key="results-paste", gap="xsmall"):
        st.text_area("Paste the request", key=f"json-paste-{number}", placeholder=_HINT)
        read = actions.queued(lambda: _read(st.session_state[f"json-paste-{number}"]))
        st.form_submit_button("Read", key="send-paste", type="primary", on_click=read, width="stretch")
    st.file_uploader(
        "Or a file, such as a HAR or a batch", key=f"upload-{number}", on_change=actions.queued(_read_file, number)
    )
    listing = debug.listing
    if listing.entries[1:]:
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
            seen.guarded(lambda error: debug.change(error=error)),
            placeholder="Paste it to go to the place that it names",
        )


def _title(index: int, entry: Found | Unread) -> str:
    status = f"[{entry.refusal.partition(':')[0]}] " if entry.refusal else ""
    name = f"{entry.custom_id[:40]}: " if entry.custom_id else ""
    return markup.printable(f"{index + 1}. {status}{name}{_gist(entry)}")


def _gist(entry: Found | Unread) -> str:
    if isinstance(entry, Unread):
        return f"unreadable, line {entry.line}"
    dialect = DIALECTS[entry.dialect]
    turns = entry.body.get(dialect.messages_field)
    size = markup.count(len(turns), "message") if isinstance(turns, list) else dialect.title
    return f"{str(entry.body.get('model'))[:40]}, {size}"


def _read_file(number: int) -> None:
    if file := st.session_state[f"upload-{number}"]:
        _read(file.getvalue())


def _read(given: str | bytes) -> None:
    try:
        st.session_state["troubles"] = services().debug.read(given if isinstance(given, str) else decode(given))
    except InputError as error:
        st.session_state["troubles"] = [str(error) + " Below is the earlier body." * bool(services().debug.input.text)]
        if isinstance(given, str):  # it stays in the field to be mended, but its secrets do not
            field = f"json-paste-{st.session_state.get('pastes', 0)}"
            st.session_state[field] = replace_in_body(given, services().vault.hold)
    else:
        st.session_state["pastes"] = st.session_state.get("pastes", 0) + 1


def _capture() -> None:
    app = services()
    connections = app.registry.active
    name = st.selectbox(
        "Pass requests on to",
        list(connections),
        format_func=lambda name: connections[name].title,
        key="capturing",
        persist_state="session",
    )
    url, vendor = f"{app_url()}/capture/{quote(name, safe='')}", connections[name].vendor
    lines = [
        f"export {setup.url_variable}={url}{'/v1' * (key == 'openai')}"
        for key, setup in PROVIDERS.items()
        if vendor in (None, key)
    ]
    markup.note("Start your program with this. It sends its own key, which is passed on and never kept.")
    st.code("\n".join(lines), language=None, wrap_lines=True)
    revision = app.history.revision
    live_updates.redraw_when(lambda: app.history.revision != revision)
    if entries := app.history.search(origin="capture", limit=_MAX_CAPTURES):
        run_list.draw(
            entries,
            next(iter(app.debug.exchanges.sent), None),
            lambda key: actions.queued(navigation.run_in_debug, key)(),
        )
    else:
        markup.empty("Waiting for a request…")
