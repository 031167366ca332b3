"""A small body for a bug report: what still shows a finding, with texts and media replaced."""

import re
from collections.abc import Callable

from playground.model.findings import Finding
from playground.model.jsontext import Json, Path, at, leaves, with_value
from playground.rules.examples import PDF, PNG

_STRUCTURAL = {
    *("model", "role", "type", "name", "id", "call_id", "tool_call_id", "tool_use_id", "media_type", "format"),
    *("detail", "ttl", "status", "effort", "reasoning_effort", "tool_choice", "required", "$ref", "display"),
}
_LONGEST_KEPT = 100
_MOST_TRIES = 300
_DATA = re.compile(r"(data:[^,]{0,100},)?([A-Za-z0-9+/]{16})[A-Za-z0-9+/=]*")
_WORDS = re.compile(r"[^\s\ud800-\udfff](?:[^\ud800-\udfff]*[^\s\ud800-\udfff])?")

Shows = Callable[[Json], bool]


def repro(body: Json, finding: Finding, check: Callable[[Json], list[Finding]]) -> Json:
    """`check` lints as the finding was linted."""
    errors = _errors(check(body))
    tries = iter(range(_MOST_TRIES))

    def shows(candidate: Json) -> bool:
        findings = check(candidate)
        is_same = any((each.rule, each.message) == (finding.rule, finding.message) for each in findings)
        return is_same and _errors(findings) <= errors

    def worth_a_try(candidate: Json) -> bool:
        return next(tries, None) is not None and shows(candidate)

    for name in ("tools", "messages", "input", "system"):
        body = _fewer(body, (name,), worth_a_try)
    for name in [name for name in body if name != "model"]:
        smaller = {kept: value for kept, value in body.items() if kept != name}
        body = smaller if worth_a_try(smaller) else body
    for index in range(len(turns) if isinstance(turns := body.get("messages"), list) else 0):
        body = _fewer(body, ("messages", index, "content"), worth_a_try)
    return _anonymous(body, shows)


def _errors(findings: list[Finding]) -> set[tuple[str, str]]:
    return {(each.rule, each.message) for each in findings if each.severity == "error"}


def _fewer(body: Json, path: Path, shows: Shows) -> Json:
    """Leave out ever shorter stretches of an array. Their ends may shift by one, to keep a call with its result."""
    items = at(body, *path)
    size = len(items) // 2 + 1 if isinstance(items, list) else 0
    while size:
        start = 0
        while start < len(items):
            spans = ((start + shift, start + size + more) for shift in (0, 1) for more in (0, 1))
            shorter = (items[:first] + items[last:] for first, last in spans if first < min(last, len(items)))
            if (kept := next((each for each in shorter if shows(with_value(body, path, each))), None)) is None:
                start += size
            else:
                items, body = kept, with_value(body, path, kept)
        size = (size + 1) // 2 if size > 1 else 0
    return body


def _anonymous(body: Json, shows: Shows) -> Json:
    texts = [(path, value) for path, value in leaves(body) if isinstance(value, str) and not _is_structural(path)]
    for path, value in texts:
        candidates = [with_value(body, path, stand_in) for stand_in in _stand_ins(value, path)]
        kept = body if len(value) <= _LONGEST_KEPT else candidates[0]
        body = next(filter(shows, candidates), kept) if len(texts) < _MOST_TRIES else candidates[0]
    return body


def _is_structural(path: Path) -> bool:
    is_said = any(name in ("input", "metadata") for name in path[1:-1]) or path[0] == "metadata"
    return not is_said and next(name for name in reversed(path) if isinstance(name, str)) in _STRUCTURAL


def _stand_ins(value: str, path: Path) -> list[str]:
    if path[-1] == "arguments" or value.lstrip().startswith("{"):
        return ["{}"]
    if value.startswith(("http://", "https://")):
        return ["https://example.com/"]
    if (data := _DATA.fullmatch(value)) and len(value) > _LONGEST_KEPT:
        prefix = data[1] or ""
        return [prefix + (PDF if data[2].startswith("JVBERi") else PNG if data[2].startswith("iVBOR") else data[2])]
    return [_WORDS.sub("text", value), "json", "someone@example.com"]
