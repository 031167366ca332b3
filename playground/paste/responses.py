"""What a provider answered, as it turns up in a paste: an error, a whole response or a stream."""

import re
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.dialects.shared import sse
from playground.dialects.shared.errors import read_error
from playground.model.conversation import DialectName
from playground.model.jsontext import at, encode, parse_object
from playground.model.secret_text import PUBLIC_HEADER, masked_text, secrets_in, without_scheme

PLAIN_ERROR = re.compile(
    r"^[ \t]*+(?:(?:[\w.]*(?:Error|Exception)|API Error|Error code|error): |(?:HTTP )?4\d\d:? (?=\w)"
    r"|(?:messages|input|tools|system)[.\[]+\d+[\].:]\S*: ).*+(?:\n[ \t]++\S.*+)*+",
    re.MULTILINE,
)
"""An error as an SDK or a terminal prints it, with the indented lines that it wraps onto."""
MAX_ERROR_LENGTH = 5000

_EVENT_LINE = re.compile(r"^[ \t]*((?:data|event):.*)$", re.MULTILINE)


def error_in(values: list[Any]) -> str | None:
    """Return the message of the first error body among the values, with the parameter that it names."""
    for value in values:
        if isinstance(value, dict) and value.get("error"):
            error = read_error(value)
            is_named = error.param is None or error.param in error.message
            return error.message if is_named else f"{error.message} ({error.param})"
    return None


def plain_error_in(text: str, spans: list[tuple[int, int]]) -> str | None:
    """The last error in plain words that stands outside the literals, whose places `spans` gives."""
    starts = [0, *(end for _, end in spans)]
    ends = [*(start for start, _ in spans), len(text)]
    errors = [error for start, end in zip(starts, ends, strict=True) for error in PLAIN_ERROR.findall(text, start, end)]
    return errors[-1].strip()[:MAX_ERROR_LENGTH] if errors else None


def refusal_in(entry: Any) -> str:
    """Return the status and the error of a HAR's entry, without any secret of its request. Empty if it succeeded."""
    status = at(entry, "response", "status")
    if type(status) is not int or status < 400:
        return ""
    body = parse_object(str(at(entry, "response", "content", "text")))
    error = error_in([body])
    if not error:
        return str(status)
    return masked_text(f"{status}: {error}", _secrets_of(at(entry, "request")))


def _secrets_of(request: Any) -> list[str]:
    """List what may be secret in a HAR's request: in its body, in its URL, and any header that is not public."""
    found = secrets_in(str(at(request, "postData", "text")))
    found += re.findall(r"=([^&]+)", str(at(request, "url")))
    headers = at(request, "headers")
    if not isinstance(headers, list):
        return found
    for header in headers:
        name = str(at(header, "name"))
        if not PUBLIC_HEADER.fullmatch(name) and name.lower() not in ("host", ":authority", ":path"):
            found.append(without_scheme(str(at(header, "value"))))
    return found


def response_in(text: str, values: list[Any]) -> tuple[DialectName, str] | None:
    """Return the stream or the whole response in a text, with its dialect.

    Copying loses blank lines and adds other output, so a stream is rebuilt from its `data:` and `event:` lines.
    """
    if lines := _EVENT_LINE.findall(text):
        data = "".join(line.rstrip() + ("\n\n" if line.startswith("data") else "\n") for line in lines)
        is_last_whole = data.rstrip().endswith(("}", "]"))
        data = data.rstrip("\n") + ("\n\n" if is_last_whole else "")
    elif events := [value for value in values if _is_event(value)]:
        data = b"".join(sse.frame(event, event.get("type")) for event in events).decode()
    else:
        reply_fields = {dialect.reply_field for dialect in DIALECTS.values()}
        whole = (value for value in values if isinstance(value, dict) and value.keys() & reply_fields)
        data = encode(next(whole, None), indent=2).decode()
    for dialect in reversed(DIALECTS.values()):  # the earlier a dialect, the more general its pattern
        if dialect.reply_pattern and dialect.reply_pattern.search(data):
            return dialect.name, data
    return None


def _is_event(value: Any) -> bool:
    is_typed = str(at(value, "type")).startswith(("message_", "content_block_", "response."))
    return is_typed or at(value, "object") == "chat.completion.chunk" or at(value, "choices", 0, "delta") is not None
