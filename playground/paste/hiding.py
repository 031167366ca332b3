"""Taking the secrets out of the requests of a paste."""

import json
from dataclasses import replace

from playground.dialects.batches import rewrapped
from playground.model.body_secrets import replace_in_value
from playground.model.findings import Finding
from playground.model.jsontext import encode
from playground.model.secret_text import MASK, StandIn, replace_in_text, without_keys
from playground.paste.found import KEY_REMOVED, Found, Unread, opens_body, with_finding

_REMOVED = Finding(KEY_REMOVED, "warning", "", f"An API key inside the body was replaced with `{MASK}`.")


def without_secrets(request: Found | Unread, stand_in: StandIn) -> Found | Unread:
    """Return a request with a stand-in for each secret of its fields, and a mask for any other API key."""
    if request.custom_id:
        request = replace(request, custom_id=without_keys(request.custom_id))
    if isinstance(request, Found):
        return _found_without_secrets(request, stand_in)
    if "headers" in request.text and not opens_body(request.text):
        return replace(request, text="")  # a log's record or a HAR, which may hold cookies and the like anywhere
    text = replace_in_text(request.text, stand_in)
    cleared = without_keys(text)
    request = replace(request, text=cleared)
    return request if cleared == text else with_finding(request, _REMOVED)


def _found_without_secrets(found: Found, stand_in: StandIn) -> Found:
    if found.envelope:
        around = without_keys(encode(rewrapped(found.envelope, {})).decode())
        found = replace(found, envelope=rewrapped(json.loads(around), found.body))
    body = replace_in_value(found.body, stand_in)
    text = found.json if found.json and body == found.body else encode(body).decode()
    cleared = without_keys(text)
    if cleared != text:
        body = json.loads(cleared)
        found = with_finding(found, _REMOVED)
    if found.malformed:
        found = replace(found, malformed=without_keys(replace_in_text(found.malformed, stand_in)))
    if body == found.body:
        return found
    envelope = rewrapped(found.envelope, body) if found.envelope else None
    return replace(found, body=body, json=None, envelope=envelope)
