"""Rebuilding a body from the APIs' own words, with a stand-in for every other key, text and number."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from playground.model.jsontext import Json, Path, step, steps
from playground.rules.repro import stand_ins
from playground.rules.repro.vocabulary import NO_WORDS, Vocabulary, request_vocabulary, schema_vocabulary


class Private(NamedTuple):
    """A key, text or number that the body's author chose. Equal ones share a stand-in, so ids still pair up."""

    kind: Literal["text", "model", "setting", "number"]
    value: Any


Replace = Callable[[Private, Path], Any]


def anonymous(body: Json, passes: Callable[[Json], bool], detailed: Path | None = None) -> Json | None:
    """The body with the plainest stand-ins that pass a test, or None if some value has no stand-in that does.

    Texts at or below the path `detailed` keep their length and their kinds of stray character.
    """
    options = _options(body, detailed)
    chosen: dict[Private, Any] = {}

    def rebuilt(choices: dict[Private, Any]) -> Any:
        return _rebuilt(body, request_vocabulary(), (), lambda private, _: choices.get(private, private.value))

    def choose(choices: dict[Private, Any]) -> bool:
        is_accepted = passes(rebuilt(chosen | choices))
        if is_accepted:
            chosen.update(choices)
        return is_accepted

    def settle(group: list[Private]) -> bool:
        """Find stand-ins for a group. Most values take their first, so a group is halved only if that fails."""
        if len(group) == 1:
            return any(choose({group[0]: option}) for option in options[group[0]])
        if choose({private: options[private][0] for private in group}):
            return True
        middle = len(group) // 2
        return middle > 0 and settle(group[:middle]) and settle(group[middle:])

    return rebuilt(chosen) if settle(list(options)) else None


def _options(body: Json, detailed: Path | None) -> dict[Private, list[Any]]:
    """The possible stand-ins for each private value of a body."""
    places: dict[Private, list[Path]] = {}

    def note(private: Private, path: Path) -> Any:
        places.setdefault(private, []).append(path)
        return private.value

    _rebuilt(body, request_vocabulary(), (), note)
    options: dict[Private, list[Any]] = {}
    counts: Counter[str] = Counter()
    for private, paths in places.items():
        if private.kind in ("setting", "number"):
            options[private] = stand_ins.for_number(private.value, is_setting=private.kind == "setting")
            continue
        noun = _noun(private, paths[0])
        counts[noun] += 1
        name = f"{noun}_{counts[noun]}"
        if private.kind == "model":
            options[private] = stand_ins.for_model(private.value, name)
        else:
            in_detail = detailed is not None and any(path[: len(detailed)] == detailed for path in paths)
            options[private] = stand_ins.for_text(private.value, name, in_detail=in_detail)
    return options


def _noun(private: Private, path: Path) -> str:
    """What a stand-in is called, so that the repro reads well."""
    field = str(path[-1])
    if field in ("model", "name"):
        return field
    if field == "id" or field.endswith("_id"):
        return "id"
    return "key" if field == private.value else "text"


def _rebuilt(value: Any, vocabulary: Vocabulary, path: Path, replace: Replace) -> Any:
    if isinstance(value, dict):
        fields = {}
        for key, item in value.items():
            name = _key(key, vocabulary, (*path, key), replace)
            is_reference = key == "$ref" and key in vocabulary.fields and str(item).partition("/")[0] == "#"
            if is_reference:
                fields[name] = _reference(item, (*path, key), replace)
            else:
                fields[name] = _rebuilt(item, vocabulary.below(key), (*path, key), replace)
        return fields
    if isinstance(value, list):
        return [_rebuilt(item, vocabulary, (*path, index), replace) for index, item in enumerate(value)]
    if value is None or isinstance(value, bool) or value in vocabulary.words:
        return value
    if isinstance(value, str):
        return replace(Private("model" if path == ("model",) else "text", value), path)
    return replace(Private("number" if vocabulary is NO_WORDS else "setting", value), path)


def _key(key: str, vocabulary: Vocabulary, path: Path, replace: Replace) -> str:
    return key if key in vocabulary.fields else str(replace(Private("text", key), path))


def _reference(reference: str, path: Path, replace: Replace) -> str:
    """A `$ref` within its schema, rebuilt step by step so that it leads to the renamed definition."""
    vocabulary = schema_vocabulary()
    rebuilt = "#"
    for key in steps(reference):
        rebuilt += step(_key(key, vocabulary, (*path, key), replace))
        vocabulary = vocabulary.below(key)
    return rebuilt
