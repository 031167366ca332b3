"""OpenAI Responses."""

from playground.dialects.openai_responses import adapt, outline, read, replies, shape, spelling, stream, write
from playground.dialects.shared.errors import write_openai_error
from playground.dialects.shared.wire import Wire

WIRE = Wire(
    dialect=spelling.DIALECT,
    title="Responses",
    vendor="openai",
    endpoint="/responses",
    default_model="gpt-6.1-terra",
    history="input",
    paths=spelling.PATHS,
    fields=spelling.FIELDS,
    marks=spelling.MARKS,
    settings=spelling.SETTINGS,
    shape=shape.SHAPE,
    outline=outline.ResponsesOutline,
    read_request=read.read_request,
    adapt=adapt.adapt,
    write_request=write.write_request,
    read_reply=replies.read_reply,
    write_reply=replies.write_reply,
    write_error=write_openai_error,
    fold=stream.EventFold,
    unfold=stream.unfold,
    counting=("/responses/input_tokens", spelling.COUNTED),
)
