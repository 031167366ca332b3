"""How two request bodies for one conversation differ, field by field and message by message."""

from dataclasses import dataclass, field
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.model.body_secrets import replace_in_value
from playground.model.jsontext import Json, step, steps
from playground.model.secret_text import mask
from playground.runs.prepared import PreparedRequest

_GROUPS = ("metadata", "output_config", "text")
"""Objects that hold unrelated settings, which are compared one by one."""


@dataclass(slots=True)
class BodyDiff:
    """The edits that turn one body into another: first remove, then rename, then add."""

    removed: dict[str, Any] = field(default_factory=dict)
    """The removed values, by their pointers into the source. An object that loses its last field goes too."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The new pointers of top-level fields, by their old ones."""
    added: dict[str, Any] = field(default_factory=dict)
    """The added values, by their pointers into the target."""


def body_diff(source: PreparedRequest, target: PreparedRequest) -> BodyDiff:
    """Return the edits that turn the source's body into the target's. Fields that hold a secret are masked."""
    diff = BodyDiff()
    old = _fields(replace_in_value(source.conversion.body, mask))
    new = _fields(replace_in_value(target.conversion.body, mask))
    histories = (step(DIALECTS[source.dialect].messages_field), step(DIALECTS[target.dialect].messages_field))
    for old_array, new_array in (histories, ("/tools", "/tools")):
        if not isinstance(old.get(old_array), list) or not isinstance(new.get(new_array), list):
            continue
        old_items = old.pop(old_array)
        new_items = new.pop(new_array)
        kept = _kept(old_items, new_items, _counterparts(source, old_array, target, new_array))
        diff.removed |= _other_items(old_array, old_items, set(kept))
        diff.added |= _other_items(new_array, new_items, set(kept.values()))
        if old_array != new_array:
            diff.renamed[old_array] = new_array
    same = {pointer for pointer in old.keys() & new.keys() if old[pointer] == new[pointer]}
    diff.removed = {pointer: value for pointer, value in old.items() if pointer not in same} | diff.removed
    diff.added = {pointer: value for pointer, value in new.items() if pointer not in same} | diff.added
    return diff


def _fields(body: Json) -> dict[str, Any]:
    """The fields of a body by their pointers."""
    fields: dict[str, Any] = {}
    for name, value in body.items():
        if name in _GROUPS and isinstance(value, dict) and value:
            fields |= {step(name) + step(key): inner for key, inner in value.items()}
        else:
            fields[step(name)] = value
    return fields


def _counterparts(
    source: PreparedRequest, old_array: str, target: PreparedRequest, new_array: str
) -> list[tuple[int, int]]:
    """Pairs of indexes whose items were written from the same message or tool, in order."""
    old = _indexes(source, old_array)
    new = _indexes(target, new_array)
    return sorted({(old[key], new[key]) for key in old.keys() & new.keys()})


def _indexes(request: PreparedRequest, array: str) -> dict[str, int]:
    """Map the key of each message or tool to the index of the item that it became in an array."""
    places = request.conversion.places
    return {key: int(steps(pointer)[1]) for key, pointer in places.items() if pointer.startswith(f"{array}/")}


def _kept(old: list[Any], new: list[Any], counterparts: list[tuple[int, int]]) -> dict[int, int]:
    """The new index of each item that stays as it is, by its old one."""
    if old == new:
        return {index: index for index in range(len(old))}
    kept: dict[int, int] = {}
    last = -1
    for old_index, new_index in counterparts:
        exists = old_index < len(old) and new_index < len(new)  # a pane's extra body may replace the array
        if exists and old_index not in kept and new_index > last and old[old_index] == new[new_index]:
            kept[old_index] = new_index
            last = new_index
    return kept


def _other_items(array: str, items: list[Any], kept: set[int]) -> dict[str, Any]:
    return {f"{array}/{index}": item for index, item in enumerate(items) if index not in kept}
