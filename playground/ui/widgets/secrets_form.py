"""Asking for the secrets behind a body's placeholders, where they are no longer known."""

import streamlit as st

from playground.connections.vault import Vault
from playground.model.errors import InputError
from playground.model.jsontext import Json, leaves, pointer_to
from playground.store.keys import Keyring
from playground.ui.widgets import actions, markup


def draw(secrets: dict[str, str], body: Json | None, name: str, keyring: Keyring, vault: Vault) -> None:
    """Draw a field for each of `secrets` that is empty."""
    lost = [placeholder for placeholder, secret in secrets.items() if not secret]
    if not lost:
        return
    cause = "cannot be read from the keyring" if keyring.has_unreadable else "is not on this machine"
    with st.form(f"secrets-{name}-{lost[0]}", clear_on_submit=True), st.container(gap="xsmall"):
        markup.callout("warning", f"A secret in this request {cause}. Nothing is sent until you enter it.")
        fields = {placeholder: f"secret-{name}-{placeholder}" for placeholder in lost}
        for placeholder, key in fields.items():
            st.text_input(markup.label(_title(placeholder, body)), type="password", key=key, autocomplete="off")
        st.form_submit_button("Use it", size="small", on_click=actions.queued(_save, vault, fields))


def _title(placeholder: str, body: Json | None) -> str:
    paths = (path for path, value in leaves(body) if isinstance(value, str) and placeholder in value)
    path = next(paths, None)
    return f"Secret at {pointer_to(path)}" if path else f"Secret for ${placeholder}"


def _save(vault: Vault, fields: dict[str, str]) -> None:
    given = {placeholder: st.session_state[key].strip() for placeholder, key in fields.items()}
    if not any(given.values()):
        raise InputError("Paste the secret first.")
    for placeholder, secret in given.items():
        if secret:
            vault.put(placeholder, secret)
