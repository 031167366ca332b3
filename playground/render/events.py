"""The raw events of a stream, one row each."""

from functools import lru_cache

from markupsafe import Markup

from playground.dialects.shared import sse
from playground.model.jsontext import encode, parse_object
from playground.render.html import tag

Event = tuple[float | None, str]
"""The seconds from the request to the event, if they are known, and the event's text."""

_MAX_LENGTH = 20_000
_MAX_GIST_LENGTH = 200


@lru_cache(maxsize=128)  # the last rows of a live stream are rendered again at every poll
def event_row(event: Event) -> Markup:
    seconds, text = event
    time = "" if seconds is None else tag("span", "time", f"{seconds * 1000:,.0f} ms")
    name, gist = _name_and_gist(text)
    summary = tag("summary", None, time, tag("b", "", name), tag("span", "gist", gist[:_MAX_GIST_LENGTH]))
    if len(text) > _MAX_LENGTH:
        text = text[:_MAX_LENGTH] + "… (the rest is in the download)"
    return tag("details", "event", summary, tag("pre", "", text))


def _name_and_gist(text: str) -> tuple[str, str]:
    """Return the event's name, and the part of its data that differs from one event to the next."""
    data = sse.field(text, "data")
    if data is None:
        name = "comment" if text.startswith(":") else "no data"
        return name, text
    name = sse.field(text, "event") or "data"
    gist: object
    match parse_object(data):
        case {"choices": [{"finish_reason": str(reason)}]} if reason:
            gist = {"finish_reason": reason}
        case {"delta": {"type": _, **rest}}:
            gist = rest
        case {"choices": [{"delta": inner}]} | {"delta": inner} | {"content_block": inner} | {"item": inner}:
            gist = inner
        case {"usage": dict(usage)}:
            gist = {"usage": usage}
        case _:
            return name, data
    return name, encode(gist).decode()
