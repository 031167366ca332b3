"""Where the app is listening. The port is known only once the server has found a free one."""

import streamlit as st


def app_port() -> int:
    return int(st.get_option("server.port"))


def app_url() -> str:
    return f"http://127.0.0.1:{app_port()}"
