"""The requests of one paste, such as a batch or a HAR, and the file that they make once they are mended."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from playground.connections.vault import Vault
from playground.debug.diagnosis import DebugInput, debug_input_of
from playground.dialects.batches import new_envelope, rewrapped, unwrap
from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode, parse_object
from playground.model.secret_text import without_keys
from playground.paste.api import Paste
from playground.paste.found import Found, Item, OtherLine, Unread


@dataclass(frozen=True, slots=True)
class Entry:
    """One request of a paste, as it was pasted. It is stored."""

    input: DebugInput
    line: int = 1
    custom_id: str | None = None
    envelope: Json | None = None
    """Its batch line, with an empty body."""
    status: int | None = None
    """The status with which a HAR says that it was answered."""

    @property
    def was_accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    def differs_from(self, edited: DebugInput) -> bool:
        """Return whether an edit has changed its text or mended its envelope."""
        return (edited.text, edited.paste_fault) != (self.input.text, self.input.paste_fault)


@dataclass(frozen=True, slots=True, eq=False)
class Listing:
    """The requests of one paste. It is stored."""

    entries: list[Entry] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    """If the paste was JSON Lines: all of its lines, without their secrets."""
    key: str = field(default_factory=new_key)


def is_listed(item: Item) -> bool:
    """Return whether an item is a request. One that only looks like it, with no text, is left to the remarks."""
    return isinstance(item, Found) or (isinstance(item, Unread) and bool(item.text or item.rule))


def listing_of(paste: Paste, vault: Vault) -> Listing:
    requests = [item for item in paste.items if is_listed(item) and not isinstance(item, OtherLine)]
    entries = []
    for request in requests:
        envelope = request.envelope if isinstance(request, Found) else None
        given = debug_input_of(request, request.refusal)
        debug_input = replace(given, error=vault.masked(given.error, given.text)) if given.error else given
        emptied = rewrapped(envelope, {}) if envelope else None
        entries.append(Entry(debug_input, request.line, request.custom_id, emptied, request.status))
    return Listing(entries, [without_keys(vault.hide_in(line)) for line in paste.lines])


def file_name(listing: Listing) -> str:
    return "mended.json" if _is_anthropic_batch(listing) else "mended.jsonl"


def mended_file(listing: Listing, edits: Mapping[int, DebugInput]) -> bytes:
    """Write the requests with their edits, each in its envelope if it has one.

    JSON Lines keep every line that was not edited as it was. Other pastes give one request to a line, except for the
    body of a request for one of Anthropic's batches, which keeps its form.
    """
    if listing.lines:
        return _joined(_mended_lines(listing, edits))
    lines = [_line(entry, edits.get(index, entry.input)) for index, entry in enumerate(listing.entries)]
    if _is_anthropic_batch(listing):
        return _joined(['{"requests": [', ",\n".join(filter(None, lines)), "]}"])
    return _joined([line for line in lines if line])


def _mended_lines(listing: Listing, edits: Mapping[int, DebugInput]) -> list[str]:
    edited_lines = {listing.entries[index].line for index in edits}
    rewritten: dict[int, list[str]] = {}
    for index, entry in enumerate(listing.entries):
        if entry.line in edited_lines:
            rewritten.setdefault(entry.line, []).append(_line(entry, edits.get(index, entry.input)))
    return ["\n".join(rewritten.get(number, [line])) for number, line in enumerate(listing.lines, 1)]


def _line(entry: Entry, debug_input: DebugInput) -> str:
    """Write one request on one line. A body that is still not JSON stays as it is, so that nothing is lost."""
    body = parse_object(debug_input.text)
    text = " ".join(debug_input.text.splitlines()) if body is None else encode(body).decode()
    envelope = entry.envelope
    if envelope is None and entry.custom_id is not None:
        envelope = new_envelope(entry.custom_id, debug_input.dialect)
    if envelope is None:
        return text
    gap = new_key()
    return encode(rewrapped(envelope, gap)).decode().replace(f'"{gap}"', text or "null")


def _is_anthropic_batch(listing: Listing) -> bool:
    wrappings = {unwrap(entry.envelope) for entry in listing.entries if entry.envelope}
    return not listing.lines and wrappings == {("params", "anthropic")}


def _joined(lines: list[str]) -> bytes:
    text = "\n".join(lines).rstrip("\n") + "\n"
    return text.encode(errors="backslashreplace")
