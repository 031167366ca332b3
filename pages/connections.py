"""The Connections page."""

import streamlit as st

from playground.server.services import services
from playground.ui.connections import connection_editor

app = services()

with st.sidebar:
    connection = connection_editor.pick(app.registry)

with st.container(width=780):
    if connection:
        connection_editor.edit(app.registry, app.keyring, app.background, connection)
    else:
        connection_editor.add(app.registry)
