"""The app's own components under AppTest, which does not run their scripts. These send what the scripts would."""

import html
import itertools
import json
import re

from streamlit.proto.WidgetStates_pb2 import WidgetState
from streamlit.testing.v1.element_tree import Widget

_numbers = itertools.count(1)
_CONTROL = re.compile(r'<(button|div)([^>]*) data-action="([^"]*)"([^>]*)>')
_ICON = re.compile(r'<i class="icon"[^>]*>\w+</i>')


class _Report(Widget):
    """A value that goes to the app with the page's next run."""

    def __init__(self, element, state):
        self.id = element.proto.id
        self.type = "report"
        super().__init__(element.proto, element.root)
        self._value = state
        element.root.main.children[10_000 + next(_numbers)] = self

    @property
    def value(self):
        return self._value

    @property
    def _widget_state(self):
        return self._value


class Component:
    def __init__(self, element):
        self.element = element
        self.kind = element.proto.component_name
        (self.data,) = json.loads(element.proto.json)

    @property
    def html(self):
        return self.data.get("html") or "".join(f"<div>{piece}</div>" for piece in self.data.get("pieces", ()))

    def trigger(self, value):
        events = json.dumps([{"event": "event", "value": value}])
        widget_id = f"$$STREAMLIT_INTERNAL_KEY_{self.element.proto.id}__events"
        return _Report(self.element, WidgetState(id=widget_id, json_trigger_value=events))


class Editor(Component):
    @property
    def label(self):
        return self.data["label"]

    @property
    def value(self):
        return self.data["text"]

    def set_value(self, text):
        state = {"state": {"number": next(_numbers), "text": text, "submits": False}}
        return _Report(self.element, WidgetState(id=self.element.proto.id, json_value=json.dumps(state)))


class Control:
    """A button, tab, switch or row in a view."""

    disabled = False

    def __init__(self, view, found):
        self._view = view
        self._action = html.unescape(found[3])
        named = re.search(r'aria-label="([^"]*)"', found[2] + found[4])
        self.is_row = found[1] == "div"
        inner = re.split("</button>|<div[^>]* data-action", view.html[found.end() :])[0]
        self.label = named[1] if named else text_of(inner)

    def click(self):
        return self._view.trigger(self._action)


def components(page, kind):
    found = [element for element in page.get("bidi_component") if element.proto.component_name == kind]
    return [Editor(element) if kind == "editor" else Component(element) for element in found]


def editors(page):
    return components(page, "editor")


def controls(page):
    return [Control(view, found) for view in components(page, "view") for found in _CONTROL.finditer(view.html)]


def rows(page):
    return [control for control in controls(page) if control.is_row]


def markup(page):
    """List the HTML that the app has rendered itself, in the order of the page."""
    sources = []
    for element in page:
        if element.type == "bidi_component":
            sources.append(Component(element).html)
        elif element.type == "html" and element.proto.body.startswith('<div class="pg"'):
            sources.append(element.proto.body)
    return sources


def text_of(source):
    spaced = re.sub(r"</(div|dt|dd|button)>|<div|<span class=.chip", r" \g<0>", _ICON.sub("", source))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())
