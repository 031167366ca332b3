"""Checking the body of a curl command. What the shell hands to `-d` is what is sent, so it has to be JSON."""

import re

from playground.model.findings import Finding
from playground.model.gaps import MARK
from playground.model.jsontext import encode
from playground.paste.found import SHELL_QUOTING, Found, with_finding
from playground.paste.scan import Broken, Literal
from playground.paste.strict import as_malformed, read_strictly

_CURL = re.compile(r"\bcurl\b")
_QUOTED_HERE_DOCUMENT = re.compile(r"""<<-? *['"\\](\w+)['"]?[^\n]*\n\s*$""")
_OPENING_QUOTE = re.compile(r"""[ =](['"])\s*$""")
_VARIABLE = re.compile(rf"{MARK}[^>]*>")
_BROKEN_QUOTING = (
    "A `{}` inside the body ends the shell's quotes, so this command would not send the body as it is shown. "
    "If it is only a line of a log, the request itself may be fine."
)


def sent_by(command: str, text: str, literal: Literal | Broken) -> str | None:
    """The text that a curl command sends for a literal. `command` is what stands before the literal."""
    if not _CURL.search(command):
        return None
    if literal.quoted:
        return literal.quoted
    here = _QUOTED_HERE_DOCUMENT.search(command)
    if here is None:
        return None
    end = text.find(f"\n{here[1]}", literal.start)
    return text[literal.start : end] if end > 0 else None


def checked(found: Found, command: str, text: str, literal: Literal) -> Found:
    """The request, with a finding if a curl command would send something other than its body as JSON."""
    sent = sent_by(command, text, literal)
    if sent is None:
        opening = _OPENING_QUOTE.search(command) if _CURL.search(command) else None
        if opening and opening[1] in text[literal.start : literal.end]:
            return with_finding(found, Finding(SHELL_QUOTING, "warning", "", _BROKEN_QUOTING.format(opening[1])))
        return found
    is_abridged = encode(found.body).count(MARK.encode()) > sent.count(MARK)  # by hand, as with `[...]`
    if sent == literal.json or is_abridged:
        return found
    # A variable's value is not known. Digits are valid both inside a string and in place of a value.
    filled_in = _VARIABLE.sub(lambda variable: "1" * len(variable[0]), sent)
    fault = read_strictly(filled_in).fault
    return as_malformed(found, sent, f"The quoted body is what is sent. {fault}") if fault else found
