"""Undo steps of a workspace. Reverting one touches only what it changed, so undoing an edit leaves replies alone."""

from dataclasses import dataclass, fields, replace
from typing import Any

from playground.model.workspace import Pane, Workspace


@dataclass(frozen=True, slots=True)
class Step:
    """A workspace just before and just after one action."""

    before: Workspace
    after: Workspace

    def reverted(self, now: Workspace) -> Workspace:
        """Return `now` with each part that the step changed as it was before."""
        changes: dict[str, Any] = {"panes": tuple(self._reverted_pane(pane, now) for pane in self.before.panes)}
        for name in _changed_fields(self.before, self.after) - {"panes"}:
            before = getattr(self.before, name)
            if isinstance(before, dict):
                changes[name] = _reverted_entries(before, getattr(self.after, name), getattr(now, name))
            else:
                changes[name] = before
        return replace(now, **changes)

    def _reverted_pane(self, before: Pane, workspace: Workspace) -> Pane:
        after = self.after.pane(before.key)
        now = workspace.pane(before.key)
        if after is None or now is None:
            return before
        return replace(now, **{name: getattr(before, name) for name in _changed_fields(before, after)})


def _changed_fields(before: Workspace | Pane, after: Workspace | Pane) -> set[str]:
    names = [field.name for field in fields(before)]
    return {name for name in names if _differ(getattr(before, name), getattr(after, name))}


def _differ(before: object, after: object) -> bool:
    """Values that compare equal may still be sent differently, as 1 and 1.0 are, so identity decides."""
    return before is not after


def _reverted_entries(before: dict[str, Any], after: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    changed = {key for key in before | after if _differ(before.get(key), after.get(key))}
    kept = {key: value for key, value in now.items() if key not in changed}
    return kept | {key: value for key, value in before.items() if key in changed}
