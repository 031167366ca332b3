"""The file that the requests of a paste make once they are mended."""

from collections.abc import Mapping

from playground.debug.diagnosis import DebugInput
from playground.debug.listing import Entry, Listing
from playground.dialects.batches import new_envelope, rewrapped, unwrap
from playground.model.conversation import new_key
from playground.model.jsontext import encode, parse_object


def file_name(listing: Listing) -> str:
    return "mended.json" if _is_anthropic_batch(listing) else "mended.jsonl"


def mended_file(listing: Listing, edits: Mapping[int, DebugInput]) -> bytes:
    """Write the requests with their edits, each in its envelope if it has one.

    JSON Lines keep every line that was not edited as it was. Other pastes give one request to a line, except for the
    body of a request for one of Anthropic's batches, which keeps its form.
    """
    if listing.lines:
        return _joined(_mended_lines(listing, edits))
    written = [_line(entry, edits.get(index, entry.input)) for index, entry in enumerate(listing.entries)]
    lines = [*filter(None, written), *listing.other_lines]
    if _is_anthropic_batch(listing):
        return _joined(['{"requests": [', ",\n".join(lines), "]}"])
    return _joined(lines)


def _mended_lines(listing: Listing, edits: Mapping[int, DebugInput]) -> list[str]:
    requests_by_line: dict[int, list[tuple[Entry, DebugInput]]] = {}
    edited_lines = {listing.entries[index].line for index in edits}
    for index, entry in enumerate(listing.entries):
        if entry.line in edited_lines:
            requests_by_line.setdefault(entry.line, []).append((entry, edits.get(index, entry.input)))
    lines = []
    for number, stored in enumerate(listing.lines, 1):
        line = listing.unstored_lines.get(number, stored)
        if number in edited_lines:
            lines.append(_mended_line(line or "", requests_by_line[number]))
        elif line is not None:
            lines.append(line)
    return lines


def _mended_line(line: str, requests: list[tuple[Entry, DebugInput]]) -> str:
    """Write a line's requests afresh. If its envelope could not be read, only the body is replaced, to lose nothing."""
    entry, edited = requests[0]
    pasted = entry.input.text
    if len(requests) > 1 or entry.envelope or not pasted or pasted not in line:
        return "\n".join(_line(*request) for request in requests)
    mended = line.replace(pasted, _body(edited), 1)
    closed = f"{mended}}}"
    return closed if parse_object(closed) else mended


def _line(entry: Entry, debug_input: DebugInput) -> str:
    """Write one request on one line."""
    body = _body(debug_input)
    envelope = entry.envelope
    if envelope is None and entry.custom_id is not None:
        envelope = new_envelope(entry.custom_id, debug_input.dialect)
    if envelope is None:
        return body
    gap = new_key()
    return encode(rewrapped(envelope, gap)).decode().replace(f'"{gap}"', body or "null")


def _body(debug_input: DebugInput) -> str:
    """Write a body on one line. One that is still not JSON stays as it is, so that nothing is lost."""
    body = parse_object(debug_input.text)
    return debug_input.text.replace("\n", " ") if body is None else encode(body).decode()


def _is_anthropic_batch(listing: Listing) -> bool:
    wrappings = {unwrap(entry.envelope) for entry in listing.entries if entry.envelope}
    return not listing.lines and wrappings == {("params", "anthropic")}


def _joined(lines: list[str]) -> bytes:
    text = "\n".join(lines).rstrip("\n") + "\n"
    return text.encode(errors="backslashreplace")
