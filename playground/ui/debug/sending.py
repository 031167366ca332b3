"""Sending the body on the Debug page, and what came back."""

from functools import partial

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.model.secret_text import MASK, has_mask
from playground.server.services import services
from playground.ui.debug import seen
from playground.ui.widgets import actions, binding, markup, run_view, secrets_form


def draw(live: set[str], label: str, connection: str) -> None:
    app = services()
    debug, exchanges = app.debug, app.debug.exchanges
    offered = app.registry.titles(DIALECTS[debug.input.dialect])
    secrets_form.draw(debug.secrets, debug.diagnosis.body, "debug")
    if has_mask(debug.input.text):
        markup.callout(
            "warning", f"`{MASK}` in this body may stand for a secret that was removed. It is sent as it is."
        )
    with st.container(key="send", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        markup.show(markup.tag("div", "note", label), width="content")
        binding.select(
            "Connection",
            "send-to",
            list(offered),
            connection,
            seen.guarded(partial(setattr, exchanges, "connection")),
            format_func=offered.get,
            label_visibility="collapsed",
        )
        st.button("Stop", on_click=app.runner.stop, args=(live,), disabled=not live)
        send = actions.queued(seen.guarded(lambda: debug.send(debug.connection)))
        key = seen.button_key("send-body")
        st.button("Send", key, type="primary", on_click=send, disabled=bool(live) or not debug.input.text)
    if runs := [exchanges.pasted] if exchanges.pasted else list(filter(None, map(app.runner.get, exchanges.sent))):
        run_view.draw(runs, "response-debug", live, is_stale=debug.is_stale)
