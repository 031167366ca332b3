"""From a provider's error to the places in a body that it names."""

import re

from playground.model.jsontext import Json, Path, leaves, pointer_to

_STEP = re.compile(r"\.?\[(\d+)\]|\.(\$?[\w-]+)")
_QUOTED = re.compile(r"""['"`]([\w.:-]{2,128})\\*['"`]|\b((?:toolu|srvtoolu|call|fc|rs|msg)_[\w-]+)""")
_NAMING = ("id", "call_id", "tool_call_id", "tool_use_id", "name")
_MAX_PLACES = 5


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
    return list(dict.fromkeys(map(pointer_to, paths)))[:_MAX_PLACES]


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
