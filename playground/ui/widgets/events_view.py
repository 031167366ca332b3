"""The timeline of a stream's raw events."""

from collections.abc import Sequence

from playground.dialects.shared import sse
from playground.model.jsontext import encode, parse_object
from playground.ui.widgets import markup, rows

Event = tuple[float | None, str]

_PAGE = 200
_TAIL = 30
_MAX_LENGTH = 20_000


def tail(events: Sequence[Event]) -> list[str]:
    return [*map(_row, events[-_TAIL:])]


def paged(events: Sequence[Event], name: str) -> None:
    markup.show(*(_row(events[index]) for index in rows.page(f"events-{name}", len(events), _PAGE)))


def _row(event: Event) -> str:
    seconds, text = event
    time = "" if seconds is None else markup.tag("span", "time", f"{seconds * 1000:,.0f} ms")
    name, gist = _summary(text)
    summary = time + markup.tag("b", "", markup.escape(name)) + markup.tag("span", "gist", markup.escape(gist[:200]))
    raw = text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "… (the rest is in the download)"
    return markup.tag("details", "event", f"<summary>{summary}</summary>", markup.tag("pre", "", markup.escape(raw)))


def _summary(text: str) -> tuple[str, str]:
    """The event's name, and the part of its data that differs from one event to the next."""
    data = sse.field(text, "data")
    if data is None:
        return "comment" if text.startswith(":") else "no data", text
    name = sse.field(text, "event") or "data"
    gist: object
    match parse_object(data):
        case {"choices": [{"finish_reason": str(reason)}]} if reason:
            gist = {"finish_reason": reason}
        case {"delta": {"type": _, **gist}}:
            pass
        case {"choices": [{"delta": gist}]} | {"delta": gist} | {"content_block": gist} | {"item": gist}:
            pass
        case {"usage": dict(usage)}:
            gist = {"usage": usage}
        case _:
            return name, data
    return name, encode(gist).decode()
