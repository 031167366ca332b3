"""Linting a body, and applying fixes."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from playground.dialects.registry import detect, wire_of
from playground.model import gaps
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.findings import Finding, Fix, Severity
from playground.model.jsontext import Json, Path, collector_paused, pointer_to, steps
from playground.rules import caching, media, models, pairing, schemas, settings, structure, tools, turns
from playground.rules.rule import RULES, Fault
from playground.rules.subject import Subject

GROUPS = (structure, pairing, turns, settings, models, tools, schemas, caching, media)
"""Importing them registers their rules."""

_MOST_FOLLOW_UPS = 4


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
    wire = detect(body) if dialect is None else wire_of(dialect)
    try:
        with collector_paused():
            findings = list(_findings(Subject(body, wire, api_version, _beta_names(betas)), compatible))
    except RecursionError:
        return [Finding("request-too-large", "warning", "", "The body is nested too deeply to be checked.")]
    return sorted(findings, key=lambda finding: (finding.severity != "error", _order(finding.pointer)))


@dataclass(frozen=True, slots=True)
class Audience:
    """All beside a body that decides what is wrong with it."""

    dialect: Dialect = "openai-chat"
    api_version: str | None = None
    betas: list[str] | None = None
    compatible: bool = False

    def lint(self, body: Json) -> list[Finding]:
        return lint(body, self.dialect, api_version=self.api_version, betas=self.betas, compatible=self.compatible)

    def fix(self, body: Json, *, unsafe: bool = False) -> Json:
        return fix(body, self.dialect, api_version=self.api_version, betas=self.betas, unsafe=unsafe)


def _beta_names(betas: str | Iterable[str] | None) -> list[str] | None:
    """A string is the header's own value."""
    if isinstance(betas, str):
        return betas.replace(",", " ").split()
    return None if betas is None else list(betas)


def _findings(subject: Subject, compatible: bool) -> Iterator[Finding]:
    dialect, unknown = subject.wire.dialect, _unknown_places(subject)
    for rule in RULES.values():
        if dialect not in rule.errors and dialect not in rule.warnings:
            continue
        for fault in rule.check(subject):
            if unknown and rule.name != "missing-content" and _rests_on(fault, unknown):
                continue
            severity: Severity = "error" if fault.is_sure and dialect in rule.errors and not compatible else "warning"
            yield Finding(rule.name, severity, pointer_to(fault.path), fault.message, fault.fix)


def _unknown_places(subject: Subject) -> set[Path]:
    """An object with a gap for a key may have any fields, so nothing can be said of it as a whole."""
    paths = {path for path, _ in subject.gaps}
    return paths | {path[:-1] for path in paths if gaps.has_gap(path[-1])}


def _rests_on(fault: Fault, unknown: set[Path]) -> bool:
    return fault.path in unknown or gaps.MARK in fault.message


def _order(pointer: str) -> list[tuple[int, str]]:
    """Indexes go by their value, and before names."""
    return [(len(name) if name.isdigit() else 99, name) for name in steps(pointer)]


def apply(body: Json, fixes: Iterable[Fix]) -> Json:
    """All at once, but for a fix that touches a place which an earlier one has touched."""
    import jsonpatch

    touched: set[str] = set()
    above: set[str] = set()
    patches: list[Json] = []
    for each in {id(each): each for each in fixes}.values():  # findings may share one
        places = {str(operation["path"]) for operation in each.patch}
        holders = {place[:end] for place in places for end, letter in enumerate(place) if letter == "/"}
        if not (places & touched or places & above or holders & touched):
            touched |= places
            above |= holders
            patches += each.patch
    # From the end backwards, so that no index has moved by the time that it is used.
    patches.sort(key=lambda operation: _order(operation["path"]), reverse=True)
    # Through text, since `deepcopy` would keep one object that stands in two places as one.
    copy, patches = json.loads(json.dumps([body, patches]))
    fixed: Json = jsonpatch.apply_patch(copy, patches, in_place=True)
    return fixed


def fix(
    body: Json,
    dialect: str | None = None,
    *,
    api_version: str | None = None,
    betas: str | Iterable[str] | None = None,
    unsafe: bool = False,
) -> Json:
    """A copy with every safe fix applied, or with every fix. One that would bring a new error is left out."""
    if not isinstance(body, dict):
        raise InputError(f"A request body is a JSON object, not {type(body).__name__}.")
    check = partial(lint, dialect=dialect or detect(body).dialect, api_version=api_version, betas=_beta_names(betas))
    body, findings = dict(body), check(body)
    while True:
        for name in dict.fromkeys(finding.rule for finding in findings if _is_usable(finding, unsafe)):
            fixed, left = _attempt(body, findings, name, check, unsafe)
            if _weight(left) < _weight(findings) and not _errors(left) - _errors(findings):
                body, findings = fixed, left
                break
        else:
            return body


def _attempt(
    body: Json, before: list[Finding], name: str, check: Callable[[Json], list[Finding]], unsafe: bool
) -> tuple[Json, list[Finding]]:
    """Apply one rule's fixes, and then those of any errors that they bring out."""
    findings, due = before, {name}
    for _ in range(_MOST_FOLLOW_UPS):
        fixes = [each.fix for each in findings if each.fix and each.rule in due and _is_usable(each, unsafe)]
        if fixes:
            findings = check(body := apply(body, fixes))
            due = set(_errors(findings) - _errors(before))
    return body, findings


def _is_usable(finding: Finding, unsafe: bool) -> bool:
    return finding.fix is not None and (unsafe or finding.fix.safe)


def _errors(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.rule for finding in findings if finding.severity == "error")


def _weight(findings: list[Finding]) -> tuple[int, int]:
    return _errors(findings).total(), len(findings)
