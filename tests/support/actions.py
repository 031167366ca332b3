"""What a user does in the tests of several pages."""

import json

from playground.model import edits
from playground.server.services import services
from tests.support.launch import wait_until
from tests.support.pages import fields, labelled, open_page, press, workspace


def say(app, text):
    """Replace the question in the example conversation."""
    workspace(app).edit(edits.update_part, workspace(app).conversation.messages[1].parts[0].key, text=text)


def import_body(body):
    """Import a request body on the Playground page."""
    page = press(open_page(), "Import a request body")
    labelled(fields(page), "Request body").set_value(json.dumps(body))
    return press(page, "Import")


def paste(text, page=None):
    """Paste a text on the Debug page, and press Read."""
    page = page or open_page("debug")
    labelled(fields(page), "Paste the request").set_value(text)
    return press(page, "Read")


def send(page):
    """Press Send on the Debug page, and wait for the response."""
    press(page, "Send")
    wait_until(lambda: not any(map(services().runner.is_live, services().debug.exchanges.sent)))
    return page.run()
