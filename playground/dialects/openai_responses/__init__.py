"""OpenAI Responses."""

import re

from playground.dialects.openai_responses import (
    adapt,
    body_index,
    field_map,
    read,
    replies,
    request_schema,
    stream,
    write,
)
from playground.dialects.openai_responses.simulate import ResponsesSimulation
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.errors import write_openai_error

DEFINITION = Dialect(
    name=field_map.DIALECT,
    title="Responses",
    vendor="openai",
    endpoint="/responses",
    default_model="gpt-6.1-terra",
    messages_field="input",
    reply_field="output",
    paths=field_map.PATHS,
    fields=field_map.FIELDS,
    marks=field_map.MARKS,
    settings=field_map.SETTINGS,
    request_schema=request_schema.REQUEST_SCHEMA,
    index=body_index.ResponsesIndex,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=write_openai_error,
    accumulator=stream.EventAccumulator,
    to_events=stream.to_events,
    good_stop_reasons=("completed",),
    reply_pattern=re.compile(r'"(?:type": ?"response\.|object": ?"response")'),
    simulation=ResponsesSimulation(),
    counting=("/responses/input_tokens", field_map.COUNTED),
)
