"""Lint's findings, and the place of each among its neighbours."""

from collections.abc import Callable
from typing import Any

from playground.model.findings import Finding
from playground.model.jsontext import Json, at, steps
from playground.rules.rule import RULES
from playground.ui.widgets import markup, rows
from playground.ui.widgets.markup import chip, escape, tag

_NEIGHBOURS = 2
_MAX_GIST_LENGTH = 140


def choose(findings: list[Finding], name: str, is_named: Callable[[Finding], bool] = lambda _: False) -> Finding | None:
    """Draws them all, and returns the open one."""

    def describe(finding: Finding) -> str:
        where = tag("div", "pointer", escape(f"{finding.pointer or 'the top'} · {finding.rule}"))
        named = chip("the provider's error points here", "accent") if is_named(finding) else ""
        return tag(
            "div",
            "change",
            chip(finding.severity, finding.severity),
            tag("div", "", markup.sentence(finding.message), where, named),
        )

    return next(iter(list(rows.choosable(name, findings, describe, first_open=True))), None)


def explain(finding: Finding, body: Json) -> None:
    rule = RULES.get(finding.rule)
    markup.show(
        tag("div", "note", markup.sentence(rule.explanation)) if rule else "", _neighbours(body, finding.pointer)
    )


def _neighbours(body: Json, pointer: str) -> str:
    name, index, *_ = [*steps(pointer), "", ""]
    if not isinstance(items := body.get(name), list) or not index.isdecimal():
        return ""
    near = range(max(int(index) - _NEIGHBOURS, 0), min(int(index) + _NEIGHBOURS + 1, len(items)))
    lines = (
        tag(
            "div",
            "here" if n == int(index) else "",
            tag("span", "pointer", escape(f"{name}[{n}]")),
            tag("span", "", _gist(items[n])),
        )
        for n in near
    )
    return tag("div", "card neighbours", *lines)


def _gist(item: Any) -> str:
    title = next(filter(None, (at(item, "role"), at(item, "name"), at(item, "function", "name"), at(item, "type"))), "")
    content = at(item, "content")
    parts = [
        *(content if isinstance(content, list) else [content]),
        *(calls if isinstance(calls := at(item, "tool_calls"), list) else ()),
    ]
    said = [
        at(item, "tool_call_id") or at(item, "call_id"),
        *map(_part, parts[:6]),
        at(item, "description") or at(item, "function", "description"),
    ]
    words = " · ".join(str(word) for word in said if word) if isinstance(item, dict) else str(item)
    return f"<b>{escape(str(title)[:_MAX_GIST_LENGTH])}</b> {escape(words[:_MAX_GIST_LENGTH])}"


def _part(part: Any) -> str:
    if not isinstance(part, dict):
        return str(part or "")[:50]
    words = (
        part.get("type"),
        part.get("name") or at(part, "function", "name"),
        part.get("id") or part.get("tool_use_id"),
    )
    return str(part.get("text") or "")[:50] or " ".join(str(word) for word in words if word)
