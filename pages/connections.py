"""The Connections page."""

import streamlit as st

from playground.ui import connections

with st.sidebar:
    connection = connections.pick()

with st.container(width=780):
    if connection:
        connections.edit(connection)
    else:
        connections.add()
