"""Checking a JSON Schema as it was typed, and a value against one.

`jsonschema` is slow to import, so it is imported where it is used.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from pydantic_core import SchemaError, SchemaValidator, core_schema

from playground.dialects.shared.schemas import NOT_AT_OPENAIS_ROOT
from playground.model.errors import InputError
from playground.model.jsontext import Json, parse, step

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MOST_FAULTS = 5
_MOST_REFERENCES = 20_000


def read_schema(text: str) -> Json | None:
    """None for a blank text."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    if not text.strip():
        return None
    schema = parse(text)
    if not isinstance(schema, dict):
        raise InputError("A schema is a JSON object.")
    try:
        error = best_match(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(schema))
    except RecursionError:
        raise InputError("The schema is nested too deeply.") from None
    if error:
        error = next((cause for cause in error.context or () if cause.validator == "enum"), error)
        raise InputError(f"Not a valid JSON Schema at `{_pointer(error)}`: {error.message[:300]}.")
    return schema


def read_tool_schema(text: str) -> Json | None:
    """None for a blank text, which means a tool with no arguments."""
    schema = read_schema(text)
    if schema is not None and schema.get("type") != "object":
        raise InputError('A tool\'s schema is a JSON object with `"type": "object"`.')
    if keyword := next((keyword for keyword in NOT_AT_OPENAIS_ROOT if keyword in (schema or ())), None):
        raise InputError(f"Providers refuse `{keyword}` at the top of a tool's schema. Nest it under a property.")
    return schema


def faults(text: str, schema: Json) -> list[str]:
    """The first few ways in which a JSON text departs from a schema. A remote `$ref` is never fetched."""
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    def properties(validator: Any, described: Json, value: Any, schema: Json) -> Any:
        """OpenAI's strict mode says with null that an optional property is absent."""
        if isinstance(value, dict):
            value = {
                name: item for name, item in value.items() if item is not None or name in schema.get("required", ())
            }
        return Draft202012Validator.VALIDATORS["properties"](validator, described, value, schema)

    def reference(validator: Any, target: str, value: Any, schema: Json) -> Any:
        if next(references) > _MOST_REFERENCES:
            raise InputError("The schema refers to itself too often to be checked.")
        return Draft202012Validator.VALIDATORS["$ref"](validator, target, value, schema)

    def others(validator: Any, allowed: Any, value: Any, schema: Json) -> Any:
        if "patternProperties" in schema:
            return ()
        return Draft202012Validator.VALIDATORS["additionalProperties"](validator, allowed, value, schema)

    # Patterns for names would go to Python's own engine, which a hostile one can hang.
    unchecked = dict.fromkeys(
        ("patternProperties", "unevaluatedProperties", "unevaluatedItems", "$dynamicRef"), lambda *_: ()
    )
    references = count()
    keywords = {"pattern": _pattern, "properties": properties, "$ref": reference, "additionalProperties": others}
    checker = validators.extend(Draft202012Validator, keywords | unchecked)  # type: ignore[no-untyped-call]
    try:
        errors = islice(checker(_without_dialects(schema), registry=Registry()).iter_errors(parse(text)), _MOST_FAULTS)
        return [f"At `{_pointer(error)}`: {error.message[:300]}." for error in errors]
    except InputError as error:
        return [str(error)]
    except Exception as error:  # an imported schema may be anything
        return [f"The schema cannot be applied: {str(error)[:200]}"]


def _without_dialects(value: Any) -> Any:
    """At a `$schema`, `jsonschema` would go back to its own keywords."""
    if isinstance(value, dict):
        return {name: _without_dialects(item) for name, item in value.items() if (name, type(item)) != ("$schema", str)}
    return [*map(_without_dialects, value)] if isinstance(value, list) else value


def _pattern(_: Any, pattern: str, value: Any, __: Json) -> "Iterator[ValidationError]":
    """Pydantic's engine takes linear time on any pattern. One that it cannot read, such as a lookahead, passes."""
    from jsonschema import ValidationError

    if not isinstance(value, str):
        return
    with suppress(SchemaError):
        if not SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python(value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pointer(error: "ValidationError") -> str:
    return "".join(map(step, error.absolute_path)) or "/"
