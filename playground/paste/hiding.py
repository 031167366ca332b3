"""Taking the secrets out of the requests of a paste."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from playground.model.body_secrets import MASK, masked_text, without_keys
from playground.model.findings import Finding
from playground.model.jsontext import Json, at, encode, parse_object
from playground.paste.found import KEY_REMOVED, Found, Unread, opens_body, with_finding
from playground.paste.literals import read_json

Hide = Callable[[Json], Json]

_STRING_FIELD = re.compile(r'"[\w-]++"\s*+:\s*+"(?:[^"\\\n]++|\\.)*+"')
_HEADERS = re.compile(r"""headers(?:\\*+["'”]\s*+[:=]\s*+|\\*+["'”]?\s*+[:=]?\s*+(?=[{\[]))""")
_AFTER_A_VALUE = re.compile(r'\s*+(?:[,}]|"|$)')
_BETWEEN_BRACKETS = re.compile(r"[^{\[]+")
_SCHEMA_TYPES = ("object", "array", "string")
_REMOVED = Finding(KEY_REMOVED, "warning", "", f"An API key inside the body was replaced with `{MASK}`.")


def without_secrets(entry: Found | Unread, hide: Hide) -> Found | Unread:
    if entry.custom_id:
        entry = replace(entry, custom_id=without_keys(entry.custom_id))
    if isinstance(entry, Found):
        return _found_without_secrets(entry, hide)
    text = _text_without_secrets(entry.text, hide)
    is_masked = text.count(MASK) > entry.text.count(MASK)
    entry = replace(entry, text=text)
    return with_finding(entry, _REMOVED) if is_masked else entry


def _found_without_secrets(found: Found, hide: Hide) -> Found:
    body = hide(found.body)
    text = found.json if found.json and body == found.body else encode(body).decode()
    cleared = without_keys(text)
    if cleared != text:
        body = json.loads(cleared)
        found = with_finding(found, _REMOVED)
    if cleared != text or body != found.body:
        return replace(found, body=body, json=None, malformed=None, envelope=None)
    if found.malformed and masked_text(found.malformed) != found.malformed:  # in a comment, say
        return replace(found, malformed=None)
    return found


def _text_without_secrets(text: str, hide: Hide) -> str:
    """A body that does not parse, with its secrets hidden. Empty if they cannot be told from the rest."""
    if "headers" in text and not opens_body(text):
        return ""  # a log's record or a HAR, which may hold cookies and the like anywhere

    def hidden_field(field: re.Match[str]) -> str:
        given = parse_object(f"{{{field[0]}}}")
        if given is None:
            return field[0]
        hidden = hide(given)
        return field[0] if hidden == given else encode(hidden).decode()[1:-1]

    text = _STRING_FIELD.sub(hidden_field, _without_headers(text, hide))
    # Piece by piece, so that the schema of a property named `password` is not taken for one.
    return _BETWEEN_BRACKETS.sub(lambda piece: masked_text(piece[0]), text)


def _without_headers(text: str, hide: Hide) -> str:
    """Hide the value of each `headers` field. Empty if the text is broken inside one."""
    pieces = []
    position = 0
    while key := _HEADERS.search(text, position):
        try:
            headers, end = read_json(text, key.end())
        except (ValueError, RecursionError):
            return ""
        if isinstance(headers, list) or not _AFTER_A_VALUE.match(text, end):
            return ""
        pieces.append(text[position : key.end()])
        if at(headers, "type") in _SCHEMA_TYPES:
            pieces.append(text[key.end() : end])
        else:
            pieces.append(encode(hide({"headers": headers})["headers"]).decode())
        position = end
    return "".join(pieces) + text[position:]
