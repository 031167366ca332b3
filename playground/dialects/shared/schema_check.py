"""Checking a JSON Schema as it was typed, and a value against one.

`jsonschema` is slow to import, so it is imported where it is used.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema
lazy from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
lazy from jsonschema.exceptions import best_match
lazy from referencing import Registry

from playground.dialects.shared.schemas import NOT_AT_OPENAIS_ROOT
from playground.model.errors import InputError
from playground.model.jsontext import Json, parse, step

_MAX_ERRORS = 5
_MAX_REFERENCES = 20_000
_CHECKED_FORMATS = ("date", "email", "ipv4", "ipv6", "uuid")
_SKIPPED: dict[str, type] = {
    # These would give patterns to Python's own engine, which a hostile one can hang.
    "patternProperties": dict,
    "unevaluatedProperties": dict,
    "unevaluatedItems": list,
    "$dynamicRef": object,
    # These belong to older drafts.
    "dependencies": dict,
    "additionalItems": list,
    "$recursiveRef": object,
}
"""Keywords that are not checked, each with the type of value that it applies to."""


class InvalidSchemaError(InputError):
    """JSON that is no valid schema."""

    def __init__(self, message: str, pointer: str) -> None:
        super().__init__(message)
        self.pointer = pointer


def read_schema(text: str) -> Json | None:
    """Parse and check a JSON Schema. None for a blank text."""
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
        pointer = _pointer(error)
        raise InvalidSchemaError(f"Not a valid JSON Schema at `{pointer}`: {error.message[:300]}.", pointer)
    return schema


def read_tool_schema(text: str) -> Json | None:
    """Parse and check a tool's schema. None for a blank text, which means a tool with no arguments."""
    schema = read_schema(text)
    if schema is not None and schema.get("type") != "object":
        raise InputError('A tool\'s schema is a JSON object with `"type": "object"`.')
    if keyword := next((keyword for keyword in NOT_AT_OPENAIS_ROOT if keyword in (schema or ())), None):
        raise InputError(f"Providers refuse `{keyword}` at the top of a tool's schema. Nest it under a property.")
    return schema


@dataclass(slots=True)
class SchemaCheck:
    """What came of checking a value against a schema."""

    faults: list[str] = field(default_factory=list)
    """The first few ways in which the value departs from the schema."""
    skipped: list[str] = field(default_factory=list)
    """The parts of the schema that apply to the value, but were not checked."""
    failure: str | None = None
    """Why the schema could not be applied at all."""


def faults(text: str, schema: Json) -> list[str]:
    """The first few ways in which a JSON text departs from a schema, or why it cannot be checked."""
    result = check(text, schema, with_formats=False)
    return [result.failure] if result.failure else result.faults


def check(text: str, schema: Json, *, with_formats: bool = True) -> SchemaCheck:
    """Check a JSON text against a schema. A remote `$ref` is never fetched."""
    try:
        value = parse(text)
    except InputError as error:
        return SchemaCheck([str(error)])
    keywords = _Keywords(Draft202012Validator.VALIDATORS)
    checker = validators.extend(Draft202012Validator, keywords.by_name())  # type: ignore[no-untyped-call]
    formats = FormatChecker(_CHECKED_FORMATS) if with_formats else None
    try:
        errors = checker(_without_dialects(schema), registry=Registry(), format_checker=formats).iter_errors(value)
        found = [f"At `{_pointer(error)}`: {error.message[:300]}." for error in islice(errors, _MAX_ERRORS)]
    except InputError as error:
        return SchemaCheck(failure=str(error))
    except Exception as error:  # an imported schema may be anything
        return SchemaCheck(failure=f"The schema cannot be applied: {str(error)[:200]}")
    return SchemaCheck(found, sorted(keywords.skipped))


class _Keywords:
    """The keywords that are checked otherwise than `jsonschema` would, for one value."""

    def __init__(self, usual: Mapping[str, Any]) -> None:
        self.skipped: set[str] = set()
        self._usual = usual
        self._references = 0

    def by_name(self) -> Json:
        return {name: partial(self._skip, name) for name in _SKIPPED} | {
            "pattern": self._pattern,
            "format": self._format,
            "properties": self._properties,
            "additionalProperties": self._additional_properties,
            "$ref": self._reference,
        }

    def _skip(self, keyword: str, validator: Any, given: Any, value: Any, schema: Json) -> None:
        if isinstance(value, _SKIPPED[keyword]):
            self.skipped.add(f"`{keyword}`")

    def _pattern(self, validator: Any, pattern: str, value: Any, schema: Json) -> Iterator[ValidationError]:
        """Match with Pydantic's engine, which takes linear time on any pattern but cannot read a lookahead."""
        if not isinstance(value, str):
            return
        try:
            matcher = SchemaValidator(core_schema.str_schema(pattern=pattern))
        except SchemaError:
            self.skipped.add(f"the pattern `{str(pattern)[:100]}`")
            return
        if not matcher.isinstance_python(value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _format(self, validator: Any, name: str, value: Any, schema: Json) -> Any:
        if isinstance(value, str) and name not in _CHECKED_FORMATS:
            self.skipped.add(f"the format `{str(name)[:100]}`")
        return self._usual["format"](validator, name, value, schema)

    def _properties(self, validator: Any, described: Json, value: Any, schema: Json) -> Any:
        """Take null for an absent optional property, as OpenAI's strict mode does."""
        if isinstance(value, dict):
            required = schema.get("required", ())
            value = {name: item for name, item in value.items() if item is not None or name in required}
        return self._usual["properties"](validator, described, value, schema)

    def _additional_properties(self, validator: Any, allowed: Any, value: Any, schema: Json) -> Any:
        if "patternProperties" not in schema:
            return self._usual["additionalProperties"](validator, allowed, value, schema)
        if isinstance(value, dict):
            self.skipped.add("`additionalProperties`")
        return ()

    def _reference(self, validator: Any, target: str, value: Any, schema: Json) -> Any:
        self._references += 1
        if self._references > _MAX_REFERENCES:
            raise InputError("The schema refers to itself too often to be checked.")
        return self._usual["$ref"](validator, target, value, schema)


def _without_dialects(value: Any) -> Any:
    """Return a copy with no `$schema`, at which `jsonschema` would go back to its own keywords."""
    if isinstance(value, dict):
        return {name: _without_dialects(item) for name, item in value.items() if (name, type(item)) != ("$schema", str)}
    return [*map(_without_dialects, value)] if isinstance(value, list) else value


def _pointer(error: ValidationError) -> str:
    return "".join(map(step, error.absolute_path)) or "/"
