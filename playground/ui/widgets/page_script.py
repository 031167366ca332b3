"""The script that serves the page as a whole. components/page.js is its other half."""

from urllib.parse import urlsplit

import streamlit as st

from playground.model.jsontext import Json
from playground.ui import components, tab
from playground.ui.widgets import live_updates, text_editor

_WEEK_SECONDS = 7 * 24 * 3600
_IS_RERUN_WANTED = "is rerun wanted"


def draw(page: st.Page, icon_url: str) -> None:
    """Draw the script. It must come last, since it tells the browser that the page shows the latest edits."""
    data = {
        "workspace": tab.workspace().id,
        "icon": icon_url,
        "feed": live_updates.finish(),
        "received": text_editor.last_received(),
    }
    _component(page, data)


# As a fragment, it asks for a rerun without cutting one short. The timer makes the page run again as soon as it
# reconnects. Without that it would, after a restart, show buttons that the new process has never drawn.
@st.fragment(run_every=_WEEK_SECONDS)
def _component(drawn: st.Page, data: Json) -> None:
    def want_rerun(_: object) -> None:
        st.session_state[_IS_RERUN_WANTED] = True

    components.mount("page", "script", data, on_event=want_rerun)
    if st.session_state.pop(_IS_RERUN_WANTED, False):
        if urlsplit(st.context.url or "").path.strip("/") != drawn.url_path:
            st.switch_page(drawn)  # the browser had not yet heard of a switch, and a rerun would undo it
        st.rerun()
