"""The Connections page."""

import streamlit as st

from playground.ui.connections import connection_editor

with st.sidebar:
    connection = connection_editor.pick()

with st.container(width=780):
    if connection:
        connection_editor.edit(connection)
    else:
        connection_editor.add()
