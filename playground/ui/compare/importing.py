"""The dialog that brings a request body into the editor."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from playground.connections.vault import Vault
from playground.debug.listing import remarks_beside_the_list
from playground.debug.state import DebugState
from playground.dialects.registry import DIALECTS
from playground.model.body_secrets import replace_in_body
from playground.model.errors import InputError
from playground.model.jsontext import decode
from playground.model.workspace import MAX_PANES
from playground.paste.api import read_paste
from playground.ui import navigation
from playground.ui.widgets import actions, dialogs, markup
from playground.workspaces.importing import with_body
from playground.workspaces.open_workspace import OpenWorkspace

_TITLE = "Import a request body"


def open_in_editor(
    workspace: OpenWorkspace, vault: Vault, load_debug: Callable[[], DebugState], text: str, dialect: str | None
) -> None:
    """Put a pasted request in place of the conversation. Several requests go to the Debug page, to choose from."""
    paste = read_paste(text, vault.keep)
    if len(paste.requests) > 1:
        debug = load_debug()
        debug.take_requests(paste)
        navigation.note_paste(debug, remarks_beside_the_list(paste))
        navigation.go_to("debug")
        actions.enqueue(st.toast, "There are several requests. Choose one, and press Open in Playground.")
        return
    if paste.troubles:
        raise InputError(paste.troubles[0])
    if not paste.requests:
        raise InputError("There is no request in it.")
    found = paste.requests[0]
    before = workspace.value.panes
    workspace.update_undoably(partial(with_body, body=found.body, dialect=dialect or found.dialect))
    if len(before) == MAX_PANES and workspace.value.panes[0].dialect not in {pane.dialect for pane in before}:
        remark = f"The pane for {before[-1].model} made way for the request's own API. Undo brings it back."
        actions.enqueue(st.toast, markup.label(remark), duration="long")
    for remark in paste.remarks:
        actions.enqueue(actions.complain, remark)


def button(workspace: OpenWorkspace, vault: Vault, load_debug: Callable[[], DebugState]) -> None:
    actions.icon_button(_TITLE, "upload_file", "import", dialogs.opener(_TITLE))
    dialogs.draw(_TITLE, partial(_dialog, workspace, vault, load_debug), "medium")


def _take_text(vault: Vault) -> None:
    """Take the text from its field, and leave it there without its secrets in case it is refused."""
    text = st.session_state["json-import"]
    st.session_state["text to import"] = text
    st.session_state["json-import"] = replace_in_body(text, vault.hold)


def _dialog(workspace: OpenWorkspace, vault: Vault, load_debug: Callable[[], DebugState]) -> None:
    markup.note("It takes the place of the conversation, its tools and its settings. Undo brings them back.")
    titles = {None: "Recognise the API"} | {definition.name: definition.title for definition in DIALECTS.values()}
    with st.form("import", border=False):
        st.text_area("Request body", height=220, key="json-import", placeholder="JSON, curl or SDK code")
        file = st.file_uploader("Or upload a file")
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            dialect = st.selectbox(
                "API", list(titles), format_func=titles.__getitem__, label_visibility="collapsed", width=220
            )
            st.form_submit_button("Import", key="send-import", type="primary", on_click=partial(_take_text, vault))
    text = st.session_state.pop("text to import", None)

    def import_request() -> None:
        open_in_editor(workspace, vault, load_debug, decode(file.getvalue()) if file else text, dialect)

    if text is not None:
        dialogs.finish(import_request)
