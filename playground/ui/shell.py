"""What surrounds every page."""

from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import quote, urlsplit

import streamlit as st
from markupsafe import Markup

from playground.model.errors import PlaygroundError
from playground.render.html import tag
from playground.server.log import logger
from playground.server.services import Services, services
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
def _script() -> Markup:
    """Return the page's script. It runs once for each load of the page, however often it is drawn."""
    set_icon = f'document.querySelector("link[rel~=icon]").href = "{_icon()}";'
    parts = "\n".join(map(_asset, ("page.js", "feed.js", "scrolling.js")))
    source = f"if (!window.playgroundReady) {{ window.playgroundReady = true; {set_icon}\n{parts}}}"
    return tag("script", None, Markup(source))


@cache
def _style() -> Markup:
    source = f":root {{ --icon: url({_icon()}); }} {_asset('style.css')}"
    return tag("style", None, Markup(source))


def prepare() -> None:
    """Open the workspace and load the first page's code, before anyone asks for it."""
    services().workspaces.latest()
    for name in ("pane_grid", "settings"):
        import_module(f"playground.ui.compare.{name}")


def draw(pages: Path) -> None:
    """Run the queued actions, and draw the page that the tab is on. `pages` is the folder of their scripts."""
    app = services()
    # Streamlit's own icons are left out: an image loads NumPy, and a page's icon is fetched from Google.
    st.set_page_config("LLM API Playground", layout="wide", initial_sidebar_state=350)
    st.html(str(_style()))
    known = {
        name: st.Page(pages / f"{name}.py", title=title, default=name == "compare") for name, title in _PAGES.items()
    }
    page = st.navigation(list(known.values()), position="top")
    hidden = st.container(key="script")
    with hidden:
        st.html(str(_script()), unsafe_allow_javascript=True)
        _refresh_button(page)
    with st.container(key="notices"):
        tab.start(app.workspaces)
        actions.run_queued()
        with hidden:
            tab.catch_up(app.workspaces)
        _notices(app)
    wanted = known.get(st.session_state.pop("next page", ""), page)
    if wanted.title != page.title:
        st.switch_page(wanted)
    if st.session_state.get("visit", {}).get("page") != page.title:
        st.session_state["visit"] = {"page": page.title}  # what a page keeps only until it is left
    with live_updates.serving():
        try:
            page.run()
        except PlaygroundError as error:
            markup.callout("error", str(error))
        except Exception:
            logger.exception("The %s page failed", page.title)
            raise
    app.background.warm_up()


def _notices(app: Services) -> None:
    for notice in list(app.notices.values()):
        markup.callout("warning", notice)
    unsaved = app.saver.warning
    if unsaved:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.callout("warning", unsaved)
            st.button("Save again", on_click=app.saver.retry)
    workspace_menu.warnings(tab.workspace(), app.workspaces)


# A page that has a fragment with a timer runs again as soon as it reconnects. Any other would, after a restart,
# show fields and buttons that the new process has never drawn, and that do nothing.
@st.fragment(run_every=_WEEK_SECONDS)
def _refresh_button(drawn: st.Page) -> None:
    """Draw the hidden button with which the script reruns the page. As a fragment, it cuts no rerun short."""
    if st.button("Refresh", "refresh"):
        if urlsplit(st.context.url or "").path.strip("/") != drawn.url_path:
            st.switch_page(drawn)  # the browser had not yet heard of a switch, and a rerun would undo it
        st.rerun()
