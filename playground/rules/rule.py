"""What a rule is. Its function's name is its name, and its docstring is its explanation."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from playground.model.conversation import DialectName
from playground.model.findings import Fix, removing, safe
from playground.model.jsontext import Json, Path, encode
from playground.rules.context import LintContext

DialectNames = tuple[DialectName, ...]
Example = tuple[DialectName, Json]

CHAT: DialectNames = ("openai-chat",)
MESSAGES: DialectNames = ("anthropic",)
RESPONSES: DialectNames = ("openai-responses",)
OPENAI = CHAT + RESPONSES
ALL = CHAT + MESSAGES + RESPONSES


class Violation(NamedTuple):
    path: Path
    message: str
    fix: Fix | None = None
    is_sure: bool = True
    """False where the evidence for this very case is thin or mixed."""


Check = Callable[[LintContext], Iterable[Violation]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    explanation: str
    example: Callable[[], Example]
    errors: DialectNames
    """Where the vendor is known to refuse it."""
    warnings: DialectNames
    check: Check


RULES: dict[str, Rule] = {}


def rule(
    example: Example | Callable[[], Example], errors: DialectNames = (), warnings: DialectNames = ()
) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        name, explanation = check.__name__.replace("_", "-"), " ".join(inspect.cleandoc(check.__doc__ or "").split())
        RULES[name] = Rule(
            name, explanation, example if callable(example) else lambda: example, errors, warnings, check
        )
        return check

    return register


def dropping(path: Path) -> Fix:
    """For a setting, which is not content."""
    return safe(f"Remove `{path[-1]}`", removing(path))


def brief(value: object) -> str:
    text = value if isinstance(value, str) else encode(value).decode()
    return f"`{text[:60]}{'…' * (len(text) > 60)}`" if text.strip() else encode(text[:20]).decode()


def listed(words: Iterable[str]) -> str:
    *first, last = [f"`{word}`" for word in words] or ["nothing"]
    return f"{', '.join(first)} or {last}" if first else last
