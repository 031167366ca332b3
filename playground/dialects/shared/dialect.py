"""All that a dialect provides."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

from playground.catalog import Vendor
from playground.dialects.shared.accumulate import Accumulator
from playground.dialects.shared.body_index import BodyIndex
from playground.dialects.shared.reading import FieldMap
from playground.dialects.shared.request_schema import RequestSchema
from playground.dialects.shared.simulation import Simulation
from playground.dialects.shared.write_context import Paths, WriteContext
from playground.dialects.shared.wrong_types import FieldSchemas, field_schemas
from playground.model.conversation import Conversation, DialectName
from playground.model.jsontext import Json
from playground.model.reply import ProviderError, Reply


@dataclass(frozen=True)
class Dialect:
    """A wire format: its names, and the functions that read and write its requests, replies and streams."""

    name: DialectName
    title: str
    vendor: Vendor
    endpoint: str
    """The path below the API's root, which usually ends in `/v1`. `{model}` in it stands for the model."""
    default_model: str
    messages_field: str
    """The field that holds the messages."""
    reply_field: str
    """The field of a whole response that holds the reply."""
    paths: Paths
    fields: frozenset[str]
    """The top-level fields that the vendor's SDK takes."""
    marks: frozenset[str]
    """What only this dialect's requests hold, in the words of `detect.marks`."""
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

    good_stop_reasons: tuple[str, ...] = ()
    """The stop reasons of a reply that ended as it should."""
    reply_pattern: re.Pattern[str] | None = None
    """Finds what only this dialect's responses hold, in a pasted one."""
    simulation: Simulation = field(default_factory=Simulation)
    counting: tuple[str, frozenset[str]] | None = None
    """The endpoint that counts a request's tokens, and the fields that it takes."""

    def path(self, model: str) -> str:
        """Return the endpoint for a model."""
        return self.endpoint.replace("{model}", quote(model, safe=""))

    def model_at(self, url: str) -> str | None:
        """Return the model that a URL of this dialect names, which is empty if its URLs name none. Else return None."""
        path = url.partition("?")[0].rstrip("/")
        found = self._endpoint_pattern.search(path)
        return None if found is None else unquote(found.groupdict().get("model", ""))

    @cached_property
    def _endpoint_pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.endpoint).replace(r"\{model\}", "(?P<model>[^/]+)") + r"\Z")

    @cached_property
    def field_schemas(self) -> FieldSchemas:
        return field_schemas(self.request_schema, self.settings)
