"""From a place in a body to where it stands in the text, and from a provider's error to the places that it names."""

import json
import re
from functools import cache

from playground.model.jsontext import Json, Path, leaves, pointer_to, steps

_BETWEEN = re.compile(r"[\s,:]*")
_STEP = re.compile(r"\.?\[(\d+)\]|\.(\$?[\w-]+)")
_QUOTED = re.compile(r"""['"`]([\w.:-]{2,128})\\*['"`]|\b((?:toolu|srvtoolu|call|fc|rs|msg)_[\w-]+)""")
_NAMING = ("id", "call_id", "tool_call_id", "tool_use_id", "name")
_MOST_PLACES = 5
_skip = json.JSONDecoder().raw_decode


class Offsets:
    """Where values start in a JSON text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._members = cache(self._read_members)

    def of(self, pointer: str) -> int:
        shown = start = 0
        for name in steps(pointer):
            shown, start = self._members(start).get(name, (shown, start))
        return shown

    def _read_members(self, start: int) -> dict[str, tuple[int, int]]:
        """Where each member's key starts, and where its value does."""
        text, members = self._text, dict[str, tuple[int, int]]()
        position = self._next(start + 1)
        while text[start] in "[{" and text[position] not in "]}":
            name, after = _skip(text, position) if text[start] == "{" else (str(len(members)), position)
            members[name] = position, (value := self._next(after))
            position = self._next(_skip(text, value)[1])
        return members

    def _next(self, position: int) -> int:
        return found.end() if (found := _BETWEEN.match(self._text, position)) else position


def named_in(error: str, body: Json) -> list[str]:
    """Pointers to what an error names: by its path if it gives one, and else by an id, a name or a field."""
    error = re.sub(r"[ \t]*\n\s*", "", error[:20_000])  # terminals wrap in mid-word
    paths = [
        _followed(body, found[1], found[2])
        for found in re.finditer(r"(?<![\w.-])([a-z_]++)((?:\.?\[\d+\]|\.\$?[\w-]+)++)", error)
        if found[1] in body
    ]
    if not (paths := [path for path in paths if path]):
        words = {quoted or identifier for quoted, identifier in _QUOTED.findall(error)}
        paths = [path[:-1] for path, value in leaves(body) if path[1:] and path[-1] in _NAMING and value in words]
        words |= set(re.findall(r"\b\w++(?=: |\))", error))
        paths = paths or [(name,) for name in body if name in words]
    return list(dict.fromkeys(map(pointer_to, paths)))[:_MOST_PLACES]


def _followed(body: Json, first: str, rest: str) -> Path:
    """Anthropic's paths also hold type tags, such as `tool_use` and `custom`, which are no keys of the body."""
    path: Path = (first,)
    value = body[first]
    for index, word in _STEP.findall(rest):
        name = index or word
        if isinstance(value, list) and name.isdecimal():
            if len(name) > 9 or int(name) >= len(value):
                return ()
            path, value = (*path, int(name)), value[int(name)]
        elif isinstance(value, dict) and name in value:
            path, value = (*path, name), value[name]
    return path
