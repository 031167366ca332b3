"""The migration checklist as Markdown, for a pull request."""

import re

from playground.guide.checklist import Checklist, Item

_CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|([<>\[\]*_`\\])")


def as_markdown(checklist: Checklist) -> str:
    blocks = ["# Migration checklist", _sentence(checklist.summary)]
    blocks += [f"- [ ] **To resolve:** {_sentence(problem)}" for problem in checklist.problems]
    for item in checklist.items:
        blocks.append(f"- [ ] **{item.title}**")
        blocks += [f"  {_sentence(reason)}" for reason in item.reasons]
        blocks.append(_diff(item))
    if not checklist.items:
        blocks.append("Nothing to change.")
    if checklist.changes:
        blocks.append("## Changes to the request")
        blocks.append("\n".join(f"- {_sentence(change)}" for change in checklist.changes))
    return "\n\n".join(blocks) + "\n"


def _diff(item: Item) -> str:
    """A fenced diff. Each line starts with a sign, so none of the user's text can close the fence."""
    removed = [f"  - {line}" for line in item.before.splitlines()]
    added = [f"  + {line}" for line in item.after.splitlines()]
    return "\n".join(["  ```diff", *removed, *added, "  ```"])


def _sentence(text: str) -> str:
    """Escape a sentence outside its code spans, since it may quote a name that the user chose."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))
