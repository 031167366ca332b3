"""The requests of one paste, such as a batch or a HAR."""

from dataclasses import dataclass, field, replace

from playground.connections.vault import Vault
from playground.debug.diagnosis import DebugInput, debug_input_of
from playground.dialects.batches import rewrapped, unwrap
from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode, parse_object
from playground.model.secret_text import without_keys
from playground.paste.api import Paste
from playground.paste.found import KEY_REMOVED, Found, Item, OtherLine, Unread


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
    envelope_fault: str = ""
    """What a batch API refuses in its envelope, which no change to the body can mend."""

    def differs_from(self, edited: DebugInput) -> bool:
        """Return whether an edit has changed its text or mended its envelope."""
        return (edited.text, edited.paste_fault) != (self.input.text, self.input.paste_fault)


@dataclass(frozen=True, slots=True, eq=False)
class Listing:
    """The requests of one paste. It is stored."""

    entries: list[Entry] = field(default_factory=list)
    lines: list[str | None] = field(default_factory=list)
    """If the paste was JSON Lines: all of its lines, without their secrets. None stands for an unstored one."""
    unstored_lines: dict[int, str] = field(default_factory=dict)
    """The lines that hold more than a request, by their number. They may hold a secret in any form."""
    other_lines: list[str] = field(default_factory=list)
    """If the paste was a batch in another form: its requests for other APIs."""
    key: str = field(default_factory=new_key)

    @property
    def lost_lines(self) -> list[int]:
        """The numbers of the unstored lines that went with a restart."""
        return [number for number, line in enumerate(self.lines, 1) if line is None and not self.unstored_lines]


def is_listed(item: Item) -> bool:
    """Return whether an item is a request. One that only looks like it, with no text, is left to the remarks."""
    return isinstance(item, Found) or (isinstance(item, Unread) and bool(item.text or item.rule))


def remarks_beside_the_list(paste: Paste) -> list[str]:
    """Return the remarks on a paste that neither its list of requests nor their findings show."""
    items = []
    for item in paste.items:
        if isinstance(item, OtherLine) or not is_listed(item):
            items.append(item)
        elif removals := [finding for finding in item.findings if finding.rule == KEY_REMOVED]:
            items.append(replace(item, findings=removals))
    return replace(paste, items=items).remarks


def listing_of(paste: Paste, vault: Vault) -> Listing:
    lines = [_scrubbed(line, vault) for line in paste.lines]
    entries = []
    custom_ids: set[str | None] = set()
    for item in paste.items:
        if is_listed(item) and not isinstance(item, OtherLine):
            envelope = item.envelope if isinstance(item, Found) else _unclosed_envelope(item, lines)
            entries.append(_entry(item, envelope, _envelope_fault(item, envelope, custom_ids), vault))
        custom_ids.add(item.custom_id)
    if not lines:
        others = [encode(item.envelope).decode() for item in paste.items if isinstance(item, OtherLine)]
        return Listing(entries, other_lines=[_scrubbed(line, vault) for line in others])
    whole = {item.line for item in paste.items if _is_whole_line(item, lines[item.line - 1])}
    unstored = {number: line for number, line in enumerate(lines, 1) if line.strip() and number not in whole}
    return Listing(entries, [None if number in unstored else line for number, line in enumerate(lines, 1)], unstored)


def _scrubbed(line: str, vault: Vault) -> str:
    return vault.hide_in(without_keys(line))


def _entry(request: Found | Unread, envelope: Json | None, envelope_fault: str, vault: Vault) -> Entry:
    debug_input = debug_input_of(request, request.refusal)
    if request.status is not None and 200 <= request.status < 300:
        debug_input = replace(debug_input, was_accepted=True)
    if debug_input.error:
        debug_input = replace(debug_input, error=vault.masked(debug_input.error, debug_input.text))
    if envelope_fault:
        debug_input = replace(debug_input, paste_fault=f"{debug_input.paste_fault} {envelope_fault}".strip())
    emptied = rewrapped(envelope, {}) if envelope else None
    return Entry(debug_input, request.line, request.custom_id, emptied, request.status, envelope_fault)


def _unclosed_envelope(request: Unread, lines: list[str]) -> Json | None:
    """Return the envelope of a batch line that lacks only its last brace."""
    envelope = parse_object(f"{lines[request.line - 1]}}}") if lines else None
    _, dialect = unwrap(envelope) or (None, None)
    return envelope if dialect and parse_object(request.text) is not None else None


def _envelope_fault(request: Item, envelope: Json | None, earlier_ids: set[str | None]) -> str:
    if request.custom_id is not None and request.custom_id in earlier_ids:
        return "An earlier request has the same `custom_id`."
    if envelope and envelope.get("method", "POST") != "POST":
        return "The `method` of a batch line must be POST."
    return ""


def _is_whole_line(item: Item, line: str) -> bool:
    """Return whether a line holds nothing but this item, in which all secrets have been found."""
    if isinstance(item, Found):
        return parse_object(line) == (item.envelope or item.body)
    return isinstance(item, OtherLine) and parse_object(line) == item.envelope
