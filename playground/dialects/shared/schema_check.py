"""Checking a tool's JSON Schema as it was typed."""

from playground.model.errors import InputError
from playground.model.jsontext import Json, parse, step

_NOT_AT_THE_ROOT = ("oneOf", "anyOf", "allOf", "enum", "const", "not")


def read_tool_schema(text: str) -> Json | None:
    """None for a blank text, which means a tool with no arguments."""
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError  # slow to import, and only an edit needs it

    if not text.strip():
        return None
    schema = parse(text)
    if not isinstance(schema, dict) or schema.get("type") != "object":
        raise InputError('A tool\'s schema is a JSON object with `"type": "object"`.')
    try:
        Draft202012Validator.check_schema(schema, FormatChecker(()))  # patterns are not in Python's dialect
    except SchemaError as error:
        where = "".join(map(step, error.absolute_path))
        raise InputError(f"Not a valid JSON Schema at `{where}`: {error.message[:300]}.") from None
    except RecursionError:
        raise InputError("The schema is nested too deeply.") from None
    if keyword := next((keyword for keyword in _NOT_AT_THE_ROOT if keyword in schema), None):
        raise InputError(f"Providers refuse `{keyword}` at the top of a tool's schema. Nest it under a property.")
    return schema
