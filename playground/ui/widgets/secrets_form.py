"""Entering the secrets behind a body's placeholders, where they are no longer known."""

import streamlit as st

from playground.connections.vault import Vault
from playground.model.errors import InputError
from playground.model.jsontext import Json, leaves, pointer_to
from playground.model.secret_text import PLACEHOLDER
from playground.store.keys import Keyring
from playground.ui.widgets import actions, markup

_ENTERED = "entered secrets"
_MAX_CONTEXT_LENGTH = 60


def draw(secrets: dict[str, str], body: Json | None, name: str, keyring: Keyring, vault: Vault) -> None:
    """Ask for those of `secrets` that are empty, and let the user correct those that this tab has entered.

    No other can be replaced here, since other workspaces and runs may rely on it.
    """
    if not secrets:
        return
    entered = st.session_state.get(_ENTERED, set())
    enterable = {placeholder: secret for placeholder, secret in secrets.items() if not secret or placeholder in entered}
    is_any_lost = not all(secrets.values())
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if is_any_lost:
            cause = "cannot be read from the keyring" if keyring.has_unreadable else "is not known"
            markup.callout("warning", f"A secret in this request {cause}. Nothing is sent until you enter it.")
        else:
            markup.note("Each `$PLAYGROUND_SECRET_…` is filled in only as the request is sent.")
        if enterable:
            label = "Enter" if is_any_lost else "Correct"
            with st.popover(label, type="secondary" if is_any_lost else "tertiary", key=f"secrets-{name}-{label}"):
                _form(enterable, body, name, vault)


def _form(secrets: dict[str, str], body: Json | None, name: str, vault: Vault) -> None:
    fields = {placeholder: f"secret-{name}-{placeholder}" for placeholder in secrets}
    with st.form(f"secrets-form-{name}", clear_on_submit=True, border=False, width=420):
        for placeholder, key in fields.items():
            title = markup.label(_title(placeholder, body))
            hint = "Entered. Leave it empty to keep it" if secrets[placeholder] else "Paste it"
            st.text_input(title, type="password", key=key, autocomplete="off", placeholder=hint)
        st.form_submit_button("Use it", on_click=actions.queued(_save, vault, fields))


def _title(placeholder: str, body: Json | None) -> str:
    """Name a secret by its field, and by the text before it if it is only a part of that field."""
    for path, value in leaves(body):
        if isinstance(value, str) and placeholder in value:
            before = PLACEHOLDER.sub("…", value.partition(f"${placeholder}")[0]).strip()
            if len(before) > _MAX_CONTEXT_LENGTH:
                before = "…" + before[-_MAX_CONTEXT_LENGTH:]
            return f"Secret at {pointer_to(path)}" + (f", after {before}" if before else "")
    return f"Secret for ${placeholder}"


def _save(vault: Vault, fields: dict[str, str]) -> None:
    given = {placeholder: st.session_state[key].strip() for placeholder, key in fields.items()}
    if not any(given.values()):
        raise InputError("Paste the secret first.")
    for placeholder, secret in given.items():
        if secret:
            vault.put(placeholder, secret)
            st.session_state.setdefault(_ENTERED, set()).add(placeholder)
