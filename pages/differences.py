"""The Differences page."""

import streamlit as st

from playground.ui import differences, tab

with st.sidebar:
    topic = differences.pick()

if topic:
    differences.show(topic)
else:
    differences.show_checklist(tab.workspace())
