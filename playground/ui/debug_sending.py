"""Sending the body on the Debug page, and what came back."""

from functools import partial

import streamlit as st

from playground.dialects.registry import WIRES
from playground.model.secret_text import MASK, has_mask
from playground.server.services import services
from playground.ui import actions, binding, debug_shown, exchange_view, markup, secrets_form


def draw(live: set[str], label: str, connection: str) -> None:
    app = services()
    bench, exchanges = app.bench, app.bench.exchanges
    offered = app.directory.titles(WIRES[bench.case.dialect])
    secrets_form.draw(bench.secrets, bench.verdict.body, "debug")
    if has_mask(bench.case.text):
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
            debug_shown.guarded(partial(setattr, exchanges, "connection")),
            format_func=offered.get,
            label_visibility="collapsed",
        )
        st.button("Stop", on_click=app.runner.stop, args=(live,), disabled=not live)
        send = actions.queued(debug_shown.guarded(lambda: bench.send(bench.connection)))
        key = debug_shown.button_key("send-body")
        st.button("Send", key, type="primary", on_click=send, disabled=bool(live) or not bench.case.text)
    if runs := [exchanges.pasted] if exchanges.pasted else list(filter(None, map(app.runner.get, exchanges.sent))):
        exchange_view.draw(runs, "response-debug", live, is_stale=bench.is_stale)
