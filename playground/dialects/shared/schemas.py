"""Fitting tools to a provider: their names, and the subset of JSON Schema that strict mode takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from playground.dialects.shared.history import Names
from playground.dialects.shared.ledger import Ledger
from playground.model.conversation import Conversation, NamedTool, Tool
from playground.model.jsontext import Json, encode, step

FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_NEVER_STRICT = {
    *("not", "if", "then", "else", "contains", "uniqueItems", "patternProperties", "propertyNames"),
    *("minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "unevaluatedProperties"),
}


@dataclass(frozen=True)
class StrictSubset:
    refuses: Callable[[str, Any], bool]
    """Whether a keyword with this value is refused, beyond those that no provider takes."""
    optional_properties: bool
    recursion: bool


def fit_tools(conversation: Conversation, ledger: Ledger, names: Names, subset: StrictSubset) -> Conversation:
    tools = [_fit_tool(tool, ledger, names, subset) if isinstance(tool, Tool) else tool for tool in conversation.tools]
    declared = [tool.name for tool in tools if isinstance(tool, Tool)]
    if len(set(declared)) < len(declared):
        ledger.problem("Two tools have the same name. Rename one of them.")
    settings = conversation.settings
    if isinstance(choice := settings.tool_choice, NamedTool) and not names.fits(choice.name):
        settings = replace(settings, tool_choice=NamedTool(names.fitted(choice.name)))
        ledger.changed("tool_choice", f"Rewrote a tool name to fit {ledger.target.title}.")
    return conversation.replace(tools=tools, settings=settings)


def _fit_tool(tool: Tool, ledger: Ledger, names: Names, subset: StrictSubset) -> Tool:
    if not names.fits(tool.name):
        tool = replace(tool, name=names.fitted(tool.name))
        ledger.changed(tool.key, f"Rewrote a tool name to fit {ledger.target.title}.", "name")
    schema = tool.parameters
    if schema is None:
        return tool
    if "type" not in schema:
        tool = replace(tool, parameters=(schema := {"type": "object", **schema}))
        ledger.added(tool.key, "A tool's schema must say that it is an object.", "parameters/type")
    if not tool.strict or not ledger.target.facts:
        return tool
    if obstacle := _obstacle(schema, subset):
        ledger.dropped(tool.key, f"Strict mode on {ledger.target.title} cannot express {obstacle}.", "strict")
        return replace(tool, strict=None)
    return replace(tool, parameters=_strict(schema, "parameters", tool.key, ledger, subset))


def _obstacle(root: Json, subset: StrictSubset) -> str | None:
    """What strict mode could only take by changing which arguments are allowed."""
    if any(schema.get("additionalProperties", False) is not False for schema in _walk(root)):
        return "an object with free-form keys"
    if not subset.recursion and _is_recursive(root):
        return "a recursive schema"
    return None


def _mapped(schema: Json, change: Callable[[Json, str], Json]) -> Json:
    """A copy in which `change` has replaced each direct subschema. It is also given the pointer to it."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs", "definitions") and isinstance(value, dict):
            copy[keyword] = {
                name: change(inner, f"/{keyword}{step(name)}") if isinstance(inner, dict) else inner
                for name, inner in value.items()
            }
        elif keyword in ("anyOf", "oneOf", "allOf", "prefixItems") and isinstance(value, list):
            copy[keyword] = [
                change(inner, f"/{keyword}/{index}") if isinstance(inner, dict) else inner
                for index, inner in enumerate(value)
            ]
        elif keyword == "items" and isinstance(value, dict):
            copy[keyword] = change(value, "/items")
    return copy


def _walk(root: Json) -> Iterator[Json]:
    found = [root]

    def collect(schema: Json, _: str) -> Json:
        found.append(schema)
        return schema

    for schema in found:
        yield schema
        _mapped(schema, collect)


def _is_recursive(root: Json) -> bool:
    named = {"#": {key: value for key, value in root.items() if key not in ("$defs", "definitions")}}
    for keyword in ("$defs", "definitions"):
        if isinstance(definitions := root.get(keyword), dict):
            named |= {f"#/{keyword}{step(name)}": body for name, body in definitions.items() if isinstance(body, dict)}
    links = {name: {str(schema.get("$ref")) for schema in _walk(body)} for name, body in named.items()}
    while leaves := [name for name, targets in links.items() if not targets & links.keys()]:
        for name in leaves:
            del links[name]
    return bool(links)


def _strict(schema: Json, path: str, subject: str, ledger: Ledger, subset: StrictSubset) -> Json:
    mode = f"Strict mode on {ledger.target.title}"
    fitted = _mapped(schema, lambda inner, at: _strict(inner, path + at, subject, ledger, subset))
    if "oneOf" in fitted and "anyOf" not in fitted:
        fitted["anyOf"] = fitted.pop("oneOf")
        ledger.changed(subject, f"{mode} has `anyOf` but not `oneOf`.", path)
    for keyword in [key for key, value in fitted.items() if key in _NEVER_STRICT or subset.refuses(key, value)]:
        hint = f"({keyword}: {encode(fitted.pop(keyword)).decode()})"
        fitted["description"] = f"{fitted.get('description', '')} {hint}".lstrip()
        ledger.dropped(subject, f"{mode} refuses `{keyword}`, so the description states it.", path + step(keyword))
    properties = fitted.get("properties")
    if (fitted.get("type") == "object" or properties is not None) and "additionalProperties" not in fitted:
        fitted["additionalProperties"] = False
        ledger.added(subject, f"{mode} needs `additionalProperties: false`.", f"{path}/additionalProperties")
    if isinstance(properties, dict) and not subset.optional_properties:
        required = listed if isinstance(listed := fitted.get("required"), list) else []
        for name in [name for name in properties if name not in required]:
            properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
            fitted["required"] = required = [*required, name]
            reason = f"{mode} has no optional properties, so this one is required and may be null."
            ledger.changed(subject, reason, f"{path}/properties{step(name)}")
    return fitted
