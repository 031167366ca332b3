"""A request that was found, and what only its text shows."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from playground import catalog
from playground.dialects.registry import WIRES
from playground.model.body_secrets import MASK, without_keys
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.findings import Finding
from playground.model.gaps import MARK
from playground.model.jsontext import Json, Path, encode, parse, pointer_to
from playground.paste.literals import Repeated, read_json

KEY_REMOVED = "key-removed"

Hide = Callable[[Json], Json]


@dataclass(frozen=True, slots=True)
class Found:
    dialect: Dialect
    body: Json
    api_version: str | None = None
    betas: list[str] | None = None
    host: str | None = None
    line: int = 1
    findings: list[Finding] = field(default_factory=list)
    """What only its text shows: keys that were given twice, and API keys that were removed."""
    json: str | None = field(default=None, repr=False)
    """The body exactly as it was written, if that was plain JSON with no secret in it."""
    malformed: str | None = field(default=None, repr=False)
    """What a command would have sent, if that was meant to be JSON but is not."""
    column: int | None = None
    """Where `json` starts on its line, if it stands there unquoted."""
    envelope: Json | None = field(default=None, repr=False)
    """The batch line that holds it."""
    refusal: str = ""
    """The status and the error with which a HAR says that it was refused."""

    @property
    def compatible(self) -> bool:
        """It went to another host than the vendor's, and not to a gateway for one of the vendor's models."""
        is_elsewhere = self.host is not None and not self.host.endswith((".openai.com", ".anthropic.com"))
        is_elsewhere |= "anthropic_version" in self.body  # a cloud's own endpoint
        facts = catalog.find(str(self.body.get("model")))
        return is_elsewhere and not (facts and facts.vendor == WIRES[self.dialect].vendor)


def without_secrets(found: Found, hide: Hide) -> Found:
    body = hide(found.body)
    text = found.json if found.json and body == found.body else encode(body).decode()
    if (cleared := without_keys(text)) != text:
        removed = Finding(KEY_REMOVED, "warning", "", f"An API key inside the body was replaced with `{MASK}`.")
        return replace(
            found,
            body=json.loads(cleared),
            json=None,
            malformed=None,
            envelope=None,
            findings=[*found.findings, removed],
        )
    return found if body == found.body else replace(found, body=body, json=None, malformed=None, envelope=None)


def as_sent(found: Found, quoted: str) -> Found:
    """A trailing comma is harmless in a paste, but inside curl's quotes it is the very cause of a 400."""
    try:
        parse(quoted)
    except InputError as error:
        if re.match(r'\{\s*"', quoted) and MARK.encode() not in encode(found.body):
            finding = Finding("invalid-json", "error", "", f"The quoted body is what is sent. {error}")
            return replace(found, malformed=quoted, findings=[*found.findings, finding])
    return found


def repeated_keys(text: str) -> list[Finding]:
    return list(repeats(read_json(text, text.index("{"))[0], ()))


def repeats(value: Any, path: Path) -> Iterator[Finding]:
    for name in value.names if type(value) is Repeated else ():
        message = f"The key `{name[:60]}` is given more than once. Its last value is the one that is read."
        yield Finding("duplicate-key", "warning", pointer_to((*path, name)), message)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from repeats(item, (*path, key))


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return [*map(plain, value)] if isinstance(value, list) else value
