"""The changes that writing a dialect made, and their places on both sides."""

from typing import Any

from markupsafe import Markup

from playground.model.changes import Change, grouped
from playground.render.html import Tone, bold, chip, join, note, sentence, tag
from playground.render.json import json_excerpt

_TONES: dict[str, Tone] = {"dropped": "error", "changed": "warning", "added": "good"}


def losses_first(changes: list[Change]) -> list[list[Change]]:
    """Group the repeats of each change, with what was dropped first and what was added last."""
    kinds = list(_TONES)
    return sorted(grouped(changes), key=lambda group: kinds.index(group[0].kind))


def change_row(group: list[Change]) -> Markup:
    """Render a change together with its repeats."""
    first = group[0]
    label: str = first.kind
    places = " → ".join(pointer for pointer in (first.source, first.target) if pointer)
    if len(group) > 1:
        label = f"{len(group):,} {label}"
        places += ", …"
    text = tag("div", "", sentence(first.message), tag("div", "pointer", places))
    return tag("div", "change", chip(label, _TONES[first.kind]), text)


def change_places(change: Change, source: Any, target: Any) -> Markup:
    """Render a change's place in the body that was read, if there was one, and in the body that was written."""
    sides = []
    if source is not None and change.source:
        sides.append(_side("Before", source, change.source))
    if target is not None and change.target:
        sides.append(_side("After", target, change.target))
    return join(*sides) if sides else note("The body has no trace of it.")


def _side(title: str, body: Any, pointer: str) -> Markup:
    heading = tag("div", "title", bold(title), tag("span", "pointer", pointer))
    return tag("div", "card", heading, json_excerpt(body, pointer))
