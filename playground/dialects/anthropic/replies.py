"""Whole Messages replies, read and written."""

from dataclasses import replace

from playground.dialects.anthropic.field_map import DIALECT, STOPS, USAGE
from playground.dialects.anthropic.read_messages import read_content
from playground.dialects.anthropic.write_messages import Writer, text_block
from playground.dialects.shared.reading import Fields, peek
from playground.dialects.shared.replies import first_choice
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message, Text, Thinking, ToolCall
from playground.model.jsontext import Json
from playground.model.reply import Billing, Choice, ProviderError, Reply, Usage

_STOP_REASONS = {stop: reason for reason, stop in STOPS.items()}


def read_reply(body: Json) -> Reply:
    fields = Fields(DIALECT, body, ("/usage", "/usage/output_tokens_details"))
    for name in ("type", "role"):
        fields.take(name, f"/{name}", str)
    usage = Usage(**fields.take_all(USAGE))
    if usage.input_tokens is not None:
        usage.input_tokens += _cached(usage)
    return Reply(
        choices=[_choice(fields)],
        usage=usage,
        id=fields.take("id", "/id", str),
        model=fields.take("model", "/model", str),
        dialect=DIALECT,
        pointers=fields.pointers,
        extra=fields.extra(),
        billing=Billing(
            hour_cache_write_tokens=peek(body, int, "usage", "cache_creation", "ephemeral_1h_input_tokens"),
            speed=peek(body, str, "usage", "speed"),
        ),
    )


def _cached(usage: Usage) -> int:
    """Return the tokens read from the cache or written to it, which Anthropic's `input_tokens` leaves out."""
    return (usage.cache_read_tokens or 0) + (usage.cache_write_tokens or 0)


def _choice(fields: Fields) -> Choice:
    parts = read_content(fields.take("content", "/content", list) or [], "/content", None)
    reason = fields.take("stop_reason", "/stop_reason", str)
    stop = STOPS.get(reason, "other") if reason else None
    unfinished = set()
    if reason == "schema_enforcement_failed":
        unfinished = {part.key for part in parts if isinstance(part, ToolCall)}
    elif stop == "length" and parts:
        last = parts[-1]
        if isinstance(last, ToolCall) or (isinstance(last, Thinking) and last.wire.get("signature") == ""):
            unfinished = {last.key}
    sequence = fields.take("stop_sequence", "/stop_sequence", str)
    details = fields.rest.get("/stop_details") or {}
    detail = ": ".join(str(details[name]) for name in ("category", "explanation") if details.get(name)) or None
    return Choice(Message("assistant", parts, key="/content"), stop, reason, sequence, detail, frozenset(unfinished))


def write_reply(reply: Reply, context: WriteContext) -> Json:
    choice = first_choice(reply, context)
    if reply.created is not None and reply.dialect:
        context.dropped("created", "A Messages reply has no timestamp.")
    body = {
        "id": reply.id or "",
        "type": "message",
        "role": "assistant",
        "model": reply.model or "",
        "content": _content(choice, context),
        "stop_reason": _stop_reason(choice, context),
        "stop_sequence": choice.stop_sequence,
    }
    _write_usage(reply.usage, body, context)
    context.restore(reply.extra, body)
    return body


def _content(choice: Choice, context: WriteContext) -> list[Json]:
    blocks: list[Json] = []
    for part in choice.message.parts:
        if isinstance(part, Text):  # unlike a request, a reply may hold blank text
            blocks.append(context.place(part, text_block(part, context), f"/content/{len(blocks)}"))
        else:
            Writer(context).blocks([part], blocks, "/content", "assistant")
    return blocks


def _stop_reason(choice: Choice, context: WriteContext) -> str | None:
    if context.round_trip or choice.stop is None:
        return choice.stop_reason
    if any(isinstance(part, Text) and part.refusal for part in choice.message.parts):
        return "refusal"
    if choice.stop not in _STOP_REASONS:
        context.places["stop_reason"] = "/stop_reason"
        context.changed("stop_reason", f"Messages has no `{choice.stop_reason}`, so it says `end_turn`.")
    return _STOP_REASONS.get(choice.stop, "end_turn")


def _write_usage(usage: Usage, body: Json, context: WriteContext) -> None:
    if usage.input_tokens is None or usage.output_tokens is None:
        context.places["usage"] = "/usage"
        context.added("usage", "Messages always counts tokens, so a count that is not known is 0.")
    if _cached(usage) and not context.round_trip:
        context.changed("input_tokens", "`input_tokens` leaves out the tokens read from the cache or written to it.")
    uncached = (usage.input_tokens or 0) - _cached(usage)
    context.set_all(body, replace(usage, input_tokens=uncached, output_tokens=usage.output_tokens or 0), USAGE)


def write_error(error: ProviderError) -> Json:
    details = {"type": error.type or "api_error", "message": error.message}
    return {"type": "error", "error": details, "request_id": error.request_id}
