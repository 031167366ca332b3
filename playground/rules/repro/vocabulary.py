"""The APIs' own field names and enum values, by their place in a request. All else in a body is its author's."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.dialects.shared.request_schema import Array, RequestSchema, mismatches
from playground.dialects.shared.schemas import FORMATS
from playground.model.media import IMAGE_TYPES

_TAGS = ("type", "role")
_NO_SUCH_WORD = "?"

_SCHEMA_FIELDS = ("parameters", "input_schema", "schema")
_SCHEMA_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_KEYWORDS_WITH_NAMED_SCHEMAS = ("properties", "$defs", "definitions", "patternProperties", "dependentSchemas")
_KEYWORDS_WITH_SCHEMAS = (
    *("items", "prefixItems", "contains", "additionalProperties", "propertyNames", "unevaluatedProperties"),
    *("unevaluatedItems", "anyOf", "oneOf", "allOf", "not", "if", "then", "else"),
)
_KEYWORDS_WITH_DATA = (
    *("$ref", "$schema", "$id", "title", "description", "default", "examples", "enum", "const", "required", "pattern"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "dependentRequired", "nullable"),
)

_BEYOND_THE_SCHEMAS = {
    "stream_options include_usage": (),
    "prompt_cache_options ttl": ("30m", "12h"),
    "prompt_cache_options mode": ("implicit", "explicit"),
    "thread type": ("continue",),
    "tools allowed_domains": (),
    "tools blocked_domains": (),
    "tools max_uses": (),
    "messages content citations enabled": (),
    "messages content source media_type": IMAGE_TYPES,
    "messages content content citations enabled": (),
    "messages content content source media_type": IMAGE_TYPES,
    "messages reasoning_content": (),
    "messages summary type": ("summary_text",),
    "messages summary text": (),
}
"""Paths to fields in objects that the request schemas do not look into, with their enum values."""


@dataclass(eq=False)
class Vocabulary:
    """What any of the APIs has a word for at one place. The items of an array share the array's vocabulary."""

    fields: dict[str, Vocabulary] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)
    others: Vocabulary | None = None
    """For the values of keys that the author chooses, as under a schema's `properties`."""

    def below(self, key: str) -> Vocabulary:
        """The vocabulary of a key's value."""
        return self.fields.get(key) or self.others or NO_WORDS

    def add_field(self, name: str) -> Vocabulary:
        return self.fields.setdefault(name, Vocabulary())


NO_WORDS = Vocabulary()


def request_vocabulary() -> Vocabulary:
    """Return the vocabulary of a whole body. It spans the dialects, since mixing them up is a common mistake."""
    return _vocabulary_of(tuple(DIALECTS))


@cache
def _vocabulary_of(names: tuple[str, ...]) -> Vocabulary:
    dialects = [DIALECTS[name] for name in names]
    history = Vocabulary()
    root = Vocabulary({dialect.messages_field: history for dialect in dialects})
    for dialect in dialects:
        _add_schema(root, dialect.request_schema)
    for path, words in _BEYOND_THE_SCHEMAS.items():
        place = root
        for name in path.split():
            place = place.add_field(name)
        place.words.update(words)
    return root


@cache
def schema_vocabulary() -> Vocabulary:
    """The vocabulary of a JSON Schema."""
    schema = Vocabulary()
    schema.fields |= dict.fromkeys(_KEYWORDS_WITH_SCHEMAS, schema)
    schema.fields |= dict.fromkeys(_KEYWORDS_WITH_NAMED_SCHEMAS, Vocabulary(others=schema))
    schema.fields |= dict.fromkeys(_KEYWORDS_WITH_DATA, NO_WORDS)
    schema.add_field("type").words.update(_SCHEMA_TYPES)
    schema.add_field("format").words.update(FORMATS, ["uri"])
    return schema


def _add_schema(vocabulary: Vocabulary, schema: RequestSchema) -> None:
    array = schema.get(list)
    if isinstance(array, Array):
        _add_schema(vocabulary, array.item)
    vocabulary.words.update(_expected(schema, _NO_SUCH_WORD))
    for tags in _variants(schema, {}):
        for tag, word in tags.items():
            vocabulary.add_field(tag).words.add(word)
        fields = dict(_expected(schema, tags | {_NO_SUCH_WORD: None}, _NO_SUCH_WORD))
        for name, inner in fields.items():
            if name in _SCHEMA_FIELDS:
                vocabulary.fields[name] = schema_vocabulary()
            else:
                _add_schema(vocabulary.add_field(name), inner)


def _variants(schema: RequestSchema, tags: dict[str, str]) -> list[dict[str, str]]:
    """Each choice of `type` and `role` that the schema tells apart."""
    variants = [tags]
    for tag in _TAGS:
        if tag not in tags:
            for word in _expected(schema, tags | {tag: _NO_SUCH_WORD}, tag):
                variants += _variants(schema, tags | {tag: word})
    return variants


def _expected(schema: RequestSchema, wrong: object, *path: str) -> Any:
    """The words or fields that a request schema takes at a path. It lists them when it is given a wrong one."""
    for mismatch in mismatches(wrong, schema):
        is_wrong_word = mismatch.kind == "value" and mismatch.value == _NO_SUCH_WORD
        is_wrong_field = mismatch.kind in ("unknown", "tolerated") and path == (_NO_SUCH_WORD,)
        if mismatch.path == path and (is_wrong_word or is_wrong_field):
            return mismatch.expected
    return ()
