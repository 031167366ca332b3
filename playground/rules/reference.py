"""The rule reference. Write it with `python -m playground.rules.reference > docs/rules.md`."""

import re
from collections.abc import Iterator
from itertools import groupby

from playground.dialects.registry import DIALECTS
from playground.model.findings import Severity
from playground.model.jsontext import encode
from playground.rules.linting import lint
from playground.rules.rule import RULES, Rule, shortened

_MAX_EXAMPLE_LENGTH = 600
_HEAD = """# Lint rules

This page is generated from the rules by `python -m playground.rules.reference > docs/rules.md`.

An **error** means that the vendor will refuse the request. A rule that is an error below still gives a **warning**
where the evidence for the case is thin, where the verdict depends on an unknown API version or beta header, and on a
compatible server. Rules about a model say nothing of one that the catalog does not know.

A **safe** fix changes only spelling, order, or a setting that is refused. An **unsafe** one invents or deletes content,
or changes what the model is asked to do. The fix shown is the one for the example.

Some findings come from the pasted text and not from a rule: `duplicate-key`, `key-removed` for an API key in a body,
and [those about invalid JSON](debugging.md#where-json-must-be-valid)."""


def reference() -> str:
    lines = [_HEAD]
    for module, rules in groupby(RULES.values(), lambda rule: rule.check.__module__):
        lines.append(f"## {module.rpartition('.')[2].capitalize()}")
        for rule in rules:
            lines += _section(rule)
    return "\n\n".join(lines) + "\n"


def _section(rule: Rule) -> Iterator[str]:
    dialect, body = rule.example()
    fix = next(finding.fix for finding in lint(body, dialect) if finding.rule == rule.name)
    mending = f"Fix ({'safe' if fix.safe else 'unsafe'}): {fix.title}." if fix else "No fix."
    yield f"### `{rule.name}`"
    yield f"{rule.explanation}\n{_where(rule, 'error')}{_where(rule, 'warning')}{mending}"
    example = re.sub(r"(?<=[A-Za-z0-9+/]{24})[A-Za-z0-9+/]{40,}=*", "…", encode(body).decode())
    yield f"```json\n{shortened(example, _MAX_EXAMPLE_LENGTH)}\n```"


def _where(rule: Rule, severity: Severity) -> str:
    titles = [dialect.title for dialect in DIALECTS.values() if rule.severity_on(dialect.name) == severity]
    return f"{severity.capitalize()} on {', '.join(titles)}. " if titles else ""


if __name__ == "__main__":
    print(reference(), end="")
