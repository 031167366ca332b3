"""Leaving out as much of a body as a test allows, while following one place in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.model.jsontext import Json, Path, at, with_value


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Part of a body, and where the followed place now stands in it."""

    body: Json
    place: Path


Test = Callable[[Excerpt], bool]


def shrunk(excerpt: Excerpt, path: Path, passes: Test) -> Excerpt:
    """Leave out items and fields of the value at a path, and of every value below it."""
    excerpt = thinned(excerpt, path, passes)
    for key in _keys(at(excerpt.body, *path)):
        excerpt = shrunk(excerpt, (*path, key), passes)
    return excerpt


def thinned(excerpt: Excerpt, path: Path, passes: Test) -> Excerpt:
    """Leave out ever shorter stretches of the array or object at a path."""
    size = len(_keys(at(excerpt.body, *path)))
    while size:
        start = 0
        while start < len(_keys(at(excerpt.body, *path))):
            smaller = _without_stretch(excerpt, path, start, size, passes)
            if smaller is None:
                start += size
            else:
                excerpt = smaller
        size = (size + 1) // 2 if size > 1 else 0
    return excerpt


def _keys(value: Any) -> list[str | int]:
    if isinstance(value, list):
        return list(range(len(value)))
    return list(value) if isinstance(value, dict) else []


def _without_stretch(excerpt: Excerpt, path: Path, start: int, size: int, passes: Test) -> Excerpt | None:
    """The excerpt without a stretch, if it passes. In an array the ends may shift, to keep a call with its result."""
    holder = at(excerpt.body, *path)
    keys = _keys(holder)
    shifts = (0, 1) if isinstance(holder, list) else (0,)
    for first in shifts:
        for last in shifts:
            smaller = _without(excerpt, path, set(keys[start + first : start + size + last]))
            if smaller and passes(smaller):
                return smaller
    return None


def _without(excerpt: Excerpt, path: Path, keys: set[str | int]) -> Excerpt | None:
    """The excerpt without some items or fields. None if there are none, or if the place is in one of them."""
    holder = at(excerpt.body, *path)
    place = excerpt.place
    depth = len(path)
    holds_the_place = len(place) > depth and place[:depth] == path
    if not keys or (holds_the_place and place[depth] in keys):
        return None
    if isinstance(holder, dict):
        fields = {name: value for name, value in holder.items() if name not in keys}
        return Excerpt(with_value(excerpt.body, path, fields), place)
    indexes = [index for index in range(len(holder)) if index not in keys]
    if holds_the_place:
        place = (*path, indexes.index(int(place[depth])), *place[depth + 1 :])
    return Excerpt(with_value(excerpt.body, path, [holder[index] for index in indexes]), place)
