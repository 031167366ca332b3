"""The History page."""

import streamlit as st

from playground.server.services import services
from playground.ui.history import run_details, run_list
from playground.ui.history.page import HistoryPage

app = services()
page = HistoryPage(
    history=app.history,
    runner=app.runner,
    costs=app.costs,
    database=app.database,
    workspaces=app.workspaces,
    delete_runs=app.delete_runs,
    load_debug=lambda: app.debug,
)

with st.sidebar:
    key = run_list.draw(page)

run_details.draw(page, key)
