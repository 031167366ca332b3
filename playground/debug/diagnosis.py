"""A body that is being debugged, and what lint and the provider say of it."""

from dataclasses import dataclass, replace
from functools import cached_property

from playground.model.conversation import new_key
from playground.model.errors import InputError
from playground.model.findings import Finding
from playground.model.jsontext import Json, encode, parse, parse_object, steps
from playground.paste.api import read_paste
from playground.paste.found import DUPLICATE_KEY, KEY_REMOVED, Found, Unread, repeated_keys
from playground.paste.places import named_in
from playground.rules.options import LintOptions
from playground.runs.request import Request

PROVIDER_ERROR = "provider-error"


@dataclass(frozen=True, slots=True)
class DebugInput(LintOptions):
    """A body as text, with all that is known of where it goes. It is stored."""

    text: str = ""
    error: str = ""
    """What the provider said."""
    is_edited: bool = False
    """The text has changed since the provider said it."""
    paste_fault: str = ""
    """What was wrong in the paste that the text does not show, such as a batch line without its last brace."""
    model: str = ""
    """The model of a recorded request, for a dialect that names it in the URL."""
    was_accepted: bool = False
    """It is on record that the provider took the text as it was before any edit."""


def debug_input_of(source: Found | Unread | Request, error: str = "") -> DebugInput:
    if isinstance(source, Request):
        given = source.lint_options
        return DebugInput(
            given.dialect, given.api_version, given.betas, given.compatible, source.text, error, model=source.model
        )
    if isinstance(source, Unread):
        text = source.text
        faults = [source.reason]
    else:
        text = source.json or source.malformed or encode(source.body, indent=2).decode()
        faults = [each.message for each in source.findings if each.rule not in (DUPLICATE_KEY, KEY_REMOVED)]
    is_fault_in_text = bool(text) and parse_object(text) is None
    fault = "" if is_fault_in_text else " ".join(faults)
    return DebugInput(
        source.dialect, source.api_version, source.betas, source.compatible, text, error, paste_fault=fault
    )


class Diagnosis:
    """What lint and the provider's error say of one input."""

    def __init__(self, debug_input: DebugInput) -> None:
        self.input = debug_input
        self.key = new_key()
        self.body: Json | None = None
        self.trouble = "A request body is a JSON object."
        try:
            value = parse(debug_input.text)
            self.body = value if isinstance(value, dict) else None
        except InputError as error:
            self.trouble = str(error)

    @property
    def is_accepted(self) -> bool:
        return self.input.was_accepted and not self.input.is_edited

    @property
    def _options(self) -> LintOptions:
        """A request that worked is linted as one for a compatible server is: with no error and no safe fix."""
        return replace(self.input, compatible=True) if self.is_accepted else self.input

    @cached_property
    def findings(self) -> list[Finding]:
        """The findings, first those where the provider's error points. A place with none gets the error itself."""
        if self.body is None:
            return []
        findings = self._options.lint(self.body) + repeated_keys(self.input.text)
        unexplained = [place for place in self.named if not any(_are_close(place, f.pointer) for f in findings)]
        said = [Finding(PROVIDER_ERROR, "error", place, self.input.error[:400]) for place in unexplained]
        return sorted(findings + said, key=lambda finding: not self.is_named(finding))

    @cached_property
    def repaired(self) -> str | None:
        """The text as plain JSON, if only comments, trailing commas or the like keep it from being that."""
        found = read_paste(self.input.text, None).requests if self.body is None else []
        return encode(found[0].body, indent=2).decode() if len(found) == 1 else None

    @cached_property
    def named(self) -> list[str]:
        return (
            named_in(self.input.error, self.body) if self.input.error and self.body and not self.input.is_edited else []
        )

    def is_named(self, finding: Finding) -> bool:
        return any(_are_close(place, finding.pointer) for place in self.named)


def _are_close(one: str, other: str) -> bool:
    """Return whether two pointers lead into one message, tool or top-level field."""
    return bool(one and other) and all(a == b for a, b in zip(steps(one)[:2], steps(other)[:2], strict=False))
