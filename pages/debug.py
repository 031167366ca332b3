"""The Debug page."""

import streamlit as st

from playground.server.services import services
from playground.ui.debug import body_view, seen, sources
from playground.ui.debug.page import DebugPage

app = services()
page = DebugPage(
    debug=app.debug,
    registry=app.registry,
    keyring=app.keyring,
    vault=app.vault,
    runner=app.runner,
    history=app.history,
    costs=app.costs,
    workspaces=app.workspaces,
)

view = seen.take_view(page.debug)

with st.sidebar:
    sources.draw(page)

body_view.draw(page, view)
