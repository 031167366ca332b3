"""Reading text that has to be JSON, because a provider gets it as it stands."""

import json
from dataclasses import dataclass, replace
from typing import Any

from playground.model.errors import InputError
from playground.model.findings import Finding
from playground.model.gaps import MARK
from playground.model.jsontext import Json, encode, explained
from playground.paste.context import Context
from playground.paste.found import INVALID_JSON, Found, Unread, found_in, unread_in, with_finding
from playground.paste.literals import Unreadable, read_json, read_loosely

_SPACE = " \t\r\n"


@dataclass(frozen=True, slots=True)
class ParsedJson:
    """The result of reading text that has to be JSON."""

    value: Any
    """The value. For invalid JSON it is the object that is plainly meant, as with a trailing comma, or else None."""
    fault: str | None = None
    """Why the text is not valid JSON."""


def read_strictly(text: str, first_line: int = 1) -> ParsedJson:
    """Read one JSON value. A fault's line is counted from `first_line`."""
    try:
        return ParsedJson(_whole_value(text))
    except json.JSONDecodeError as error:
        error.lineno += first_line - 1
        return ParsedJson(_meaning(text.strip()), explained(error))
    except (ValueError, RecursionError) as error:
        return ParsedJson(None, explained(error))


def read_body(text: str, context: Context, lead: str) -> Found | Unread:
    """The request that a text sends. `lead` is the sentence that goes before a fault."""
    parsed = read_strictly(text)
    if not isinstance(parsed.value, dict):
        fault = parsed.fault or "A request body is a JSON object."
        return unread_in(text, context, f"{lead} {fault}", INVALID_JSON)
    found = found_in(parsed.value, context)
    if parsed.fault:
        return as_malformed(found, text, f"{lead} {parsed.fault}")
    return replace(found, json=text.strip())


def as_malformed(found: Found, text: str, message: str) -> Found:
    """Mark a request whose body is understood, although the text that is sent is not JSON."""
    found = replace(found, json=None, column=None, malformed=text)
    return with_finding(found, Finding(INVALID_JSON, "error", "", message))


def _whole_value(text: str) -> Any:
    """Parse a text that must hold one JSON value and nothing else."""
    start = len(text) - len(text.lstrip(_SPACE))
    value, end = read_json(text, start)
    if rest := text[end:].lstrip(_SPACE):
        raise json.JSONDecodeError("more text follows the end of the value", text, len(text) - len(rest))
    return value


def _meaning(text: str) -> Json | None:
    """Return the object that invalid JSON plainly means, or None if reading it would take a guess."""
    if not text.startswith("{"):
        return None
    try:
        value, end = read_loosely(text, 0)
    except Unreadable, InputError:
        return None
    is_whole = text[end:] in ("", ",")
    is_guessed = MARK.encode() in encode(value)
    return value if isinstance(value, dict) and is_whole and not is_guessed else None
