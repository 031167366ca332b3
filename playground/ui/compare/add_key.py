"""The dialog in which a pane that answers from the simulator gets its vendor's key."""

from functools import partial

import streamlit as st

from playground.connections import urls
from playground.connections.connection import Credentials
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.providers.registry import vendor_of
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import dialogs, markup

_TITLE = "Add a key"
_CHOSEN = "pane that gets a key"


def open_for(pane: Pane) -> None:
    st.session_state[_CHOSEN] = pane.key
    dialogs.opener(_TITLE)()


def is_offered(page: ComparePage, pane: Pane) -> bool:
    """Return whether the pane's vendor lacks a key."""
    return not page.registry.credentials(page.registry.get(vendor_of(pane.dialect).name))


def draw(page: ComparePage) -> None:
    if pane := page.workspace.value.pane(st.session_state.get(_CHOSEN, "")):
        dialogs.draw(_TITLE, partial(_form, page, pane))


def _form(page: ComparePage, pane: Pane) -> None:
    connection = page.registry.get(vendor_of(pane.dialect).name)
    origin = urls.origin(page.registry.base_url(connection))
    if trouble := page.keyring.trouble:
        markup.callout("warning", f"{trouble} A key that you save here lasts only until the app stops.")
        markup.note(f"It is sent only to `{origin}`.")
    else:
        markup.note(f"It is kept in the OS keyring, and sent only to `{origin}`.")
    with st.form("add-key", clear_on_submit=True, border=False):
        key = st.text_input(f"{connection.title} API key", type="password", autocomplete="off")
        if st.form_submit_button("Save the key", type="primary"):
            dialogs.finish(partial(_save, page, pane, key.strip(), connection.base_url))
    markup.note(f"Run then sends to {connection.title}, at its prices. For other servers, see the Connections page.")


def _save(page: ComparePage, pane: Pane, key: str, base_url: str) -> None:
    if not key:
        raise InputError("Paste a key first.")
    page.keyring.try_again()
    page.registry.save_credentials(vendor_of(pane.dialect).name, Credentials(key), base_url)
    if pane.connection is not None:
        page.workspace.update_pane(pane.key, connection=None)
