"""Reading, writing and converting, for any dialect."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from playground import catalog
from playground.dialects.registry import detect, wire_of
from playground.dialects.shared.folding import ReplyReader
from playground.dialects.shared.history import without_stale_thinking
from playground.dialects.shared.ledger import Ledger, Target
from playground.dialects.shared.retyped import split_retyped, write_retyped
from playground.dialects.shared.wire import Wire
from playground.model.changes import Conversion
from playground.model.conversation import Conversation
from playground.model.errors import InputError
from playground.model.jsontext import Json, collector_paused
from playground.model.reply import Reply

_TOO_DEEP = "The body is nested too deeply."


def read_request(body: Json, dialect: str | None = None) -> Conversation:
    """Read a request body. With no dialect given, it is recognised from the body's shape."""
    if not isinstance(body, dict):
        raise InputError(f"A request body is a JSON object, not {type(body).__name__}.")
    try:
        return (detect(body) if dialect is None else wire_of(dialect)).read_request(body)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def write_request(
    conversation: Conversation, dialect: str, *, model: str, api_version: str | None = None, compatible: bool = False
) -> Conversion:
    """Write the body for a model, adapted to it unless the conversation was read from a body for that very model.

    `compatible` says that the server is not the vendor's own, so it gets the field names that most servers know.
    """
    wire, origin, facts = wire_of(dialect), conversation.origin, catalog.find(model)
    if facts and facts.vendor != wire.vendor:
        facts = None  # a gateway translates, by rules of its own
    faithful = origin is not None and (origin.dialect, origin.model or "") == (dialect, model)
    target = Target(wire.dialect, wire.title, model, facts, api_version, compatible)
    source, as_read = (origin.dialect, origin.pointers) if origin else (None, {})
    source_fields = wire_of(source).field_shapes if source else None
    ledger = Ledger(target, source, as_read, faithful=faithful, source_fields=source_fields)
    if origin and origin.model and origin.model != model:
        ledger.changed("model", f"The model is {model} in place of {origin.model}.")
    if facts and facts.retires and facts.retires <= date.today():
        ledger.problem(f"{model} was retired on {facts.retires}. Choose another model.")
    try:
        with collector_paused():
            conversation = (without_stale_thinking if faithful else wire.adapt)(conversation, ledger)
            body = wire.write_request(conversation, ledger)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if body.get(wire.history) == [] and not faithful:
        ledger.problem("There is no message to send. Add one.")
    ledger.drop_unplaced(conversation.settings)
    retyped, extra = split_retyped(conversation)
    write_retyped(retyped, conversation, body, ledger)
    ledger.restore(extra, body)
    return ledger.close(body, wire_of(origin.dialect).paths if origin else {}, wire.paths)


def convert(
    body: Json, to: str, *, source: str | None = None, model: str | None = None, api_version: str | None = None
) -> Conversion:
    """With no model given, a body keeps its own if the target serves that, and gets the target's default if not."""
    with collector_paused():
        return _convert(read_request(body, source), wire_of(to), model, api_version)


def _convert(conversation: Conversation, wire: Wire, model: str | None, api_version: str | None) -> Conversion:
    origin = conversation.origin
    if model is None and origin:
        facts = catalog.find(origin.model or "")
        is_served = origin.dialect == wire.dialect or (facts and facts.vendor == wire.vendor and not facts.only_on)
        model = (origin.model or "") if is_served else None
    model = wire.default_model if model is None else model
    return write_request(conversation, wire.dialect, model=model, api_version=api_version)


def reply_reader(dialect: str) -> ReplyReader:
    wire = wire_of(dialect)
    return ReplyReader(wire.fold(), wire.read_reply)


def read_reply(chunks: Iterable[bytes], dialect: str) -> Reply:
    """Read a whole JSON body or a stream, cut anywhere. A failure is a reply whose outcome says so."""
    reader = reply_reader(dialect)
    for chunk in chunks:
        reader.feed(chunk)
    reader.close()
    return reader.reply()


def write_reply(reply: Reply, dialect: str) -> Conversion:
    """Write the body that a provider sends when it does not stream."""
    wire = wire_of(dialect)
    target = Target(wire.dialect, wire.title, reply.model or "")
    ledger = Ledger(target, reply.dialect, reply.pointers, faithful=reply.dialect == dialect)
    if reply.error:
        body = wire.write_error(reply.error)
        for part in reply.parts:
            ledger.dropped(part.key, "An error body has no place for the output that came before the error.")
    else:
        body = wire.write_reply(reply, ledger)
    return ledger.close(body, wire_of(reply.dialect).paths if reply.dialect else {}, wire.paths)


def write_stream(reply: Reply, dialect: str) -> Iterator[bytes]:
    """Write a reply as server-sent events, one to an item. A failed or cut reply streams as one."""
    wire = wire_of(dialect)
    body = write_reply(replace(reply, error=None), dialect).body
    return wire.unfold(body, wire.write_error(reply.error) if reply.error else None)
