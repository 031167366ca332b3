"""Reading the envelope that a batch puts around each request."""

from dataclasses import replace
from typing import Any

from playground.dialects.registry import dialect_at
from playground.model.findings import Finding
from playground.model.jsontext import Json, encode
from playground.paste.context import Context
from playground.paste.found import (
    INVALID_BATCH_LINE,
    Found,
    Item,
    OtherLine,
    Unread,
    found_in,
    unread_in,
    with_finding,
)
from playground.paste.strict import read_body

_BODY_FIELDS = ("params", "body")
_IN_A_RESULT = {"response", "result", "error"}


def is_envelope(value: Any) -> bool:
    """Whether it is an item of a batch's input, even a faulty one. The items of a batch's output are not."""
    if not isinstance(value, dict) or "custom_id" not in value:
        return False
    return any(name in value for name in _BODY_FIELDS) or not value.keys() & _IN_A_RESULT


def read_envelope(envelope: Json) -> Item:
    """The request in an envelope, with whatever is wrong with the envelope."""
    name = next((name for name in _BODY_FIELDS if envelope.get(name) is not None), None)
    context = Context("anthropic" if name == "params" else dialect_at(str(envelope.get("url"))))
    custom_id = str(envelope["custom_id"]) if "custom_id" in envelope else None
    if name is None:
        reason = "The line has no `body`, nor `params` as in Anthropic's batches."
        return replace(unread_in("", context, reason, INVALID_BATCH_LINE), custom_id=custom_id)
    body = envelope[name]
    if custom_id is None:
        return unread_in(encode(body, indent=2).decode(), context, "The line has no `custom_id`.", INVALID_BATCH_LINE)
    if isinstance(body, dict) and context.dialect is None and "url" in envelope:
        return OtherLine(envelope, custom_id)
    request = _read_request(name, body, context)
    if isinstance(request, Unread):
        return replace(request, custom_id=custom_id)
    return replace(request, custom_id=custom_id, envelope=envelope | {name: request.body})


def _read_request(name: str, body: Any, context: Context) -> Found | Unread:
    """Read the value of an envelope's field `name`, which should be a request body."""
    if isinstance(body, dict):
        return found_in(body, context)
    if not isinstance(body, str):
        return unread_in(encode(body).decode(), context, f"`{name}` must be an object.", INVALID_BATCH_LINE)
    message = f"`{name}` must be an object, not a string."
    request = read_body(body, context, message)
    if isinstance(request, Unread) or request.malformed:
        return request  # its fault already starts with the message
    return with_finding(request, Finding(INVALID_BATCH_LINE, "error", "", message))
