"""Anthropic Messages."""

import re

from playground.dialects.anthropic import adapt, body_index, field_map, read, replies, request_schema, stream, write
from playground.dialects.anthropic.simulate import MessagesSimulation
from playground.dialects.shared.dialect import Dialect

DEFINITION = Dialect(
    name=field_map.DIALECT,
    title="Messages",
    vendor="anthropic",
    endpoint="/messages",
    default_model="claude-haiku-5-5",
    messages_field="messages",
    reply_field="content",
    paths=field_map.PATHS,
    fields=field_map.FIELDS,
    marks=field_map.MARKS,
    settings=field_map.SETTINGS,
    request_schema=request_schema.REQUEST_SCHEMA,
    index=body_index.MessagesIndex,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=replies.write_error,
    accumulator=stream.EventAccumulator,
    to_events=stream.to_events,
    good_stop_reasons=("end_turn", "stop_sequence", "tool_use"),
    reply_pattern=re.compile(r'"type": ?"(?:message|content_block)(?:_start|_delta|_stop)?"'),
    simulation=MessagesSimulation(),
    counting=("/messages/count_tokens", field_map.COUNTED),
)
