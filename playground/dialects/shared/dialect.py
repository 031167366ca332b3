"""All that a dialect provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from playground.catalog import Vendor
from playground.dialects.shared.accumulate import Accumulator
from playground.dialects.shared.body_index import BodyIndex
from playground.dialects.shared.reading import FieldMap
from playground.dialects.shared.request_schema import RequestSchema
from playground.dialects.shared.write_context import Paths, WriteContext
from playground.dialects.shared.wrong_types import FieldShapes, field_shapes
from playground.model.conversation import Conversation, DialectName
from playground.model.jsontext import Json
from playground.model.reply import ProviderError, Reply


@dataclass(frozen=True)
class Dialect:
    name: DialectName
    title: str
    vendor: Vendor
    endpoint: str
    """Below the API's root, which usually ends in `/v1`."""
    default_model: str
    messages_field: str
    """The field that holds the messages."""
    paths: Paths
    fields: frozenset[str]
    """The top-level fields that the vendor's SDK takes."""
    marks: frozenset[str]
    """What only this dialect's requests hold, in the words of `evidence.marks`."""
    settings: FieldMap
    request_schema: RequestSchema
    index: Callable[[Json], BodyIndex]

    read_request: Callable[[Json], Conversation]
    adapt: Callable[[Conversation, WriteContext], Conversation]
    """Change what the dialect can say but this model or API version would refuse."""
    write_request: Callable[[Conversation, WriteContext], Json]

    read_reply: Callable[[Json], Reply]
    write_reply: Callable[[Reply, WriteContext], Json]
    write_error: Callable[[ProviderError], Json]
    accumulator: Callable[[], Accumulator]
    to_events: Callable[[Json, Json | None], Iterator[bytes]]
    """The events that stream a whole body, ending in the error body if one is given."""

    counting: tuple[str, frozenset[str]] | None = None
    """The endpoint that counts a request's tokens, and the fields that it takes."""

    @cached_property
    def field_shapes(self) -> FieldShapes:
        return field_shapes(self.request_schema, self.settings)
