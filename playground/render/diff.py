"""How two JSON values differ, with all that they share folded."""

from difflib import SequenceMatcher
from typing import Any

from markupsafe import Markup

from playground.model.jsontext import Json, encode
from playground.render import shorten
from playground.render.html import join, note, tag
from playground.render.json import folded_text, painted

_MAX_LINES = 1200
_MAX_ITEMS = 20


def json_diff(before: Any, after: Any) -> Markup:
    if isinstance(before, dict) and isinstance(after, dict):
        same = {name for name in before.keys() & after.keys() if before[name] == after[name]}
        before = _without(same, before)
        after = _without(same, after)
    before, after = _pruned(before, after)
    old = folded_text(before).split("\n")
    new = folded_text(after).split("\n")
    matcher = SequenceMatcher(None, _comparable(old), _comparable(new), autojunk=False)
    lines: list[Markup] = []
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb == "equal":
            lines += _lines("span", new[new_start:new_end])
        else:
            lines += _lines("del", old[start:end])
            lines += _lines("ins", new[new_start:new_end])
    is_cut = max(len(old), len(new)) > _MAX_LINES
    return join(tag("pre", "json diff", *lines), note("The rest is not shown.") if is_cut else "")


def _without(unchanged: set[str], fields: Json) -> Json:
    changed = {name: value for name, value in fields.items() if name not in unchanged}
    return shorten.folded_fields(len(unchanged), "unchanged field") | changed


def _comparable(lines: list[str]) -> list[str]:
    """Drop the commas at the ends of lines. One that only moved is no difference."""
    return [line.rstrip(",") for line in lines[:_MAX_LINES]]


def _lines(element: str, lines: list[str]) -> list[Markup]:
    return [tag(element, "", painted(line)) for line in lines]


def _pruned(before: Any, after: Any) -> tuple[Any, Any]:
    """Return both values with what they share folded."""
    if before == after:
        shared = shorten.for_overview(before, depth=0)
        return shared, shared
    if isinstance(before, dict) and isinstance(after, dict):
        old = dict(before)
        new = dict(after)
        for name in before.keys() & after.keys():
            old[name], new[name] = _pruned(before[name], after[name])
        return old, new
    if isinstance(before, list) and isinstance(after, list):
        return _pruned_items(before, after)
    return before, after


def _pruned_items(before: list[Any], after: list[Any]) -> tuple[list[Any], list[Any]]:
    old: list[Any] = []
    new: list[Any] = []
    matcher = SequenceMatcher(None, [*map(encode, before)], [*map(encode, after)])
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if len(old) + len(new) > _MAX_ITEMS:
            old.append(shorten.fold(len(before) - start, "more item"))
            new.append(shorten.fold(len(after) - new_start, "more item"))
            break
        old_items = before[start:end]
        new_items = after[new_start:new_end]
        if verb == "equal":
            unchanged = shorten.fold(len(old_items), "unchanged item")
            old.append(unchanged)
            new.append(unchanged)
        elif len(old_items) == len(new_items):
            for old_item, new_item in map(_pruned, old_items, new_items):
                old.append(old_item)
                new.append(new_item)
        else:
            old += old_items
            new += new_items
    return old, new
