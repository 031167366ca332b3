"""The changes that writing a dialect made."""

from playground.model.changes import Change
from playground.ui import markup

_TONES: dict[str, markup.Tone] = {"dropped": "error", "changed": "warning", "added": "good"}
_MOST_POINTERS = 3
_MOST_GROUPS = 200


def show(changes: list[Change]) -> None:
    if not changes:
        markup.empty("Nothing was dropped, changed or added.")
        return
    groups: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        groups.setdefault((change.kind, change.message), []).append(change)
    markup.show(*(_group(group) for group in list(groups.values())[:_MOST_GROUPS]))
    if len(groups) > _MOST_GROUPS:
        markup.note(f"And {len(groups) - _MOST_GROUPS:,} more.")


def _group(group: list[Change]) -> str:
    kind = group[0].kind
    places = [" → ".join(filter(None, (change.source, change.target))) for change in group[:_MOST_POINTERS]]
    more = ", …" if len(group) > _MOST_POINTERS else ""
    where = markup.tag("div", "pointer", markup.escape(", ".join(places)), more) if any(places) else ""
    badge = markup.chip(kind if len(group) == 1 else f"{len(group):,} {kind}", _TONES[kind])
    return markup.tag("div", "change", badge, markup.tag("div", "", markup.sentence(group[0].message), where))
