"""Sending the body on the Debug page, and what came back."""

from functools import partial

import streamlit as st

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.runs.connections import SIMULATOR
from playground.server.services import services
from playground.ui import actions, binding, exchange_view, markup


def draw(live: set[str], label: str) -> None:
    app = services()
    bench, exchanges = app.bench, app.bench.exchanges
    offered = app.directory.titles(WIRES[bench.case.dialect])
    with st.container(key="send", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        markup.show(markup.tag("div", "note", label), width="content")
        binding.select(
            "Connection",
            "send-to",
            list(offered),
            _connection(),
            partial(setattr, exchanges, "connection"),
            format_func=offered.get,
            label_visibility="collapsed",
        )
        st.button("Stop", on_click=app.runner.stop, args=(live,), disabled=not live)
        send = actions.queued(lambda: bench.send(_connection()))
        st.button("Send", "send-body", type="primary", on_click=send, disabled=bool(live) or not bench.case.text)
    if runs := [exchanges.pasted] if exchanges.pasted else list(filter(None, map(app.runner.get, exchanges.sent))):
        exchange_view.draw(runs, "response-debug", live, is_stale=bench.is_stale)


def _connection() -> str:
    bench, directory = services().bench, services().directory
    wire, chosen = WIRES[bench.case.dialect], bench.exchanges.connection
    if chosen and chosen in directory.titles(wire):
        return chosen
    try:
        return SIMULATOR if bench.case.compatible else directory.choose(None, wire).name
    except InputError:
        return SIMULATOR
