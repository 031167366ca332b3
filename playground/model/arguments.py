"""What a tool's schema says about one of its arguments."""

from dataclasses import dataclass
from typing import Any

from playground.model.conversation import AnyTool, Tool
from playground.model.errors import InputError
from playground.model.jsontext import Json, resolve

_MAX_ALTERNATIVES = 200
_MAX_LISTED = 12


@dataclass(frozen=True, slots=True)
class Argument:
    """One argument of a tool, as its schema describes it."""

    name: str
    """As the schema spells it."""
    schemas: list[Json]
    """Its value fits one of these."""
    is_optional: bool


def schema_of(tool: AnyTool) -> Json:
    """The schema of a call's arguments. It is empty for a tool whose arguments only its vendor knows."""
    if not isinstance(tool, Tool):
        return {}
    if tool.freeform is not None:
        return {"properties": {"input": {"type": "string"}}, "required": ["input"]}
    return tool.parameters or {"properties": {}}


def matching_key(name: str, names: Json) -> str | None:
    """Return the key of `names` that equals `name` but for letter case, or None."""
    if name in names:
        return name
    return next((key for key in names if key.casefold() == name.casefold()), None)


def find(name: str, root: Json) -> Argument:
    """Look up a name such as `city` or `stops.0.name`. Raises `InputError` if the schema lacks it."""
    schemas = _alternatives([root], root)
    words = [name] if matching_key(name, _properties(schemas)) else name.split(".")
    path: list[str] = []
    is_optional = False
    for word in words:
        key = matching_key(word, _properties(schemas)) or word
        inner = [found for schema in schemas for found in _inside(schema, key)]
        if not inner:
            raise InputError(f"The tool has no argument `{'.'.join([*path, word])}`.{_known_arguments(schemas, path)}")
        if not all(key in _listed(schema, "required") for schema in schemas):
            is_optional = True
        path.append(key)
        schemas = _alternatives(inner, root)
    return Argument(".".join(path), schemas, is_optional)


def types_of(schema: Json) -> list[Any]:
    """The types that a schema allows. It is empty if it allows any."""
    return [schema["type"]] if isinstance(schema.get("type"), str) else _listed(schema, "type")


def _listed(schema: Json, keyword: str) -> list[Any]:
    """Return the list that a keyword holds, or an empty one."""
    value = schema.get(keyword)
    return value if isinstance(value, list) else []


def _properties(schemas: list[Json]) -> Json:
    found: Json = {}
    for schema in schemas:
        if isinstance(schema.get("properties"), dict):
            found |= schema["properties"]
    return found


def _alternatives(schemas: list[Any], root: Json) -> list[Json]:
    """Follow references and open unions. A schema that cannot be followed allows anything."""
    found: list[Json] = []
    waiting = list(schemas)
    for _ in range(_MAX_ALTERNATIVES):
        if not waiting:
            return found
        schema = waiting.pop(0)
        if not isinstance(schema, dict):
            found.append({})
            continue
        branches = [branch for keyword in ("anyOf", "oneOf", "allOf") for branch in _listed(schema, keyword)]
        if "$ref" in schema:
            branches.append(_referenced(str(schema["$ref"]), root))
        if not branches or "properties" in schema:
            found.append(schema)
        waiting += branches
    return [{}]


def _referenced(reference: str, root: Json) -> Any:
    target, reached = resolve(root, reference)
    return target if reference.startswith("#") and reached == reference else {}


def _inside(schema: Json, key: str) -> list[Any]:
    """The schemas of a property or an item. There are none if the schema has no room for it."""
    properties = _properties([schema])
    if key in properties:
        return [properties[key]]
    types = types_of(schema)
    if "array" in types and key.isdecimal():
        return [*_listed(schema, "prefixItems"), schema.get("items", {})]
    if types and "object" not in types:
        return []
    if "patternProperties" in schema:
        return [{}]
    others = schema.get("additionalProperties", "properties" not in schema)
    return [] if others is False else [others]


def _known_arguments(schemas: list[Json], path: list[str]) -> str:
    """Return a sentence that lists the arguments which the schemas do have."""
    names = [f"`{'.'.join([*path, name])}`" for name in _properties(schemas)]
    if not names:
        return ""
    more = ", among others" if len(names) > _MAX_LISTED else ""
    return f" It has {', '.join(names[:_MAX_LISTED])}{more}."
