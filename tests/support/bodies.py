"""Request bodies that tests of several packages share."""

import json
from pathlib import Path

from playground.rules import linting  # noqa: F401  (importing it registers the rules)
from playground.rules.examples import HI, assistant, messages, result, text, tool, use, user
from playground.rules.rule import RULES

LINT_CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/lint.jsonl").read_bytes().splitlines()]
_EXAMPLES = [rule.example() for rule in RULES.values() if "too-large" not in rule.name]

BODIES = _EXAMPLES + [(case["dialect"], case["request"]) for case in LINT_CASES]
"""Small bodies that each break a rule, with their dialects."""


def long_run(rounds):
    """Return a valid Messages body with this many rounds of a tool loop."""
    history = [HI]
    for number in range(rounds):
        history.append(assistant(text(f"Secret {number}"), use(f"toolu_{number}")))
        history.append(user(result(f"toolu_{number}")))
    _, body = messages(*history, tools=[tool()], system="Secret")
    return body
