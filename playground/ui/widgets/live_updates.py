"""What changes on a page between reruns. components/feed.js fetches it, since reruns are too slow for a stream."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from typing import Any

import streamlit as st
from markupsafe import Markup

from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode
from playground.render.html import join, printable
from playground.runs.activity import ACTIVITY
from playground.server.resources import Resource

Renderer = Callable[[], Iterable[Markup]]
"""Gives HTML in pieces, of which only those that have changed are sent. It runs outside the page, so it cannot draw."""

_COLLECTING = "feed being collected"
_SERVED = "feed being served"
_TICK_SECONDS = 1  # for what changes by the clock alone, such as a countdown


class Slot:
    """A view that is kept up to date, with the pieces that the browser has."""

    def __init__(self, render: Renderer) -> None:
        self.id = new_key()
        self._render = render
        self.pieces = list(render())

    def news(self) -> Json | None:
        """Render again, and return the pieces that have changed, if any have."""
        before = self.pieces
        self.pieces = list(self._render())
        if self.pieces == before:
            return None
        changed = [
            (index, printable(join(piece)))
            for index, piece in enumerate(self.pieces)
            if before[index : index + 1] != [piece]
        ]
        return {"id": self.id, "length": len(self.pieces), "changed": changed}


class Feed(Resource):
    """The slots of one drawing of a page, and the conditions on which it must be drawn again."""

    def __init__(self) -> None:
        super().__init__()
        self.slots: list[Slot] = []
        self.redraw_conditions: list[Callable[[], bool]] = []
        self._seen = -1

    def read(self, query: Mapping[str, str]) -> bytes:
        """Wait until something may have changed since the last call, and return what has."""
        ACTIVITY.wait(self._seen, _TICK_SECONDS)
        self._seen = ACTIVITY.count
        # Asked first, so that the end of a run's output goes out with it.
        is_outdated = any(is_due() for is_due in self.redraw_conditions)
        news = [slot.news() for slot in self.slots]
        return encode({"slots": list(filter(None, news)), "isOutdated": is_outdated})


def start() -> None:
    """Begin to collect what is live on the page that is about to be drawn."""
    st.session_state[_COLLECTING] = Feed()


def finish() -> str | None:
    """Serve what has been collected, and return its URL. With nothing live there is none.

    The feed of the drawing before is served until now, so a stream goes on during a rerun.
    """
    if before := st.session_state.get(_SERVED):
        before.withdraw()
    feed = _collecting()
    st.session_state[_SERVED] = feed
    return feed.url if feed.redraw_conditions else None


def add_slot(render: Renderer) -> Slot:
    slot = Slot(render)
    _collecting().slots.append(slot)
    return slot


def redraw_when(is_due: Callable[[], bool]) -> None:
    """Draw the page again once a condition holds. It is checked whenever something happens to a run."""
    _collecting().redraw_conditions.append(is_due)


def redraw_when_done(future: Future[Any]) -> None:
    future.add_done_callback(lambda _: ACTIVITY.report())
    redraw_when(future.done)


def live_runs(live_now: Callable[[], set[str]]) -> set[str]:
    """Return the keys of the runs to draw as live. When one ends the page is drawn again, since it needs widgets."""
    drawn = live_now()
    if drawn:
        redraw_when(lambda: live_now() != drawn)
    return drawn


def _collecting() -> Feed:
    feed: Feed = st.session_state[_COLLECTING]
    return feed
