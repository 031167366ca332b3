"""What surrounds every page."""

from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import quote, urlsplit

import streamlit as st

from playground.model.errors import PlaygroundError
from playground.server.services import services
from playground.ui import tab
from playground.ui.widgets import actions, live_updates, markup, workspace_menu

_ASSETS = Path(__file__).parent / "components"
_WEEK_SECONDS = 7 * 24 * 3600
_PAGES = {
    "compare": "Playground",
    "tools": "Tools",
    "debug": "Debug",
    "history": "History",
    "differences": "Differences",
    "connections": "Connections",
}


@cache
def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


@cache
def _icon() -> str:
    return f"data:image/svg+xml,{quote(_asset('icon.svg'))}"


@cache
def _script() -> str:
    """It runs once for each load of the page, however often it is drawn."""
    set_icon = f'document.querySelector("link[rel~=icon]").href = "{_icon()}";'
    parts = "\n".join(map(_asset, ("page.js", "feed.js", "scrolling.js")))
    return f"<script>if (!window.playgroundReady) {{ window.playgroundReady = true; {set_icon}\n{parts}}}</script>"


def prepare() -> None:
    """Open the workspace and load the first page's code, before anyone asks for it."""
    services().workspaces.latest()
    for name in ("pane_grid", "settings"):
        import_module(f"playground.ui.compare.{name}")


def draw(pages: Path) -> None:
    # Streamlit's own icons are left out: an image loads NumPy, and a page's icon is fetched from Google.
    st.set_page_config("LLM API Playground", layout="wide", initial_sidebar_state=350)
    st.html(f"<style>:root {{ --icon: url({_icon()}); }} {_asset('style.css')}</style>")
    known = {
        name: st.Page(pages / f"{name}.py", title=title, default=name == "compare") for name, title in _PAGES.items()
    }
    page = st.navigation(list(known.values()), position="top")
    hidden = st.container(key="script")
    with hidden:
        st.html(_script(), unsafe_allow_javascript=True)
        _refresh_button(page)
    with st.container(key="notices"):
        actions.run_queued()
        with hidden:
            tab.catch_up()
        _notices()
    if (wanted := known.get(st.session_state.pop("next page", ""), page)).title != page.title:
        st.switch_page(wanted)
    if st.session_state.get("visit", {}).get("page") != page.title:
        st.session_state["visit"] = {"page": page.title}  # what a page keeps only until it is left
    with live_updates.feeding():
        try:
            page.run()
        except PlaygroundError as error:
            markup.callout("error", str(error))


def _notices() -> None:
    app = services()
    for notice in list(app.notices.values()):
        markup.callout("warning", notice)
    unsaved = app.saver.warning
    if unsaved:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.callout("warning", unsaved)
            st.button("Save again", on_click=app.saver.retry)
    workspace_menu.warnings(tab.workspace())


# A page that has a fragment with a timer runs again as soon as it reconnects. Any other would, after a restart,
# show fields and buttons that the new process has never drawn, and that do nothing.
@st.fragment(run_every=_WEEK_SECONDS)
def _refresh_button(drawn: st.Page) -> None:
    """The page's script presses it. As a fragment it waits for a rerun that is under way, and does not cut it short."""
    if st.button("Refresh", "refresh"):
        if urlsplit(st.context.url or "").path.strip("/") != drawn.url_path:
            st.switch_page(drawn)  # the browser had not yet heard of a switch, and a rerun would undo it
        st.rerun()
