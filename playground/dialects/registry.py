"""The dialects that exist."""

from playground.dialects import anthropic, openai_chat, openai_responses
from playground.dialects.shared.detect import marks
from playground.dialects.shared.dialect import Dialect
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.jsontext import Json

DIALECTS: dict[DialectName, Dialect] = {
    dialect.name: dialect for dialect in (openai_chat.DEFINITION, anthropic.DEFINITION, openai_responses.DEFINITION)
}
DEFAULT_DIALECT = openai_chat.DEFINITION.name
"""The one that most servers speak."""


def dialect_named(dialect: str) -> Dialect:
    for definition in DIALECTS.values():
        if definition.name == dialect:
            return definition
    raise InputError(f"There is no dialect {dialect!r}. Choose from {', '.join(DIALECTS)}.")


def detect(body: Json) -> Dialect:
    """Return the dialect that a body is written in. If it would do for several, return the first."""
    found = marks(body)
    return max(DIALECTS.values(), key=lambda dialect: (dialect.messages_field in body, len(dialect.marks & found)))


def has_request_field(body: Json) -> bool:
    """Whether an object has a model, or any dialect's field for messages."""
    return "model" in body or any(dialect.messages_field in body for dialect in DIALECTS.values())


def dialect_at(url: str) -> DialectName | None:
    """Return the dialect whose endpoint a URL ends in."""
    return next((dialect.name for dialect in DIALECTS.values() if dialect.model_at(url) is not None), None)
