"""The subsets of JSON Schema that the vendors' strict modes take."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from playground.dialects.shared.write_context import WriteContext
from playground.model.jsontext import Json, Path, encode, step

FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
NOT_AT_THE_ROOT = ("oneOf", "anyOf", "allOf")
"""No provider takes these at the top of a tool's schema."""
NOT_AT_OPENAIS_ROOT = (*NOT_AT_THE_ROOT, "enum", "const", "not")
STRICT_LIMITS = Counter({"strict tools": 20, "optional parameters": 24, "parameters of a union type": 16})
"""What one request may hold in all, for a model with `strict_limits`."""
_NAMED = ("properties", "$defs", "definitions")
_LISTED = ("anyOf", "oneOf", "allOf", "prefixItems")
_TYPING = {"type", "$ref", "enum", "const", "properties", "anyOf", "oneOf", "allOf"}
_NEVER_STRICT = {
    *("not", "if", "then", "else", "contains", "uniqueItems", "patternProperties", "propertyNames"),
    *("minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "unevaluatedProperties"),
}


@dataclass(frozen=True)
class StrictSubset:
    """The part of JSON Schema that one vendor's strict mode takes."""

    refuses_too: Callable[[str, Any], bool]
    """Whether a keyword with this value is refused, beyond those that no provider takes."""
    optional_properties: bool
    recursion: bool
    any_root: bool
    """The root need not be an object."""
    bare_references: bool
    """`$ref` may have nothing beside it."""

    def refuses(self, keyword: str, value: Any) -> bool:
        return keyword in _NEVER_STRICT or self.refuses_too(keyword, value)

    def obstacle(self, root: Json) -> str | None:
        """Return what strict mode could take only by changing which values are allowed, if anything."""
        if not self.any_root and root.get("type") != "object":
            return "a schema whose root is not an object"
        for schema in walk(root):
            if schema.get("additionalProperties", False) is not False:
                return "an object with free-form keys"
            if any(map(is_untyped, properties(schema).values())):
                return "a property of any type"
            all_of = schema.get("allOf")
            if self.refuses("allOf", None) and isinstance(all_of, list) and len(all_of) > 1:
                return "`allOf`"
        return "a recursive schema" if not self.recursion and is_recursive(root) else None

    def adapted(self, schema: Json, subject: str, path: str, context: WriteContext) -> Json:
        """Return the schema rewritten for strict mode, and report each change."""
        mode = f"Strict mode on {context.target.title}"
        adapted = _mapped(schema, lambda inner, at: self.adapted(inner, subject, path + at, context))
        for keyword in ("oneOf", "allOf") if self.refuses("allOf", None) else ("oneOf",):
            if keyword in adapted and "anyOf" not in adapted:
                adapted["anyOf"] = adapted.pop(keyword)
                context.changed(subject, f"{mode} has `anyOf` but not `{keyword}`.", path)
        for keyword in [key for key, value in adapted.items() if self.refuses(key, value)]:
            hint = f"({keyword}: {encode(adapted.pop(keyword)).decode()})"
            adapted["description"] = f"{adapted.get('description', '')} {hint}".lstrip()
            context.changed(subject, f"{mode} refuses `{keyword}`, so the description states it.", path + step(keyword))
        if self.bare_references and has_crowded_reference(adapted):
            adapted["anyOf"] = [{"$ref": adapted.pop("$ref")}]
            context.changed(subject, f"{mode} allows nothing beside `$ref`, so it is wrapped in `anyOf`.", path)
        if is_object(adapted) and "additionalProperties" not in adapted:
            adapted["additionalProperties"] = False
            context.added(subject, f"{mode} needs `additionalProperties: false`.", f"{path}/additionalProperties")
        if self.optional_properties:
            return adapted
        for name in optional(adapted):
            adapted["properties"][name] = {"anyOf": [adapted["properties"][name], {"type": "null"}]}
            adapted["required"] = [*_required(adapted), name]
            reason = f"{mode} has no optional properties, so this one is required and may be null."
            context.changed(subject, reason, f"{path}/properties{step(name)}")
        return adapted


def has_type(schema: Json, name: str) -> bool:
    kind = schema.get("type")
    return name in (kind if isinstance(kind, list) else [kind])


def is_object(schema: Json) -> bool:
    return "properties" in schema or has_type(schema, "object")


def is_untyped(schema: Any) -> bool:
    return schema is True or (isinstance(schema, dict) and not schema.keys() & _TYPING)


def properties(schema: Json) -> Json:
    found = schema.get("properties")
    return found if isinstance(found, dict) else {}


def _required(schema: Json) -> list[Any]:
    found = schema.get("required")
    return found if isinstance(found, list) else []


def optional(schema: Json) -> list[str]:
    required = set(map(str, _required(schema)))
    return [name for name in properties(schema) if name not in required]


def unions(schema: Json) -> list[str]:
    found = properties(schema).items()
    return [
        name
        for name, inner in found
        if isinstance(inner, dict) and ("anyOf" in inner or type(inner.get("type")) is list)
    ]


def strict_load(root: Json) -> Counter[str]:
    """Return what one strict tool's schema counts towards `STRICT_LIMITS`."""
    load = Counter({"strict tools": 1})
    for schema in walk(root):
        load["optional parameters"] += len(optional(schema))
        load["parameters of a union type"] += len(unions(schema))
    return load


def exceeded(total: Counter[str], limits: Counter[str]) -> list[str]:
    """Return the names of the limits that a total is over."""
    return [name for name, limit in limits.items() if total[name] > limit]


def has_crowded_reference(schema: Json) -> bool:
    """Whether `$ref` has other keywords beside it, in a schema with no type of its own."""
    return "$ref" in schema and len(schema) > 1 and "type" not in schema


def _mapped(schema: Json, change: Callable[[Json, str], Json]) -> Json:
    """A copy in which `change` has replaced each direct subschema. It is also given the pointer to it."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in _NAMED and isinstance(value, dict):
            copy[keyword] = {
                name: change(inner, f"/{keyword}{step(name)}") if isinstance(inner, dict) else inner
                for name, inner in value.items()
            }
        elif keyword in _LISTED and isinstance(value, list):
            copy[keyword] = [
                change(inner, f"/{keyword}/{index}") if isinstance(inner, dict) else inner
                for index, inner in enumerate(value)
            ]
        elif keyword == "items" and isinstance(value, dict):
            copy[keyword] = change(value, "/items")
    return copy


def located(root: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """The schema and all its subschemas."""
    found = [(path, root)]
    for path, schema in found:
        yield path, schema
        for keyword, value in schema.items():
            if keyword in _NAMED and isinstance(value, dict):
                found += [((*path, keyword, name), inner) for name, inner in value.items() if isinstance(inner, dict)]
            elif keyword in _LISTED and isinstance(value, list):
                found += [((*path, keyword, n), inner) for n, inner in enumerate(value) if isinstance(inner, dict)]
            elif keyword == "items" and isinstance(value, dict):
                found.append(((*path, keyword), value))


def walk(root: Json) -> Iterator[Json]:
    return (schema for _, schema in located(root))


def is_recursive(root: Json) -> bool:
    """Whether the `$ref`s form a cycle. Definitions that refer to no other are removed until none is left."""
    named = {"#": {key: value for key, value in root.items() if key not in ("$defs", "definitions")}}
    for keyword in ("$defs", "definitions"):
        definitions = root.get(keyword)
        if isinstance(definitions, dict):
            named |= {f"#/{keyword}{step(name)}": body for name, body in definitions.items() if isinstance(body, dict)}
    references = {name: {str(schema.get("$ref")) for schema in walk(body)} for name, body in named.items()}
    while leaves := [name for name, targets in references.items() if not targets & references.keys()]:
        for name in leaves:
            del references[name]
    return bool(references)
