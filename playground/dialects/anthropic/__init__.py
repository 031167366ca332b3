"""Anthropic Messages."""

from playground.dialects.anthropic import adapt, outline, read, replies, shape, spelling, stream, write
from playground.dialects.shared.wire import Wire

WIRE = Wire(
    dialect=spelling.DIALECT,
    title="Messages",
    vendor="anthropic",
    endpoint="/messages",
    default_model="claude-haiku-5-5",
    history="messages",
    paths=spelling.PATHS,
    fields=spelling.FIELDS,
    marks=spelling.MARKS,
    settings=spelling.SETTINGS,
    shape=shape.SHAPE,
    outline=outline.MessagesOutline,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=replies.write_error,
    fold=stream.EventFold,
    unfold=stream.unfold,
    counting=("/messages/count_tokens", spelling.COUNTED),
)
