"""How two JSON values differ, with all that they share folded."""

from difflib import SequenceMatcher
from typing import Any

from playground.model.jsontext import encode
from playground.ui.widgets import json_view, markup

_MAX_LINES = 1200
_MAX_ITEMS = 20


def diff(before: Any, after: Any) -> str:
    if isinstance(before, dict) and isinstance(after, dict):
        same = {name for name in before.keys() & after.keys() if before[name] == after[name]}
        folded = json_view.folded_fields(len(same), "unchanged field")
        before, after = (folded | {name: side[name] for name in side if name not in same} for side in (before, after))
    old, new = (json_view.text_of(side).split("\n") for side in _pruned(before, after))
    lines: list[str] = []
    # A comma that only moved is no difference.
    one, other = ([line.rstrip(",") for line in side[:_MAX_LINES]] for side in (old, new))
    for verb, start, end, new_start, new_end in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        lines += [] if verb == "equal" else [_line("del", line) for line in old[start:end]]
        lines += [_line("span" if verb == "equal" else "ins", line) for line in new[new_start:new_end]]
    more = markup.tag("div", "note", "The rest is not shown.") if max(len(old), len(new)) > _MAX_LINES else ""
    return markup.tag("pre", "json diff", *lines) + more


def _line(name: str, text: str) -> str:
    return markup.tag(name, "", json_view.painted(text))


def _pruned(before: Any, after: Any) -> tuple[Any, Any]:
    if before == after:
        return (json_view.glimpse(before, depth=0),) * 2
    if isinstance(before, dict) and isinstance(after, dict):
        pairs = {name: _pruned(before[name], after[name]) for name in before.keys() & after.keys()}
        old, new = (
            {name: pairs[name][n] if name in pairs else value for name, value in side.items()}
            for n, side in enumerate((before, after))
        )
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
            return [*old, json_view.fold(len(before) - start, "more item")], [
                *new,
                json_view.fold(len(after) - new_start, "more item"),
            ]
        if verb == "equal":
            pairs = [(json_view.fold(end - start, "unchanged item"),) * 2]
        elif end - start == new_end - new_start:
            pairs = list(map(_pruned, before[start:end], after[new_start:new_end]))
        else:
            old, new, pairs = old + before[start:end], new + after[new_start:new_end], []
        old, new = old + [pair[0] for pair in pairs], new + [pair[1] for pair in pairs]
    return old, new
