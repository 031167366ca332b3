"""Running every rule on a body."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from playground.dialects.registry import detect, dialect_named
from playground.model import gaps
from playground.model.findings import Finding
from playground.model.jsontext import Path, pointer_to, steps
from playground.providers.registry import host_of, is_for_another_server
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
    compatible: bool | None = None,
    url: str | None = None,
) -> list[Finding]:
    """Return all that the vendor is expected to refuse, errors first.

    A `compatible` server gets only warnings, and no safe fix. By default the URL tells, or else the model's name.
    """
    if not isinstance(body, dict):
        return [Finding("wrong-type", "error", "", "The body must be a JSON object.")]
    target = detect(body) if dialect is None else dialect_named(dialect)
    if compatible is None:
        compatible = is_for_another_server(body, target.name, host_of(url) if url else None)
    try:
        findings = list(_findings(LintContext(body, target, api_version, beta_names(betas)), compatible))
    except RecursionError:
        return [Finding("request-too-large", "warning", "", "The body is nested too deeply to be checked.")]
    return sorted(findings, key=lambda finding: (finding.severity != "error", body_order(finding.pointer)))


def beta_names(betas: str | Iterable[str] | None) -> list[str] | None:
    """Return the betas as a list. A string is read as the value of the `anthropic-beta` header."""
    if isinstance(betas, str):
        return betas.replace(",", " ").split()
    return None if betas is None else list(betas)


def _findings(context: LintContext, compatible: bool) -> Iterator[Finding]:
    unknown = _unknown_places(context)
    for rule in RULES.values():
        severity = rule.severity_on(context.dialect.name)
        if severity is None:
            continue
        for violation in rule.check(context):
            if unknown and rule.name != "missing-content" and _rests_on(violation, unknown):
                continue
            is_sure = violation.is_sure and not compatible
            pointer = pointer_to(violation.path)
            fix = replace(violation.fix, safe=False) if violation.fix and compatible else violation.fix
            yield Finding(rule.name, severity if is_sure else "warning", pointer, violation.message, fix)


def _unknown_places(context: LintContext) -> set[Path]:
    """Return the places that a paste left out. An object with a gap for a key may have any fields, so it counts too."""
    paths = {path for path, _ in context.gaps}
    return paths | {path[:-1] for path in paths if gaps.has_gap(path[-1])}


def _rests_on(violation: Violation, unknown: set[Path]) -> bool:
    return violation.path in unknown or gaps.MARK in violation.message


def body_order(pointer: str) -> list[tuple[int, str]]:
    """Return a key that sorts pointers: indexes by their value, and before names."""
    return [(len(name) if name.isdigit() else 99, name) for name in steps(pointer)]
