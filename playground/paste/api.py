"""What a paste holds."""

from dataclasses import dataclass, field

from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.secret_text import StandIn, mask, masked_text, secrets_in, without_keys
from playground.paste import responses
from playground.paste.found import DUPLICATE_KEY, Found, Item, OtherLine, Unread
from playground.paste.hiding import without_secrets
from playground.paste.jsonl import is_jsonl, read_jsonl
from playground.paste.margins import with_plain_lines, without_margins
from playground.paste.search import Search

MAX_CHARACTERS = 100_000_000


@dataclass
class Paste:
    """The requests, the error and the response that were found in a text."""

    items: list[Item] = field(default_factory=list)
    """Every request, readable or not, and every batch line for another API, in the order of the text."""
    failure: str | None = None
    """Why the text was not read, or not to its end."""
    error: str | None = None
    """The error message with which a provider refused."""
    response: tuple[DialectName, bytes] | None = None
    """A response or a stream, with its dialect. It is looked for only if there is no request."""
    lines: list[str] = field(default_factory=list, repr=False)
    """If the text is JSON Lines: each line as it was written, with any secret in it."""

    @property
    def requests(self) -> list[Found]:
        return [item for item in self.items if isinstance(item, Found)]

    @property
    def troubles(self) -> list[str]:
        """The reasons why something that is, or looks like, a request could not be read."""
        troubles = [_about(item, item.reason) for item in self.items if isinstance(item, Unread)]
        return [*troubles, self.failure] if self.failure else troubles

    @property
    def remarks(self) -> list[str]:
        """A sentence on everything that was skipped or repaired, to show even if a request was found."""
        remarks = self.troubles
        for item in self.items:
            if isinstance(item, OtherLine):
                remarks.append(_about(item, item.reason))
            else:
                remarks += [_about(item, each.message) for each in item.findings if each.rule != DUPLICATE_KEY]
        return list(dict.fromkeys(remarks))


def find_requests(text: str) -> list[Found]:
    """Every request body in a text, with its credentials removed."""
    return read_paste(text, mask).requests


def read_paste(text: str, stand_in: StandIn | None) -> Paste:
    """Read all that a text holds. `stand_in` replaces the secrets inside a body, and None leaves them as they are."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    text = with_plain_lines(text)
    paste = (
        Paste(list(read_jsonl(text)), lines=text.split("\n")) if is_jsonl(text) else _searched(without_margins(text))
    )
    if stand_in:
        paste.items = [item if isinstance(item, OtherLine) else without_secrets(item, stand_in) for item in paste.items]
    return paste


def _searched(text: str) -> Paste:
    """Read a text that has no format of its own, such as a log or source code."""
    paste = Paste()
    search = Search()
    try:
        for item in search.requests(text):
            paste.items.append(item)
    except InputError as error:
        paste.failure = str(error)
    message = responses.error_in(search.values)
    if message is None and paste.items:
        message = responses.plain_error_in(text, search.spans)
    if message:
        paste.error = masked_text(message, secrets_in(text))
    response = None if paste.requests else responses.response_in(text, search.values)
    if response:
        dialect, data = response
        paste.response = (dialect, without_keys(data).encode(errors="backslashreplace"))
    return paste


def _about(item: Item, message: str) -> str:
    """Put an item's line and `custom_id` before a message, if its format gives it a place of its own."""
    if item.custom_id is not None:
        return f"Line {item.line} (`{without_keys(item.custom_id)[:80]}`): {message}"
    if isinstance(item, Unread) and item.rule:
        return f"Line {item.line}: {message}"
    return message
