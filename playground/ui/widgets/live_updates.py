"""What changes on a page between reruns. The page's script fetches it, since a rerun is too slow to follow a stream."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st
from markupsafe import Markup

from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode
from playground.render.html import join, printable, tag
from playground.server.downloads import Download
from playground.ui.widgets import markup

Renderer = Callable[[], Iterable[Markup]]
"""Gives HTML in pieces, of which only those that have changed are sent. It runs outside the page, so it cannot draw."""

_UPDATES = "live updates"
_DOWNLOAD = "live updates download"


@dataclass
class _Slot:
    """An element that is kept up to date, with the pieces that it has now."""

    render: Renderer
    pieces: list[Markup] = field(default_factory=list)
    id: str = field(default_factory=lambda: f"slot-{new_key()}")

    def update(self) -> Json:
        """Render again, and return the pieces that have changed."""
        before = self.pieces
        self.pieces = list(self.render())
        changed = []
        for index, piece in enumerate(self.pieces):
            if index >= len(before) or piece != before[index]:
                source = str(join(piece))  # a plain string is escaped here, as it is on the first draw
                changed.append((index, printable(source)))
        return {"id": self.id, "length": len(self.pieces), "changed": changed}


@dataclass
class _Updates:
    """The slots of one drawing of a page, and the conditions on which it must be drawn again."""

    slots: list[_Slot] = field(default_factory=list)
    redraw_conditions: list[Callable[[], bool]] = field(default_factory=list)

    def poll(self) -> bytes:
        # Asked first, so that the end of a run's output goes out with it.
        is_outdated = any(is_due() for is_due in self.redraw_conditions)
        return encode({"slots": [slot.update() for slot in self.slots], "isOutdated": is_outdated})


@contextmanager
def serving() -> Iterator[None]:
    """Collect what is live on the page that is drawn inside, and serve its updates. With nothing live, none polls."""
    updates = _Updates()
    st.session_state[_UPDATES] = updates
    try:
        yield
    except Exception:
        _serve(None)
        raise
    _serve(Download(updates.poll) if updates.redraw_conditions else None)


def _serve(download: Download | None) -> None:
    """Replace the updates of the drawing before. Those are served until now, so a stream goes on during a rerun."""
    if before := st.session_state.get(_DOWNLOAD):
        before.withdraw()
    st.session_state[_DOWNLOAD] = download
    if download:
        with st.container(key="feed"):
            st.html(Markup('<script>followFeed("{}")</script>').format(download.url), unsafe_allow_javascript=True)


def show(render: Renderer) -> None:
    """Draw HTML that is kept up to date."""
    slot = _Slot(render, list(render()))
    st.session_state[_UPDATES].slots.append(slot)
    markup.show(tag("div", None, *(tag("div", None, piece) for piece in slot.pieces), id=slot.id))


def redraw_when(is_due: Callable[[], bool]) -> None:
    st.session_state[_UPDATES].redraw_conditions.append(is_due)


def live_runs(live_now: Callable[[], set[str]]) -> set[str]:
    """Return the keys of the runs to draw as live. When one ends the page is drawn again, since it needs widgets."""
    drawn = live_now()
    if drawn:
        redraw_when(lambda: live_now() != drawn)
    return drawn
