"""Rules on the JSON Schemas of tools and of the output."""

import re
from collections import Counter
from collections.abc import Iterator

from playground.dialects.shared import schemas
from playground.dialects.shared.body_index import Schema
from playground.dialects.shared.request_schema import (
    ANY,
    FLAG,
    TEXT,
    RequestSchema,
    array,
    loose,
    mapping,
    mismatches,
    number,
    one_of,
)
from playground.dialects.shared.schemas import STRICT_LIMITS, strict_load
from playground.dialects.shared.write_context import Target, WriteContext
from playground.model.findings import Fix, safe, setting, unsafe
from playground.model.jsontext import Json
from playground.rules.context import LintContext
from playground.rules.examples import chat, function, messages, schema, tool
from playground.rules.rule import ALL, CHAT, MESSAGES, OPENAI, RESPONSES, Violation, brief, rule

_PROPERTY_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_LOOKAROUND = re.compile(r"\(\?<?[=!]")
_DEFINITION = re.compile(r"#(/(\$defs|definitions)/[^/]+)?")
_TYPE = one_of("object array string number integer boolean null")
_OPENAI_LIMITS = {"properties": 5000, "levels of nesting": 10, "enum values": 1000, "characters of names": 120_000}
_NEWER_STRICT_TOOLS = 256

_SCHEMA: RequestSchema = dict(FLAG)
_SCHEMA |= loose(
    **dict.fromkeys(("properties", "$defs", "definitions"), mapping(_SCHEMA)),
    **dict.fromkeys(("anyOf", "oneOf", "allOf", "prefixItems"), array(_SCHEMA, least=1)),
    **dict.fromkeys(("items", "additionalProperties", "not"), _SCHEMA),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), number()),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), number(0)),
    **dict.fromkeys(("description", "title", "pattern", "format", "$ref"), TEXT),
    type=_TYPE | array(_TYPE),
    required=array(TEXT),
    enum=array(ANY),
)


@rule(messages(tools=[tool(input_schema=schema(port={"type": "str"}))]), MESSAGES, ALL)
def invalid_schema(context: LintContext) -> Iterator[Violation]:
    """A schema is not valid JSON Schema 2020-12."""
    for given in context.index.schemas:
        for found in mismatches(given.value, _SCHEMA, given.path):
            if found.kind != "tolerated":
                yield Violation(found.path, f"In JSON Schema, {brief(found.path[-1])} cannot be {brief(found.value)}.")


@rule(messages(tools=[tool(input_schema={"type": "object", "oneOf": [schema()]})]), CHAT + MESSAGES, RESPONSES)
def invalid_schema_root(context: LintContext) -> Iterator[Violation]:
    """A tool's schema is a plain object at the top, with no `oneOf`, `anyOf` or `allOf`, whether strict or not."""
    is_openai = context.dialect.name in OPENAI
    refused = schemas.NOT_AT_OPENAIS_ROOT if is_openai else schemas.NOT_AT_THE_ROOT
    for given in context.index.schemas:
        root = given.value
        if not given.is_tools and not (is_openai and given.is_strict):
            continue
        keyword = next((keyword for keyword in refused if keyword in root), None)
        if keyword or root.get("type", "object") != "object":
            shared = {name: root[name] for name in ("$defs", "definitions") if name in root}
            inner = {name: value for name, value in root.items() if name not in shared}
            nested = schema(input=inner) | {"required": ["input"], "additionalProperties": False} | shared
            fix = unsafe("Nest it under the property `input`", setting(given.path, nested))
            message = (
                f"`{keyword}` cannot stand at the top of this schema."
                if keyword
                else "This schema must describe an object."
            )
            yield Violation((*given.path, keyword or "type"), message, fix)
        elif "type" not in root and (root or not is_openai):
            fix = safe("Add it", setting((*given.path, "type"), "object"))
            yield Violation(
                given.path, 'This schema needs `"type": "object"`.', fix, not is_openai or "properties" not in root
            )


@rule(chat(tools=[function(parameters=schema(ports={"type": "array"}))]), CHAT, RESPONSES)
def array_without_items(context: LintContext) -> Iterator[Violation]:
    """OpenAI wants `items` in every array's schema."""
    for given in context.index.schemas:
        if not (given.is_tools or given.is_strict):
            continue
        for path, inner in schemas.located(given.value, given.path):
            if schemas.has_type(inner, "array") and "items" not in inner:
                fix = None if given.is_strict else safe("Allow any item", setting((*path, "items"), {}))
                yield Violation(path, "This array's schema has no `items`.", fix, "prefixItems" not in inner)


@rule(messages(tools=[tool(input_schema=schema(**{"filter[id]": {}}))]), MESSAGES)
def invalid_property_name(context: LintContext) -> Iterator[Violation]:
    """A tool's parameter has 1 to 64 letters, digits, `_`, `.` or `-`."""
    for given in context.index.schemas:
        if not given.is_tools:
            continue
        for name in schemas.properties(given.value):
            if not _PROPERTY_NAME.fullmatch(name):
                message = f"The parameter name {brief(name)} needs 1 to 64 letters, digits, `_`, `.` or `-`."
                yield Violation((*given.path, "properties", name), message)


@rule(chat(tools=[function(strict=True, parameters=schema(port={"type": "string"}))]), OPENAI + MESSAGES)
def outside_strict_subset(context: LintContext) -> Iterator[Violation]:
    """Strict mode takes a subset of JSON Schema, and each vendor's differs. Messages always applies it to output."""
    for given in context.index.schemas:
        violations = list(_strict_violations(context, given)) if given.is_strict else []
        if violations:
            fix = _made_strict(context, given)
            yield from (violation._replace(fix=fix) for violation in violations)


def _strict_violations(context: LintContext, given: Schema) -> Iterator[Violation]:
    subset = context.index.strict
    facts = context.facts
    is_openai = context.dialect.name in OPENAI
    is_settled = is_openai or bool(facts and facts.strict_limits)  # the newest Claude models may take more
    if not subset.recursion and schemas.is_recursive(given.value):
        yield Violation(given.path, "Strict mode takes no recursive schema.")
    for path, inner in schemas.located(given.value, given.path):
        for keyword, value in inner.items():
            if keyword == "format" and inner.get("type") != "string":
                continue  # `int64` and the like have been recorded as accepted
            if keyword == "oneOf" or subset.refuses(keyword, value):
                is_sure = is_settled and keyword != "default"
                which = " of this value" if keyword in ("format", "minItems") else ""
                yield Violation((*path, keyword), f"Strict mode refuses `{keyword}`{which}.", is_sure=is_sure)
        if schemas.is_object(inner) and inner.get("additionalProperties") is not False:
            yield Violation(path, "Strict mode needs `additionalProperties: false` on every object.")
        optional = schemas.optional(inner)
        if optional and not subset.optional_properties:
            yield Violation(path, f"Strict mode needs every property in `required`, and {brief(optional[0])} is not.")
        for name, described in schemas.properties(inner).items():
            if schemas.is_untyped(described):
                yield Violation((*path, "properties", name), "Strict mode needs a type for every property.")
        if misuse := _misuse(inner, is_openai=is_openai):
            yield Violation(path, f"Strict mode takes no {misuse}.")


def _misuse(inner: Json, *, is_openai: bool) -> str | None:
    if "$ref" in inner and not str(inner["$ref"]).startswith("#"):
        return "`$ref` to another document"
    if is_openai:
        if not _DEFINITION.fullmatch(str(inner.get("$ref", "#"))):
            return "`$ref` to anything but the root or a top-level definition"
        if schemas.has_crowded_reference(inner):
            return "keyword beside `$ref`"
        return "lookaround in a `pattern`" if _LOOKAROUND.search(str(inner.get("pattern"))) else None
    if "anyOf" in inner and inner.keys() & {"type", "properties"}:
        return "`anyOf` beside `type` or `properties`"
    values = inner["enum"] if isinstance(inner.get("enum"), list) else ()
    return "objects or arrays in an `enum`" if any(isinstance(value, dict | list) for value in values) else None


def _made_strict(context: LintContext, given: Schema) -> Fix | None:
    subset = context.index.strict
    dialect = context.dialect
    if subset.obstacle(given.value) is None:
        write_context = WriteContext(Target(dialect.name, dialect.title, context.model), None, {}, round_trip=False)
        adapted = subset.adapted(given.value, "", "", write_context)
        if not any(_strict_violations(context, Schema(given.path, adapted, True, given.is_tools))):
            return unsafe("Fit the schema to strict mode", setting(given.path, adapted))
    return _not_strict(context, given)


def _not_strict(context: LintContext, given: Schema) -> Fix | None:
    flag = (*given.path[:-1], "strict")
    return unsafe("Turn strict mode off", setting(flag, False)) if context.get(*flag) else None


@rule(
    messages(tools=[tool(strict=True, input_schema=schema(**{f"p{n}": {"type": "string"} for n in range(25)}))]),
    CHAT + MESSAGES,
    RESPONSES,
)
def strict_schema_too_large(context: LintContext) -> Iterator[Violation]:
    """Claude before 5.6 takes 20 strict tools, 24 optional parameters and 16 unions. OpenAI limits each schema."""
    is_older = context.facts and context.facts.strict_limits
    limits = STRICT_LIMITS if is_older else Counter({"strict tools": _NEWER_STRICT_TOOLS})
    used: Counter[str] = Counter()
    for given in context.index.schemas:
        if not given.is_strict:
            continue
        if context.dialect.name in OPENAI:
            over = [(what, _OPENAI_LIMITS[what]) for what in _size(given.value) - Counter(_OPENAI_LIMITS)]
        else:
            load = strict_load(given.value)
            if not given.is_tools:
                del load["strict tools"]
            over = [(what, limits[what]) for what in schemas.exceeded(used + load, limits)]
            if not over:
                used += load
        for what, limit in over:
            yield Violation(given.path, f"Strict mode takes at most {limit:,} {what}.", _not_strict(context, given))


def _size(root: Json) -> Counter[str]:
    size: Counter[str] = Counter()
    for path, inner in schemas.located(root):
        names = schemas.properties(inner)
        values = inner["enum"] if isinstance(inner.get("enum"), list) else []
        size["properties"] += len(names)
        size["enum values"] += len(values)
        size["characters of names"] += sum(len(str(word)) for word in (*names, *values))
        size["levels of nesting"] = max(size["levels of nesting"], path.count("properties"))
    return size
