"""What a rule is. Its function's name is its name, and its docstring is its explanation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from playground.model.conversation import DialectName
from playground.model.findings import Fix, Severity, removing, safe
from playground.model.jsontext import Json, Path, encode
from playground.rules.context import LintContext

DialectNames = tuple[DialectName, ...]
Example = tuple[DialectName, Json]

CHAT: DialectNames = ("openai-chat",)
MESSAGES: DialectNames = ("anthropic",)
RESPONSES: DialectNames = ("openai-responses",)
OPENAI = CHAT + RESPONSES
_ANY = "*"
ALL: DialectNames = (_ANY,)
"""Every dialect that the rule does not name otherwise, even one that is registered later."""


class Violation(NamedTuple):
    """One place at which a body breaks a rule."""

    path: Path
    message: str
    fix: Fix | None = None
    is_sure: bool = True
    """False where the evidence for this very case is thin or mixed."""


Check = Callable[[LintContext], Iterable[Violation]]


@dataclass(frozen=True, slots=True)
class Rule:
    """A check, with where it holds and what the rule reference says of it."""

    name: str
    explanation: str
    example: Callable[[], Example]
    errors: DialectNames
    """Where the vendor is known to refuse it."""
    warnings: DialectNames
    exempt: DialectNames
    check: Check

    def severity_on(self, dialect: DialectName) -> Severity | None:
        """Return how grave a violation is on a dialect, or None if the rule does not hold there."""
        if dialect in self.exempt:
            return None
        for name in (dialect, _ANY):
            if name in self.errors:
                return "error"
            if name in self.warnings:
                return "warning"
        return None


RULES: dict[str, Rule] = {}


def rule(
    example: Example | Callable[[], Example],
    errors: DialectNames = (),
    warnings: DialectNames = (),
    *,
    exempt: DialectNames = (),
) -> Callable[[Check], Check]:
    """Register a check as a rule. `example` is a body that breaks it, or a function that makes a large one.

    `errors` are the dialects whose vendor is known to refuse it, and `warnings` those where it is only doubtful.
    """
    if not errors and not warnings:
        raise ValueError("A rule needs the dialects on which it is an error or a warning.")

    def register(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        explanation = " ".join((check.__doc__ or "").split())
        make_example = example if callable(example) else lambda: example
        RULES[name] = Rule(name, explanation, make_example, errors, warnings, exempt, check)
        return check

    return register


def dropping(path: Path) -> Fix:
    """Return the fix that removes a setting. It is safe, since a setting is not content."""
    return safe(f"Remove `{path[-1]}`", removing(path))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def brief(value: object) -> str:
    """Quote a value for a message. A blank text is shown as JSON, so that it can be seen."""
    text = value if isinstance(value, str) else encode(value).decode()
    return f"`{shortened(text, 60)}`" if text.strip() else encode(text[:20]).decode()


def listed(words: Iterable[str]) -> str:
    """Join words for a message, as in "`a`, `b` or `c`"."""
    *first, last = [f"`{word}`" for word in words] or ["nothing"]
    return f"{', '.join(first)} or {last}" if first else last
