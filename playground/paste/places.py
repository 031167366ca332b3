"""From a provider's error to the places in a body that it names."""

import re

from playground.model.jsontext import Json, Path, leaves, pointer_to

_PATH = re.compile(r"(?<![\w.-])([a-z_]++)((?:\.?\[\d+\]|\.\$?[\w-]+)++)")
_STEP = re.compile(r"\.?\[(\d+)\]|\.(\$?[\w-]+)")
_QUOTED = re.compile(r"""['"`]([\w.:-]{2,128})\\*['"`]|\b((?:toolu|srvtoolu|call|fc|rs|msg)_[\w-]+)""")
_NAMING = ("id", "call_id", "tool_call_id", "tool_use_id", "name")
_MAX_PLACES = 5


def named_in(error: str, body: Json) -> list[str]:
    """Return pointers to what an error names: by its path if it gives one, and else by an id, a name or a field."""
    error = re.sub(r"[ \t]*\n\s*", "", error[:20_000])  # terminals wrap in mid-word
    paths = _by_path(error, body) or _by_name(error, body)
    pointers = dict.fromkeys(map(pointer_to, paths))
    return list(pointers)[:_MAX_PLACES]


def _by_path(error: str, body: Json) -> list[Path]:
    """Find the places that an error gives as paths, such as `messages.3.content` or `tools[7]`."""
    paths = [_followed(body, first, rest) for first, rest in _PATH.findall(error) if first in body]
    return [path for path in paths if path]


def _by_name(error: str, body: Json) -> list[Path]:
    """Find the objects whose id or name an error quotes, or else the top-level fields that it mentions."""
    words = {quoted or identifier for quoted, identifier in _QUOTED.findall(error)}
    objects = [path[:-1] for path, value in leaves(body) if len(path) > 1 and path[-1] in _NAMING and value in words]
    if objects:
        return objects
    words |= set(re.findall(r"\b\w++(?=: |\))", error))
    return [(name,) for name in body if name in words]


def _followed(body: Json, first: str, rest: str) -> Path:
    """Follow an error's path into the body. The result is empty if an index is out of range.

    Steps that are not keys are skipped: Anthropic's paths also hold type tags, such as `tool_use` and `custom`.
    """
    path: Path = (first,)
    value = body[first]
    for index, word in _STEP.findall(rest):
        name = index or word
        if isinstance(value, list) and name.isdecimal():
            if len(name) > 9 or int(name) >= len(value):
                return ()
            path = (*path, int(name))
            value = value[int(name)]
        elif isinstance(value, dict) and name in value:
            path = (*path, name)
            value = value[name]
    return path
