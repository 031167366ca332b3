"""What changes on a page between reruns. The page's script fetches it, since a rerun is too slow to follow a stream."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode
from playground.server.downloads import Download
from playground.ui.widgets import markup

Painter = Callable[[], Iterable[str]]
"""Gives HTML in pieces, of which only those that have changed are sent. It runs outside the page, so it cannot draw."""


@dataclass
class _Slot:
    paint: Painter
    pieces: list[str] = field(default_factory=list)
    id: str = field(default_factory=lambda: f"slot-{new_key()}")

    def repaint(self) -> Json:
        before, self.pieces = self.pieces, [markup.printable(piece) for piece in self.paint()]
        changed = [(index, piece) for index, piece in enumerate(self.pieces) if before[index : index + 1] != [piece]]
        return {"id": self.id, "length": len(self.pieces), "changed": changed}


@dataclass
class _Feed:
    slots: list[_Slot] = field(default_factory=list)
    alarms: list[Callable[[], bool]] = field(default_factory=list)

    def news(self) -> bytes:
        is_outdated = any(alarm() for alarm in self.alarms)  # asked first, so that a run's last words go with it
        return encode({"slots": [slot.repaint() for slot in self.slots], "isOutdated": is_outdated})


@contextmanager
def feeding() -> Iterator[None]:
    """Surrounds a page. One with nothing live asks for nothing."""
    st.session_state["feed"] = feed = _Feed()
    try:
        yield
    except Exception:
        _offer(None)
        raise
    _offer(Download(feed.news) if feed.alarms else None)


def _offer(offer: Download | None) -> None:
    """The feed before is served up to here, so that a stream goes on during a rerun."""
    if before := st.session_state.get("offered feed"):
        before.withdraw()
    st.session_state["offered feed"] = offer
    if offer:
        with st.container(key="feed"):
            st.html(f'<script>followFeed("{offer.url}")</script>', unsafe_allow_javascript=True)


def show(paint: Painter) -> None:
    st.session_state["feed"].slots.append(slot := _Slot(paint))
    slot.repaint()
    markup.show(f'<div id="{slot.id}">', *(f"<div>{piece}</div>" for piece in slot.pieces), "</div>")


def redraw_when(is_due: Callable[[], bool]) -> None:
    st.session_state["feed"].alarms.append(is_due)


def live_runs(live_now: Callable[[], set[str]]) -> set[str]:
    """The keys of the runs that the page is to draw as live. One that ends needs its widgets, and so a rerun."""
    if drawn := live_now():
        redraw_when(lambda: live_now() != drawn)
    return drawn
