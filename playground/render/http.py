"""The HTTP of an exchange: where it goes, its headers and its raw bodies."""

from urllib.parse import urlsplit

from markupsafe import Markup

from playground.render.html import bold, field_list, tag
from playground.render.status import rate_limit_texts
from playground.runs.request import Request
from playground.runs.run import Attempt


def address_line(url: str, *labels: str, end: str = "") -> Markup:
    parts = urlsplit(url)
    shown = tag("span", "url", tag("bdi", None, parts.netloc + parts.path), title=f"POST {url}")
    return tag("div", "address", *labels, bold("POST"), shown, end)


def request_head(request: Request) -> Markup:
    return field_list([("POST", request.url), *request.headers])


def response_head(attempt: Attempt) -> Markup:
    if attempt.status is None:
        return tag("div", "empty", "No headers have arrived.")
    limits = [("Rate limit", text) for text in rate_limit_texts(attempt)]
    return field_list([("Status", attempt.status), *limits, *attempt.headers])


def raw_body(body: bytes) -> Markup:
    return tag("pre", "json", body.decode(errors="replace"))
