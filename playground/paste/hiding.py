"""Taking the secrets out of the requests of a paste."""

import json
from dataclasses import replace

from playground.model.body_secrets import replace_in_value
from playground.model.findings import Finding
from playground.model.jsontext import encode
from playground.model.secret_text import MASK, StandIn, replace_in_text, without_keys
from playground.paste.found import KEY_REMOVED, Found, Unread, opens_body, with_finding

_REMOVED = Finding(KEY_REMOVED, "warning", "", f"An API key inside the body was replaced with `{MASK}`.")


def without_secrets(entry: Found | Unread, stand_in: StandIn) -> Found | Unread:
    """Return a request with a stand-in for each secret of its fields, and a mask for any other API key."""
    if entry.custom_id:
        entry = replace(entry, custom_id=without_keys(entry.custom_id))
    if isinstance(entry, Found):
        return _found_without_secrets(entry, stand_in)
    if "headers" in entry.text and not opens_body(entry.text):
        return replace(entry, text="")  # a log's record or a HAR, which may hold cookies and the like anywhere
    text = replace_in_text(entry.text, stand_in)
    cleared = without_keys(text)
    entry = replace(entry, text=cleared)
    return entry if cleared == text else with_finding(entry, _REMOVED)


def _found_without_secrets(found: Found, stand_in: StandIn) -> Found:
    body = replace_in_value(found.body, stand_in)
    text = found.json if found.json and body == found.body else encode(body).decode()
    cleared = without_keys(text)
    if cleared != text:
        body = json.loads(cleared)
        found = with_finding(found, _REMOVED)
    if found.malformed:
        found = replace(found, malformed=without_keys(replace_in_text(found.malformed, stand_in)))
    return found if body == found.body else replace(found, body=body, json=None, envelope=None)
