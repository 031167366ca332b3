"""What surrounds every page."""

from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import streamlit as st
from markupsafe import Markup

from playground.model.errors import PlaygroundError
from playground.render.html import tag
from playground.server.log import logger
from playground.server.services import Services, services
from playground.ui import components, tab
from playground.ui.widgets import actions, live_updates, markup, page_script, workspace_menu

_PAGES = {
    "compare": "Playground",
    "tools": "Tools",
    "debug": "Debug",
    "history": "History",
    "differences": "Differences",
    "connections": "Connections",
}


@cache
def _icon() -> str:
    return f"data:image/svg+xml,{quote((components.FOLDER / 'icon.svg').read_bytes())}"


@cache
def _style() -> Markup:
    return tag("style", None, Markup(f":root {{ --icon: url({_icon()}); }} {components.style_sheet()}"))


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
    hidden = st.container(key="hidden")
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
    live_updates.start()
    try:
        page.run()
    except PlaygroundError as error:
        markup.callout("error", str(error))
    except Exception:
        logger.exception("The %s page failed", page.title)
        raise
    with hidden:
        page_script.draw(page, _icon())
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
