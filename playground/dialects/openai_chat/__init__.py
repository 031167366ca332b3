"""OpenAI Chat Completions, which most other servers speak too."""

from playground.dialects.openai_chat import adapt, outline, read, replies, shape, spelling, stream, write
from playground.dialects.shared.errors import write_openai_error
from playground.dialects.shared.wire import Wire

WIRE = Wire(
    dialect=spelling.DIALECT,
    title="Chat Completions",
    vendor="openai",
    endpoint="/chat/completions",
    default_model="gpt-6-luna",
    history="messages",
    paths=spelling.PATHS,
    fields=spelling.FIELDS,
    marks=spelling.MARKS,
    settings=spelling.SETTINGS,
    shape=shape.SHAPE,
    outline=outline.ChatOutline,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=write_openai_error,
    fold=stream.ChunkFold,
    unfold=stream.unfold,
)
