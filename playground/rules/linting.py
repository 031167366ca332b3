"""Running every rule on a body."""

from collections.abc import Iterable, Iterator
from typing import Any

from playground.dialects.registry import detect, dialect_named
from playground.model import gaps
from playground.model.findings import Finding, Severity
from playground.model.jsontext import Path, pointer_to, steps
from playground.rules import caching, media, models, pairing, schemas, settings, structure, tools, turns
from playground.rules.context import LintContext
from playground.rules.rule import RULES, Violation

GROUPS = (structure, pairing, turns, settings, models, tools, schemas, caching, media)
"""Importing them registers their rules."""


def lint(
    body: Any,
    dialect: str | None = None,
    *,
    api_version: str | None = None,
    betas: str | Iterable[str] | None = None,
    compatible: bool = False,
) -> list[Finding]:
    """All that the vendor is expected to refuse, errors first. For a `compatible` server they are only warnings."""
    if not isinstance(body, dict):
        return [Finding("wrong-type", "error", "", "The body must be a JSON object.")]
    definition = detect(body) if dialect is None else dialect_named(dialect)
    try:
        findings = list(_findings(LintContext(body, definition, api_version, beta_names(betas)), compatible))
    except RecursionError:
        return [Finding("request-too-large", "warning", "", "The body is nested too deeply to be checked.")]
    return sorted(findings, key=lambda finding: (finding.severity != "error", body_order(finding.pointer)))


def beta_names(betas: str | Iterable[str] | None) -> list[str] | None:
    """A string is the header's own value."""
    if isinstance(betas, str):
        return betas.replace(",", " ").split()
    return None if betas is None else list(betas)


def _findings(context: LintContext, compatible: bool) -> Iterator[Finding]:
    dialect, unknown = context.dialect.name, _unknown_places(context)
    for rule in RULES.values():
        if dialect not in rule.errors and dialect not in rule.warnings:
            continue
        for fault in rule.check(context):
            if unknown and rule.name != "missing-content" and _rests_on(fault, unknown):
                continue
            severity: Severity = "error" if fault.is_sure and dialect in rule.errors and not compatible else "warning"
            yield Finding(rule.name, severity, pointer_to(fault.path), fault.message, fault.fix)


def _unknown_places(context: LintContext) -> set[Path]:
    """An object with a gap for a key may have any fields, so nothing can be said of it as a whole."""
    paths = {path for path, _ in context.gaps}
    return paths | {path[:-1] for path in paths if gaps.has_gap(path[-1])}


def _rests_on(fault: Violation, unknown: set[Path]) -> bool:
    return fault.path in unknown or gaps.MARK in fault.message


def body_order(pointer: str) -> list[tuple[int, str]]:
    """Indexes go by their value, and before names."""
    return [(len(name) if name.isdigit() else 99, name) for name in steps(pointer)]
