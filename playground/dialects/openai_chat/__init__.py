"""OpenAI Chat Completions, which most other servers speak too."""

import re

from playground.dialects.openai_chat import adapt, body_index, field_map, read, replies, request_schema, stream, write
from playground.dialects.openai_chat.simulate import ChatSimulation
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.errors import write_openai_error

DEFINITION = Dialect(
    name=field_map.DIALECT,
    title="Chat Completions",
    vendor="openai",
    endpoint="/chat/completions",
    default_model="gpt-6-luna",
    messages_field="messages",
    reply_field="choices",
    paths=field_map.PATHS,
    fields=field_map.FIELDS,
    marks=field_map.MARKS,
    settings=field_map.SETTINGS,
    request_schema=request_schema.REQUEST_SCHEMA,
    index=body_index.ChatIndex,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=write_openai_error,
    accumulator=stream.ChunkAccumulator,
    to_events=stream.to_events,
    good_stop_reasons=("stop", "tool_calls", "function_call"),
    reply_pattern=re.compile(r'"choices": ?\['),
    simulation=ChatSimulation(),
)
