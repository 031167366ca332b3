"""The pages under AppTest."""

import json
import re
import sys
from pathlib import Path

from streamlit.testing.v1 import AppTest

from playground.server.services import services
from tests.support.components import components, controls, editors, markup, rows, text_of
from tests.support.launch import wait_until

sys.path.append(str(Path(__file__).parent))  # for the same reason as in `launch.serve`

_SENDING = (
    "Run",
    "First step",
    "Next step",
    "Send to every pane",
    "Run to the end",
    "Send result",
    "Send results",
    "Ask again",
    "Continue",
    "Go on from here",
    "In every pane",
)


def open_page(name=None, workspace_id=None):
    """Open a new tab."""
    page = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=30)
    if workspace_id:
        page.query_params["workspace"] = workspace_id
    page.run()
    return page.switch_page(f"../../pages/{name}.py").run() if name else page


def shown(page):
    """All the text that our own markup shows."""
    assert not page.exception, page.exception
    return text_of(" ".join(markup(page)))


def buttons(page):
    """List Streamlit's buttons, and those in the app's own views."""
    return [*page.button, *controls(page)]


def fields(page):
    """List the editors, and Streamlit's own text areas."""
    return [*editors(page), *page.text_area]


def labelled(widgets, label, index=0):
    return [widget for widget in widgets if widget.label == label][index]


def press(page, label, index=0):
    labelled(buttons(page), label, index).click().run()
    return settled(page) if label in _SENDING else page


def open_row(page, index=0):
    return rows(page)[index].click().run()


def settled(page):
    wait_until(lambda: not workspace_of(page).pane_runner.live_runs())
    return page.run()


def workspace_of(page):
    return page.session_state["tab"].workspace


def toast(page):
    """Return the text of the page's first toast, without the marks that keep it from being read as Markdown."""
    return re.sub("[\\\\\u2060]", "", page.toast[0].value)


def pick(page, label, entry, index=0):
    return labelled(page.menu_button, label, index).click(entry).run()


def open_settings(group="Basics", page=None):
    page = page or open_page()
    page.session_state["tabs-sidebar"] = "Settings"
    page.session_state["options-settings"] = group
    return page.run()


def open_menu(page, index=0):
    """Open a pane's menu, which is drawn only then."""
    page.session_state[f"setup-{workspace_of(page).value.panes[index].key}"] = True
    return page.run()


def send_follow_up(page, text):
    return components(page, "follow-up")[0].trigger(text).run()


def follow_up(page, text):
    return settled(send_follow_up(page, text))


def panes():
    return workspace().value.panes


def bodies():
    return [json.loads(workspace().pane_runner.prepared(pane).body) for pane in panes()]


def workspace(app=None):
    """Return the workspace that a new tab opens."""
    return (app or services()).workspaces.latest()
