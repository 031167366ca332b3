"""Applying the fixes that findings offer."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

lazy import jsonpatch

from playground.dialects.registry import detect
from playground.model.errors import InputError
from playground.model.findings import Finding, Fix
from playground.model.jsontext import Json
from playground.rules.linting import beta_names, body_order, lint

_MAX_FOLLOW_UPS = 4


def apply(body: Json, fixes: Iterable[Fix]) -> Json:
    """Return a copy with the fixes applied. A fix that touches a place which an earlier one touched is skipped."""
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
    patches.sort(key=lambda operation: body_order(operation["path"]), reverse=True)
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
    compatible: bool | None = None,
    url: str | None = None,
) -> Json:
    """A copy with every safe fix applied, or with every fix. One that would bring a new error is left out."""
    if not isinstance(body, dict):
        raise InputError(f"A request body is a JSON object, not {type(body).__name__}.")
    check = partial(
        lint,
        dialect=dialect or detect(body).name,
        api_version=api_version,
        betas=beta_names(betas),
        compatible=compatible,
        url=url,
    )
    body = dict(body)
    findings = check(body)
    while True:
        for name in dict.fromkeys(finding.rule for finding in findings if _is_usable(finding, unsafe)):
            fixed, left = _attempt(body, findings, name, check, unsafe)
            if _weight(left) < _weight(findings) and not _errors(left) - _errors(findings):
                body = fixed
                findings = left
                break
        else:
            return body


def _attempt(
    body: Json, before: list[Finding], name: str, check: Callable[[Json], list[Finding]], unsafe: bool
) -> tuple[Json, list[Finding]]:
    """Apply one rule's fixes, and then those of any errors that they bring out."""
    findings = before
    due = {name}
    for _ in range(_MAX_FOLLOW_UPS):
        fixes = [each.fix for each in findings if each.fix and each.rule in due and _is_usable(each, unsafe)]
        if fixes:
            body = apply(body, fixes)
            findings = check(body)
            due = set(_errors(findings) - _errors(before))
    return body, findings


def _is_usable(finding: Finding, unsafe: bool) -> bool:
    return finding.fix is not None and (unsafe or finding.fix.safe)


def _errors(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.rule for finding in findings if finding.severity == "error")


def _weight(findings: list[Finding]) -> tuple[int, int]:
    return _errors(findings).total(), len(findings)
