"""A JSON body to fold, search and copy from. components/json.js is its other half."""

import re
import threading
from collections.abc import Collection, Mapping
from typing import Any

from playground.model.jsontext import Json, encode, resolve, within
from playground.render.html import printable
from playground.render.json_search import MAX_MATCHES, Match, search
from playground.render.json_tree import Folds, Marks, json_tree
from playground.server.resources import Resource
from playground.ui import components, tab


class _View(Resource):
    """A body with what the user has folded and searched for in it. The browser changes those without a rerun."""

    def __init__(self) -> None:
        super().__init__()
        self._value: Any = None
        self._focus: Collection[str] = ()
        self._places: Mapping[str, str] = {}
        self._folds = Folds()
        self._query = ""
        self._pattern: re.Pattern[str] | None = None
        self._matches: list[Match] = []
        self._position = 0
        self._lock = threading.Lock()

    def show(self, value: Any, focus: Collection[str], places: Mapping[str, str]) -> Json:
        """Take the body as it is now, and return what the browser draws."""
        with self._lock:
            is_new = value is not self._value
            self._value = value
            self._focus = focus
            self._places = places
            if is_new:
                self._search()
            return self._rendered() | {"url": self.url, "query": self._query}

    def read(self, query: Mapping[str, str]) -> bytes:
        with self._lock:
            if "value" in query:
                value, _ = resolve(self._value, query["value"])
                return printable(value).encode() if isinstance(value, str) else encode(value, indent=2)
            self._apply(query)
            return encode(self._rendered())

    def _apply(self, query: Mapping[str, str]) -> None:
        match dict(query):
            case {"open": pointer}:
                self._folds.is_open[pointer] = True
            case {"close": pointer}:
                self._folds.is_open[pointer] = False
            case {"more": pointer, "start": start} if start.isdecimal():
                self._folds.show_more(pointer, int(start))
            case {"find": text}:
                self._query = text
                self._position = 0
                self._search()
                self._unfold_match()
            case {"move": steps}:
                self._position += -1 if steps == "-1" else 1
                self._unfold_match()

    def _search(self) -> None:
        self._pattern, self._matches = search(self._value, self._query)

    def _match(self) -> Match | None:
        return self._matches[self._position % len(self._matches)] if self._matches else None

    def _unfold_match(self) -> None:
        if match := self._match():
            choices = self._folds.is_open.items()
            self._folds.is_open = {
                place: is_open for place, is_open in choices if is_open or not within(match.pointer, place)
            }

    def _rendered(self) -> Json:
        marks = Marks(self._focus, self._places, self._pattern, self._match())
        return {"html": printable(json_tree(self._value, self._folds, marks)), "matches": self._count()}

    def _count(self) -> str:
        total = len(self._matches)
        if not total:
            return "No match" if self._query else ""
        return f"{self._position % total + 1:,} of {total:,}{'+' if total == MAX_MATCHES else ''}"


def show(value: Any, name: str, focus: Collection[str] = (), places: Mapping[str, str] | None = None) -> None:
    """Draw a body. A long array shows the items that the JSON Pointers in `focus` lead into, or else its last ones.

    `places` has the pointers of messages, tools and settings, by which pointing at one marks it in the other bodies.
    """
    state_key = f"json view {name}"
    if state_key not in tab.state():
        tab.state()[state_key] = _View()
    view: _View = tab.state()[state_key]
    components.mount("json", f"{name}-{tab.workspace().opened_id}", view.show(value, focus, places or {}))
