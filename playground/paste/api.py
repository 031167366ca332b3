"""What a paste holds."""

from dataclasses import dataclass, field

from playground.model import body_secrets
from playground.model.body_secrets import without_keys
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.jsontext import Json, collector_paused
from playground.paste import responses
from playground.paste.found import KEY_REMOVED, Found, Hide, without_secrets
from playground.paste.scan import tidied
from playground.paste.search import Search

MOST_CHARACTERS = 100_000_000


@dataclass
class Paste:
    requests: list[Found] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    """Why something that looks like a request could not be read."""
    other_lines: list[tuple[int, Json]] = field(default_factory=list)
    """Batch lines for other APIs, each with its line."""
    broken: str = ""
    """A body that cannot be read, for the user to mend."""
    error: str | None = None
    """What a provider said in refusing."""
    response: tuple[Dialect, bytes] | None = None

    @property
    def remarks(self) -> list[str]:
        """What the user must be told, although a request was found."""
        removed = (each.message for found in self.requests for each in found.findings if each.rule == KEY_REMOVED)
        return [*self.troubles, *dict.fromkeys(removed)]


def find_requests(text: str) -> list[Found]:
    """Every request body in a text, with its credentials removed."""
    return read_paste(text, body_secrets.masked).requests


def read_paste(text: str, hide: Hide | None) -> Paste:
    """`hide` deals with the secrets inside a body. With None, the user's own text is left as it is."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    text = tidied(text)
    search = Search()
    paste = Paste(troubles=search.troubles, other_lines=search.other_lines)
    with collector_paused():
        try:
            for found in search.requests(text):
                paste.requests.append(without_secrets(found, hide) if hide else found)
        except InputError as error:
            paste.troubles.append(str(error))
    paste.broken = without_keys(search.broken) if "headers" not in search.broken else ""
    paste.error = body_secrets.masked_text(responses.error_in(search.values) or "") or None
    if not paste.requests and (response := responses.response_in(text, search.values)):
        paste.response = response[0], without_keys(response[1]).encode(errors="backslashreplace")
    return paste
