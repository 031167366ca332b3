"""A mock's condition, such as `city = Paris, days = 3`: reading it against a tool's schema, and testing a call."""

import operator
import re
from typing import Any

from playground.model import arguments
from playground.model.arguments import Argument
from playground.model.errors import InputError
from playground.model.jsontext import Json, at, encode, parse

_SIGN = r"(?:[!<>~]?=+|[<>])"
_JOINT = rf"""[,;](?=[^,;=]+{_SIGN})|(?:&&|\|\||\band\b|\bor\b)(?=\s*["']?[\w.-]+["']?\s*{_SIGN})"""
_CLAUSE = re.compile(
    rf"""(?P<name>[^=,]+?)(?P<sign>{_SIGN})\s*(?P<value>"(?:[^"\\]|\\.)*"|'[^']*'|.*?)\s*(?:,?$|(?P<joint>{_JOINT}))""",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""["'“”‘’](.*)["'“”‘’]""")  # noqa: RUF001
_LITERALS = {"true": True, "false": False, "null": None, "none": None}
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
_NUMBER_LIMITS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_LENGTH_LIMITS = {"minLength": operator.ge, "maxLength": operator.le}
_MAX_INDEX_LENGTH = 8


def written(when: Json) -> str:
    """Return a condition as text that `read` accepts."""
    return ", ".join(f"{name} = {encode(value).decode()}" for name, value in when.items())


def read(typed: str, schema: Json) -> Json:
    """Read a condition, giving names and values as the schema has them. Raises `InputError` if it can never hold."""
    when: Json = {}
    for name, text in _clauses(typed.strip()):
        argument = arguments.find(_unquoted(name), schema)
        if argument.name in when:
            raise InputError(f"`{argument.name}` is named twice. Add a mock for each value.")
        when[argument.name] = _first_allowed(_typed_meanings(text), argument)
    return when


def faults(when: Json, schema: Json) -> list[str]:
    """List the reasons why a stored condition cannot hold for any call that fits the schema."""
    found = []
    for name, value in when.items():
        try:
            _first_allowed(_stored_meanings(value), arguments.find(name, schema))
        except InputError as error:
            found.append(str(error))
        if isinstance(value, str) and re.search(_JOINT, value):
            found.append(f"`{name}` is compared with the whole text `{value}`.")
    return found


def holds(when: Json, given: Json) -> bool:
    """Whether a call's arguments meet a condition."""
    return all(
        any(_alike(argument(given, name), meaning) for meaning in _stored_meanings(value))
        for name, value in when.items()
    )


def argument(given: Json, name: str) -> Any:
    """The value of an argument such as `city` or `stops.0.name`, in whatever letter case. None if it is absent."""
    value: Any = given
    words = [name] if arguments.matching_key(name, given) else name.split(".")
    for word in words:
        if isinstance(value, dict):
            value = value.get(arguments.matching_key(word, value))
        elif word.isdecimal() and len(word) <= _MAX_INDEX_LENGTH:
            value = at(value, int(word))
        else:
            return None
    return value


def _clauses(typed: str) -> list[tuple[str, str]]:
    """Split a condition into pairs of a name and the text of its value."""
    clauses = []
    position = 0
    while position < len(typed):
        clause = _CLAUSE.match(typed, position)
        if clause is None or not clause["name"].strip() or not clause["value"]:
            raise InputError("A condition looks like `city = Paris, days = 3`.")
        if clause["sign"].strip("="):
            raise InputError(f"A condition can only test with `=`, not with `{clause['sign']}`.")
        if str(clause["joint"]).lower() in ("or", "||"):
            raise InputError("A condition has no `or`. Add a mock for each case.")
        clauses.append((clause["name"].strip(), clause["value"]))
        position = clause.end()
    return clauses


def _unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text)
    return quoted[1] if quoted else text


def _literal(text: str) -> Any:
    """The JSON value that a text spells, or else the text without its quotes."""
    if text.lower() in _LITERALS:
        return _LITERALS[text.lower()]
    try:
        return parse(text)
    except InputError:
        return _unquoted(text)


def _typed_meanings(text: str) -> list[Any]:
    """What a typed value may mean, the likeliest first: `1042` may be a number or a string."""
    value = _literal(text)
    if isinstance(value, str):
        return [value, _literal(value)]
    return [None] if text == "null" else [value, text]


def _stored_meanings(value: Any) -> list[Any]:
    """What a stored value may mean. It may still hold the second sign of `==`, or its single quotes."""
    if isinstance(value, str):
        return [value, *_typed_meanings(value.removeprefix("=").strip())]
    return [value] if value is None else [value, encode(value).decode()]


def _alike(given: Any, wanted: Any) -> bool:
    """Compare two values. Models vary in letter case, so that does not count."""
    if isinstance(given, str) and isinstance(wanted, str):
        return given.strip().casefold() == wanted.strip().casefold()
    return isinstance(given, bool) == isinstance(wanted, bool) and bool(given == wanted)


def _first_allowed(meanings: list[Any], wanted: Argument) -> Any:
    """Return the first meaning that the argument's schema allows. Raises `InputError` if there is none."""
    for value in meanings:
        if any(_unmet_requirement(value, schema) is None for schema in wanted.schemas):
            return value
    if meanings[0] is None and wanted.is_optional:
        return None
    takes = " or ".join(dict.fromkeys(_requirement(meanings, schema) for schema in wanted.schemas))
    raise InputError(f"`{wanted.name}` can never be `{encode(meanings[0]).decode()}`: it takes {takes}.")


def _requirement(meanings: list[Any], schema: Json) -> str:
    """Say what a schema requires, judging by the meaning that has the right type if one has."""
    closest = next((value for value in meanings if _has_type(value, schema)), meanings[0])
    return _unmet_requirement(closest, schema) or ""


def _unmet_requirement(value: Any, schema: Json) -> str | None:
    """Say what a schema requires that a value lacks. None if it allows the value."""
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(choices, list) and not any(_alike(choice, value) for choice in choices):
        return "only " + ", ".join(f"`{encode(choice).decode()}`" for choice in choices)
    if not _has_type(value, schema):
        return "the type " + " or ".join(f"`{name}`" for name in arguments.types_of(schema))
    if isinstance(value, str):
        return _broken_limit(len(value), _LENGTH_LIMITS, schema)
    return _broken_limit(value, _NUMBER_LIMITS, schema) if type(value) in (int, float) else None


def _has_type(value: Any, schema: Json) -> bool:
    names = [_TYPES.get(type(value), "null")]
    if type(value) is int or (type(value) is float and value.is_integer()):
        names = ["integer", "number"]
    allowed = arguments.types_of(schema)
    return not allowed or any(name in allowed for name in names)


def _broken_limit(size: float, limits: Json, schema: Json) -> str | None:
    for keyword, is_within in limits.items():
        limit = schema.get(keyword)
        if type(limit) in (int, float) and not is_within(size, limit):
            return f"only values within `{keyword}: {limit}`"
    return None
