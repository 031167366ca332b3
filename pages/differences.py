"""The Differences page."""

import streamlit as st

from playground.server.services import services
from playground.ui import tab
from playground.ui.differences import guide_view

app = services()

with st.sidebar:
    topic = guide_view.pick()

if topic:
    guide_view.show(topic, app.workspaces, app.vault)
else:
    guide_view.show_checklist(tab.workspace(), app.workspaces, app.vault)
