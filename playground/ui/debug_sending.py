"""Sending the body on the Debug page, and what came back."""

from functools import partial

import streamlit as st

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.runs.case import Case
from playground.runs.connections import SIMULATOR
from playground.server.services import services
from playground.ui import actions, binding, exchange_view, markup


def draw(live: set[str], label: str) -> None:
    app = services()
    bench, exchanges = app.bench, app.bench.exchanges
    offered = _connections(bench.case)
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


def _connections(case: Case) -> dict[str, str]:
    """The titles of those that speak its API, by name."""
    connections, vendor = services().directory.connections, WIRES[case.dialect].vendor
    return {name: found.title for name, found in connections.items() if found.vendor in (None, vendor)}


def _connection() -> str:
    case, chosen = services().bench.case, services().bench.exchanges.connection
    if chosen and chosen in _connections(case):
        return chosen
    try:
        return SIMULATOR if case.compatible else services().directory.choose(None, WIRES[case.dialect]).name
    except InputError:
        return SIMULATOR
