"""The changes that writing a dialect made. Choosing one shows its place on both sides."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from playground.model.changes import Change, grouped
from playground.ui.widgets import json_view, markup, rows

_TONES: dict[str, markup.Tone] = {"dropped": "error", "changed": "warning", "added": "good"}


def show(
    changes: list[Change], name: str, target: Any, source: Any = None, remedy: Callable[[Change], None] = lambda _: None
) -> None:
    """`source` is the body that was read, if there was one. `remedy` draws below the change that is open."""
    if not changes:
        markup.empty("Nothing was dropped, changed or added.")
    losses_first = sorted(grouped(changes), key=lambda group: list(_TONES).index(group[0].kind))
    for group in rows.choosable(f"changes-{name}", losses_first, _row):
        number = st.pagination(len(group), key=f"repeat-{name}-{len(group)}", max_visible_pages=5) if group[1:] else 1
        change = group[number - 1]
        sides = (("Before", source, change.source), ("After", target, change.target))
        places = [_side(title, body, pointer) for title, body, pointer in sides if body is not None and pointer]
        markup.show(*places or [markup.tag("div", "note", "The body has no trace of it.")])
        remedy(change)


def _row(group: list[Change]) -> str:
    first = group[0]
    places = " → ".join(filter(None, (first.source, first.target))) + (", …" if group[1:] else "")
    badge = markup.chip(f"{len(group):,} {first.kind}" if group[1:] else first.kind, _TONES[first.kind])
    where = markup.tag("div", "pointer", markup.escape(places))
    return markup.tag("div", "change", badge, markup.tag("div", "", markup.sentence(first.message), where))


def _side(title: str, body: Any, pointer: str) -> str:
    heading = markup.tag("div", "title", f"<b>{title}</b>", markup.tag("span", "pointer", markup.escape(pointer)))
    return markup.tag("div", "card", heading, json_view.excerpt(body, pointer))
