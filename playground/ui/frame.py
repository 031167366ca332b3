"""What surrounds every page."""

from functools import cache
from pathlib import Path

import streamlit as st

from playground.server.services import services
from playground.ui import actions, markup

_ASSETS = Path(__file__).parent / "assets"


@cache
def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def draw(pages: Path) -> None:
    st.set_page_config("LLM API Playground", _asset("icon.svg"), "wide", initial_sidebar_state=350)
    st.logo(_asset("icon.svg"), size="large")
    st.html(f"<style>{_asset('style.css')}</style>")
    page = st.navigation(
        [
            st.Page(pages / "compare.py", title="Playground", icon=":material/vertical_split:", default=True),
            st.Page(pages / "tools.py", title="Tools", icon=":material/handyman:"),
            st.Page(pages / "connections.py", title="Connections", icon=":material/key:"),
        ],
        position="top",
    )
    with st.container(key="script"):
        st.html(f"<script>{_asset('page.js')}</script>", unsafe_allow_javascript=True)
        st.button("Refresh", "refresh")  # the script presses it on a return to this tab, since another may have edited
    with st.container(key="notices"):
        actions.run_queued()
        for notice in list(services().notices.values()):
            markup.callout("warning", notice)
    page.run()
