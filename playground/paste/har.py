"""Reading a HAR. The `postData.text` of an entry is what was sent, so it has to be JSON."""

import re
from dataclasses import replace
from typing import Any

from playground.dialects.registry import has_request_field
from playground.model.jsontext import at, encode, parse_object
from playground.paste.context import Context, read_context
from playground.paste.found import MISSING_BODY, Found, Unread, opens_body, unread_in
from playground.paste.positions import Positions
from playground.paste.responses import refusal_in
from playground.paste.strict import read_body
from playground.providers.registry import is_vendors_host

_HISTORY = re.compile(r"""\b(?:messages|input)["']?\s*:""")


def entries_of(value: Any) -> list[Any] | None:
    """Return the entries of a HAR, or None if the value is not a HAR."""
    entries = at(value, "log", "entries")
    return entries if isinstance(entries, list) else None


def entry_line(positions: Positions, index: int) -> int:
    """The line of an entry's body in the file."""
    return positions.of(f"/log/entries/{index}/request/postData/text")[0]


def read_entry(entry: Any) -> Found | Unread | None:
    """The request of a HAR's entry. None if neither its URL nor its body is plainly that of a dialect."""
    request = at(entry, "request")
    if not isinstance(request, dict) or not request.keys() & {"postData", "httpVersion"}:
        return None
    context = read_context(encode([request.get("url"), request.get("headers")]).decode())
    text = at(request, "postData", "text")
    read: Found | Unread
    if isinstance(text, str) and _is_for_a_dialect(text, context):
        read = read_body(text, context, "The entry's `postData.text` is what was sent.")
    elif text is None and context.dialect and request.get("method") == "POST":
        read = unread_in("", context, "The entry has no `postData.text`, so its body is not known.", MISSING_BODY)
    else:
        return None
    status = at(entry, "response", "status")
    return replace(read, refusal=refusal_in(entry), status=status if isinstance(status, int) and status else None)


def _is_for_a_dialect(text: str, context: Context) -> bool:
    if context.dialect is None:
        if context.is_other_api or not opens_body(text) or not _HISTORY.search(text):
            return False
        return parse_object(text) is None  # valid JSON is searched like any log
    # Other services have a `/v1/messages` too.
    body = parse_object(text)
    return is_vendors_host(context.host or "") or body is None or has_request_field(body)
