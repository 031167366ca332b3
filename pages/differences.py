"""The Differences page."""

import streamlit as st

from playground.ui import tab
from playground.ui.differences import guide_view

with st.sidebar:
    topic = guide_view.pick()

if topic:
    guide_view.show(topic)
else:
    guide_view.show_checklist(tab.workspace())
