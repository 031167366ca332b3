"""Sending the body on the Debug page, and what came back."""

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.model.secret_text import MASK, has_mask
from playground.ui.debug import seen
from playground.ui.debug.page import DebugPage
from playground.ui.widgets import actions, binding, markup, run_view, secrets_form


def draw(page: DebugPage, live: set[str], label: str, connection: str) -> None:
    debug = page.debug
    exchanges = debug.exchanges
    titles = page.registry.titles(DIALECTS[debug.input.dialect])

    def choose(name: str) -> None:
        exchanges.connection = name

    secrets_form.draw(debug.secrets, debug.diagnosis.body, "debug", page.keyring, page.vault)
    if has_mask(debug.input.text):
        markup.callout(
            "warning", f"`{MASK}` in this body may stand for a secret that was removed. It is sent as it is."
        )
    markup.note(label)
    with st.container(key="send", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        binding.select(
            "Connection",
            "send-to",
            list(titles),
            connection,
            seen.guarded(debug, choose),
            format_func=titles.get,
            label_visibility="collapsed",
        )
        if live:
            st.button("Stop", on_click=page.runner.stop, args=(live,))
        else:
            send = actions.queued(seen.guarded(debug, lambda: debug.send(debug.connection)))
            st.button(
                "Send", seen.button_key("send-body"), type="primary", on_click=send, disabled=not debug.input.text
            )
    if exchanges.pasted:
        runs = [exchanges.pasted]
    else:
        runs = [parsed for parsed in map(page.runner.get, exchanges.sent) if parsed]
    if runs:
        run_view.draw(runs, "response-debug", live, page.costs, is_stale=debug.is_stale)
