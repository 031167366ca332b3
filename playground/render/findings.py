"""Lint's findings, the place of each among its neighbours, and its fix."""

from typing import Any

from markupsafe import Markup

from playground.model.findings import Finding, Fix
from playground.model.jsontext import Json, at, steps
from playground.render.html import bold, chip, join, note, sentence, tag
from playground.rules.rule import RULES

_NEIGHBOURS = 2
_MAX_GIST_LENGTH = 140
_MAX_PARTS = 6
_MAX_PART_LENGTH = 50


def finding_row(finding: Finding, *, is_named: bool = False) -> Markup:
    """Render a finding. `is_named` means that the provider's own error points at its place."""
    where = tag("div", "pointer", f"{finding.pointer or 'the top'} · {finding.rule}")
    named = chip("the provider's error points here", "accent") if is_named else ""
    text = tag("div", "", sentence(finding.message), where, named)
    return tag("div", "change", chip(finding.severity, finding.severity), text)


def finding_explanation(finding: Finding, body: Json) -> Markup:
    """Render the rule's explanation, and the messages or tools around the finding's place."""
    rule = RULES.get(finding.rule)
    explanation = note(sentence(rule.explanation)) if rule else ""
    return join(explanation, _neighbours(body, finding.pointer))


def fix_title(fix: Fix) -> Markup:
    safety = chip("safe", "good") if fix.safe else chip("unsafe", "warning", "It changes the content.")
    return join(bold("Fix:"), " ", sentence(fix.title), " ", safety)


def _neighbours(body: Json, pointer: str) -> str:
    path = steps(pointer)
    if len(path) < 2 or not path[1].isdecimal():
        return ""
    name = path[0]
    here = int(path[1])
    items = body.get(name)
    if not isinstance(items, list):
        return ""
    lines = []
    for index in range(max(here - _NEIGHBOURS, 0), min(here + _NEIGHBOURS + 1, len(items))):
        place = tag("span", "pointer", f"{name}[{index}]")
        lines.append(tag("div", "here" if index == here else "", place, tag("span", "", _gist(items[index]))))
    return tag("div", "card neighbours", *lines)


def _gist(item: Any) -> Markup:
    """Sum up a raw message or tool in one line."""
    title = at(item, "role") or at(item, "name") or at(item, "function", "name") or at(item, "type") or ""
    words = _words(item) if isinstance(item, dict) else str(item)
    return join(bold(str(title)[:_MAX_GIST_LENGTH]), " ", words[:_MAX_GIST_LENGTH])


def _words(item: Json) -> str:
    content = item.get("content")
    parts = content if isinstance(content, list) else [content]
    calls = item.get("tool_calls")
    if isinstance(calls, list):
        parts = parts + calls
    words = [
        item.get("tool_call_id") or item.get("call_id"),
        *map(_part_words, parts[:_MAX_PARTS]),
        item.get("description") or at(item, "function", "description"),
    ]
    return " · ".join(str(word) for word in words if word)


def _part_words(part: Any) -> str:
    if not isinstance(part, dict):
        return str(part or "")[:_MAX_PART_LENGTH]
    if text := part.get("text"):
        return str(text)[:_MAX_PART_LENGTH]
    words = (
        part.get("type"),
        part.get("name") or at(part, "function", "name"),
        part.get("id") or part.get("tool_use_id"),
    )
    return " ".join(str(word) for word in words if word)
