"""The dialog that brings a request body into the editor."""

import streamlit as st

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.model.jsontext import decode
from playground.paste.api import read_paste
from playground.runs.importing import with_body
from playground.server.services import services
from playground.ui import actions, dialogs, markup, opening

_TITLE = "Import a request body"


def open_in_editor(text: str, dialect: str | None) -> None:
    app = services()
    paste = read_paste(text, app.vault.hide)
    if paste.requests[1:]:
        app.bench.take_requests(paste)
        st.session_state["troubles"] = paste.remarks
        opening.go_to("debug")
        actions.queued(st.toast, "There are several requests. Choose one, and press Open in Playground.")()
        return
    if paste.troubles or not paste.requests:
        raise InputError(next(iter(paste.troubles), "There is no request in it."))
    (found,) = paste.requests
    with app.threads.changing():
        app.workspace.replace_all(with_body(app.workspace.value, found.body, dialect or found.dialect))
    for remark in paste.remarks:
        actions.queued(actions.complain, remark)()


def button() -> None:
    actions.icon_button(_TITLE, "upload_file", "import", dialogs.opener(_TITLE))
    dialogs.draw(_TITLE, _dialog, "medium")


def _dialog() -> None:
    markup.note("It takes the place of the conversation, its tools and its settings. Undo brings them back.")
    text = st.text_area("Request body", height=220, key="json-import", placeholder="JSON, curl or SDK code")
    file = st.file_uploader("Or upload a file")
    titles = {None: "Recognise the API"} | {wire.dialect: wire.title for wire in WIRES.values()}
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        dialect = st.selectbox(
            "API", list(titles), format_func=titles.__getitem__, label_visibility="collapsed", width=220
        )
        is_asked = st.button("Import", "send-import", type="primary")
    if is_asked:
        dialogs.finish(lambda: open_in_editor(decode(file.getvalue()) if file else text, dialect))
