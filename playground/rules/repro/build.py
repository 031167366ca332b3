"""A small body for a bug report, which shows a finding and holds none of the original's data."""

from collections import Counter
from collections.abc import Callable

from playground.dialects.registry import DIALECTS
from playground.model.findings import Finding
from playground.model.jsontext import Json, Path, at, encode, pointer_to, resolve, steps
from playground.rules.repro.anonymous import anonymous
from playground.rules.repro.shrinking import Excerpt, shrunk, thinned
from playground.rules.rule import RULES

Lint = Callable[[Json], list[Finding]]

_MAX_WORK = 500_000
"""Roughly how many JSON values each of the two searches may lint in all."""
_WORK_OF_ANY_BODY = 200
_BYTES_TO_A_VALUE = 1000


class _Budget:
    """Ends a search on a body that stays large, after the same amount of work on any machine."""

    def __init__(self) -> None:
        self._left = _MAX_WORK

    def allows(self, body: Json) -> bool:
        if self._left <= 0:
            return False
        text = encode(body)
        self._left -= _WORK_OF_ANY_BODY + text.count(b',"') + len(text) // _BYTES_TO_A_VALUE
        return True


def repro(body: Json, finding: Finding, check: Lint) -> Json | None:
    """Build a body that shows the finding and no new one. None if that cannot be done with stand-ins.

    `check` lints as the finding was linted. A finding that no rule made, such as a provider's error, cannot be
    checked: its repro keeps the place with its neighbours, and every setting.
    """
    whole = Excerpt(body, _path(body, finding.pointer))
    is_checkable = finding.rule in RULES
    excerpt = _least_that_shows(whole, finding, check) if is_checkable else _surroundings(whole, check)
    expected = _kinds(check(excerpt.body))
    kind = (finding.rule, finding.severity)
    if is_checkable and not expected[kind]:
        return None
    budget = _Budget()

    def shows_the_same(candidate: Json) -> bool:
        if not budget.allows(candidate):
            return False
        found = _kinds(check(candidate))
        return found <= expected and found[kind] == expected[kind]

    return anonymous(excerpt.body, shows_the_same, None if is_checkable else excerpt.place)


def _long_arrays() -> list[str]:
    """Return the fields that may hold thousands of items, in any dialect."""
    return [*dict.fromkeys(dialect.messages_field for dialect in DIALECTS.values()), "tools"]


def _path(body: Json, pointer: str) -> Path:
    _, reached = resolve(body, pointer)
    path: Path = ()
    for name in steps(reached):
        path += (int(name),) if isinstance(at(body, *path), list) else (name,)
    return path


def _kinds(findings: list[Finding]) -> Counter[tuple[str, str]]:
    """Count findings without their messages, which quote the names that stand-ins replace."""
    return Counter((finding.rule, finding.severity) for finding in findings)


def _messages(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.message for finding in findings)


def _least_that_shows(whole: Excerpt, finding: Finding, check: Lint) -> Excerpt:
    known = _messages(check(whole.body))
    budget = _Budget()

    def shows(candidate: Excerpt) -> bool:
        if not budget.allows(candidate.body):
            return False
        findings = check(candidate.body)
        pointer = pointer_to(candidate.place)
        here = [each for each in findings if resolve(candidate.body, each.pointer)[1] == pointer]
        is_shown = any(each.message == finding.message and each.severity == finding.severity for each in here)
        return is_shown and _messages(findings) <= known

    excerpt = whole
    for name in _long_arrays():
        excerpt = thinned(excerpt, (name,), shows)
    return shrunk(excerpt, (), shows)


def _surroundings(whole: Excerpt, check: Lint) -> Excerpt:
    """Leave out the messages and tools that are not beside the place, as far as that brings no new finding."""
    known = _messages(check(whole.body))
    arrays = [name for name in _long_arrays() if isinstance(whole.body.get(name), list) and whole.body[name]]
    budget = _Budget()

    def is_whole(candidate: Excerpt) -> bool:
        if _neighbours(candidate) != _neighbours(whole) or not all(candidate.body[name] for name in arrays):
            return False
        return budget.allows(candidate.body) and _messages(check(candidate.body)) <= known

    excerpt = whole
    for name in arrays:
        excerpt = thinned(excerpt, (name,), is_whole)
    return excerpt


def _neighbours(excerpt: Excerpt) -> object:
    """The item that holds the place, those beside it and the first. Outside an array, the field that holds it."""
    field = at(excerpt.body, *excerpt.place[:1])
    match excerpt.place:
        case (_, int(index), *_):
            return field[0], field[max(index - 1, 0) : index + 2]
    return field
