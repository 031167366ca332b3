"""Reading, writing and converting, for any dialect."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playground import catalog
from playground.dialects.registry import DIALECTS, detect, dialect_named
from playground.dialects.shared.accumulate import ReplyReader
from playground.dialects.shared.adapting.history import without_stale_thinking
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.request_schema import Range
from playground.dialects.shared.retyped import split_retyped, write_retyped
from playground.dialects.shared.write_context import Target, WriteContext
from playground.model.changes import Conversion
from playground.model.conversation import Conversation
from playground.model.errors import InputError
from playground.model.jsontext import Json, steps
from playground.model.reply import Reply

_TOO_DEEP = "The body is nested too deeply."


def read_request(body: Json, dialect: str | None = None) -> Conversation:
    """Read a request body. With no dialect given, it is recognised from the body's fields."""
    if not isinstance(body, dict):
        raise InputError(f"A request body is a JSON object, not {type(body).__name__}.")
    try:
        source = detect(body) if dialect is None else dialect_named(dialect)
        return source.read_request(body)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def write_request(
    conversation: Conversation, dialect: str, *, model: str, api_version: str | None = None, compatible: bool = False
) -> Conversion:
    """Write the body for a model, adapted to it unless the conversation was read from a body for that very model.

    `compatible` says that the server is not the vendor's own, so it gets the field names that most servers know.
    """
    to = dialect_named(dialect)
    origin = conversation.origin
    facts = catalog.find_at(to.vendor, model)
    context = _request_context(conversation, Target(to.name, to.title, model, facts, api_version, compatible))
    if origin and origin.model and origin.model != model:
        context.changed("model", f"The model is {model} in place of {origin.model}.")
    if facts and facts.is_retired:
        context.problem(f"{model} was retired on {facts.retires}. Choose another model.")
    adapt = without_stale_thinking if context.round_trip else to.adapt
    try:
        conversation = adapt(conversation, context)
        body = to.write_request(conversation, context)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if body.get(to.messages_field) == [] and not context.round_trip:
        context.problem("There is no message to send. Add one.")
    context.drop_unplaced(conversation.settings)
    retyped, extra = split_retyped(conversation)
    write_retyped(retyped, conversation, body, context)
    context.restore(extra, body)
    return context.close(body, dialect_named(origin.dialect).paths if origin else {}, to.paths)


def _request_context(conversation: Conversation, target: Target) -> WriteContext:
    origin = conversation.origin
    if origin is None:
        return WriteContext(target, None, {}, round_trip=False)
    round_trip = origin.dialect == target.dialect and (origin.model or "") == target.model
    source_fields = dialect_named(origin.dialect).field_schemas
    return WriteContext(target, origin.dialect, origin.pointers, round_trip=round_trip, source_fields=source_fields)


def convert(
    body: Json, to: str, *, source: str | None = None, model: str | None = None, api_version: str | None = None
) -> Conversion:
    """Convert a request body to another dialect or model.

    With no model given, a body keeps its own if the target serves that, and gets the target's default if not.
    """
    conversation = read_request(body, source)
    if model is None:
        model = _model_for(conversation, dialect_named(to))
    return write_request(conversation, to, model=model, api_version=api_version)


def _model_for(conversation: Conversation, dialect: Dialect) -> str:
    origin = conversation.origin
    if origin is None:
        return dialect.default_model
    model = origin.model or ""
    facts = catalog.find_at(dialect.vendor, model)
    is_served = origin.dialect == dialect.name or (facts and not facts.only_on)
    return model if is_served else dialect.default_model


def setting_range(name: str) -> tuple[float, float] | None:
    """Return the least and the greatest value that any API takes for a neutral setting, such as `temperature`.

    A side with no bound is infinite. None means that the setting has no bounds at all.
    """
    ranges = [found for dialect in DIALECTS.values() for found in _ranges(dialect, name)]
    least = min((each.least for each in ranges), default=-math.inf)
    most = max((each.most for each in ranges), default=math.inf)
    return None if math.isinf(least) and math.isinf(most) else (least, most)


def _ranges(dialect: Dialect, setting: str) -> list[Range]:
    if setting not in dialect.settings:
        return []
    pointer, _ = dialect.settings[setting]
    checks = [schema.get(int) for schema in dialect.field_schemas[steps(pointer)[-1]]]
    return [check for check in checks if isinstance(check, Range)]


def reply_reader(dialect: str) -> ReplyReader:
    source = dialect_named(dialect)
    reply_fields = {each.reply_field for each in DIALECTS.values()}
    return ReplyReader(source.accumulator(), source.read_reply, reply_fields)


def read_reply(chunks: Iterable[bytes], dialect: str) -> Reply:
    """Read a whole JSON body or a stream, cut anywhere. A failure is a reply whose outcome says so."""
    reader = reply_reader(dialect)
    for chunk in chunks:
        reader.feed(chunk)
    reader.close()
    return reader.reply()


def write_reply(reply: Reply, dialect: str) -> Conversion:
    """Write the body that a provider sends when it does not stream."""
    to = dialect_named(dialect)
    target = Target(to.name, to.title, reply.model or "")
    context = WriteContext(target, reply.dialect, reply.pointers, round_trip=reply.dialect == dialect)
    if reply.error:
        body = to.write_error(reply.error)
        for part in reply.parts:
            context.dropped(part.key, "An error body has no place for the output that came before the error.")
    else:
        body = to.write_reply(reply, context)
    return context.close(body, dialect_named(reply.dialect).paths if reply.dialect else {}, to.paths)


def write_stream(reply: Reply, dialect: str) -> Iterator[bytes]:
    """Write a reply as server-sent events, one to an item. A failed or cut reply streams as one."""
    to = dialect_named(dialect)
    body = write_reply(replace(reply, error=None), dialect).body
    return to.to_events(body, to.write_error(reply.error) if reply.error else None)
