"""The pages under AppTest."""

import html
import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from playground.server.services import services
from tests.support.launch import wait_until

_SENDING = ("Run", "Step", "Run to the end", "Send result", "Send results", "Ask again", "Continue", "Go on from here")


def open_page(name=None):
    page = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=30).run()
    return page.switch_page(f"../../pages/{name}.py").run() if name else page


def shown(page):
    """All the text that our own markup shows."""
    assert not page.exception, page.exception
    bodies = (element.proto.body for element in page.get("html") if element.proto.body.startswith('<div class="pg"'))
    spaced = re.sub(r"</(div|dt|dd)>", " ", " ".join(bodies))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def labelled(widgets, label, index=0):
    return [widget for widget in widgets if widget.label == label][index]


def press(page, label, index=0):
    labelled(page.button, label, index).click().run()
    return settled(page) if label in _SENDING else page


def settled(page):
    wait_until(lambda: not services().threads.live_runs())
    return page.run()


def pick(page, label, entry, index=0):
    return labelled(page.menu_button, label, index).click(entry).run()


def open_settings(group="Basics", page=None):
    page = page or open_page()
    page.session_state["tabs-sidebar"] = "Settings"
    page.session_state["options-settings"] = group
    return page.run()


def follow_up(page, text):
    return settled(page.chat_input[0].set_value(text).run())


def panes():
    return services().workspace.value.panes


def bodies():
    return [json.loads(services().threads.draft(pane).body) for pane in panes()]
