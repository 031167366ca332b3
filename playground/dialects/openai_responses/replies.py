"""Whole Responses replies, read and written."""

from typing import Any

from playground.dialects.openai_responses.field_map import DIALECT, INCOMPLETE, USAGE
from playground.dialects.openai_responses.read_items import read_output
from playground.dialects.openai_responses.write_items import write_output
from playground.dialects.shared.errors import read_error
from playground.dialects.shared.reading import NUMBER, Fields, peek
from playground.dialects.shared.replies import first_choice, timestamp
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Message, Part, Text, ToolCall
from playground.model.jsontext import Json, parse_object
from playground.model.reply import Billing, Choice, Outcome, ProviderError, Reply, Usage

_OPENED = ("/usage", "/usage/input_tokens_details", "/usage/output_tokens_details", "/incomplete_details")
_REASONS = {stop: reason for reason, stop in INCOMPLETE.items()}
_ITEM_PREFIXES = {"message": "msg", "function_call": "fc", "custom_tool_call": "ctc"}
_OUTCOMES: dict[str | None, Outcome] = {"failed": "error", "in_progress": "truncated", "queued": "truncated"}


def read_reply(body: Json) -> Reply:
    fields = Fields(DIALECT, body, _OPENED)
    fields.take("object", "/object", str)
    fields.take("total", "/usage/total_tokens", int)
    status = fields.take("status", "/status", str)
    created = fields.take("created", "/created_at", *NUMBER)
    error = read_error({"error": fields.rest.pop("/error")}) if body.get("error") else None
    if status == "failed":
        error = error or ProviderError("The response failed, and the server gave no reason.")
    return Reply(
        choices=[_choice(fields, status)],
        usage=Usage(**fields.take_all(USAGE)),
        billing=Billing(service_tier=peek(body, str, "service_tier")),
        outcome="error" if error else _OUTCOMES.get(status, "complete"),
        error=error,
        id=fields.take("id", "/id", str),
        model=fields.take("model", "/model", str),
        created=None if created is None else int(created),
        dialect=DIALECT,
        pointers=fields.pointers,
        extra=fields.extra(),
    )


def _choice(fields: Fields, status: str | None) -> Choice:
    parts: list[Part] = []
    unfinished = set()
    for index, item in enumerate(fields.take("output", "/output", list) or ()):
        parts += read_output(item, f"/output/{index}", None)
        last = parts[-1]
        is_cut = isinstance(last, ToolCall) and status == "incomplete" and parse_object(last.arguments_text) is None
        # A call that a program is waiting on is `in_progress` in a completed response.
        is_open = status != "completed" and item.get("status") in ("in_progress", "incomplete")
        if is_cut or (is_open and not isinstance(last, Text)):
            unfinished.add(last.key)
    choice = Choice(Message("assistant", parts, key="/output"), unfinished=frozenset(unfinished))
    if status == "incomplete":
        choice.stop_reason = fields.take("stop_reason", "/incomplete_details/reason", str) or status
        choice.stop = INCOMPLETE.get(choice.stop_reason, "other")
    elif status not in _OUTCOMES:
        fields.pointers["stop_reason"] = "/status"
        choice.stop_reason = status
        has_calls = any(isinstance(part, ToolCall) for part in parts)
        if status == "cancelled":
            choice.stop = "other"
        else:
            choice.stop = "tool_calls" if has_calls else "end"
    return choice


def write_reply(reply: Reply, context: WriteContext) -> Json:
    choice = first_choice(reply, context)
    output: list[Any] = []
    write_output(choice.message.parts, output, "/output", context)
    body: Json = {"id": reply.id or "", "object": "response", "created_at": timestamp(reply, "/created_at", context)}
    body |= _ending(choice, context) | {"model": reply.model or "", "output": output}
    if not context.round_trip:
        _complete(output, choice, reply.id or "", context)
    context.set_all(body, reply.usage, USAGE)
    if usage := body.get("usage"):
        usage["total_tokens"] = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
    context.restore(reply.extra, body)
    return body


def _ending(choice: Choice, context: WriteContext) -> Json:
    if choice.stop is None:
        return {"status": "in_progress"}
    if context.round_trip and choice.stop_reason == "cancelled":
        return {"status": "cancelled"}
    reason = choice.stop_reason if context.round_trip and choice.stop == "other" else _REASONS.get(choice.stop)
    if reason:
        return {"status": "incomplete", "incomplete_details": {"reason": reason}}
    if choice.stop not in ("end", "tool_calls") and choice.stop_reason:
        context.places["stop_reason"] = "/status"
        context.changed("stop_reason", f"Responses has no `{choice.stop_reason}`, so it says `completed`.")
    if choice.stop_sequence is not None and context.source:
        context.dropped("stop_sequence", "Responses has no stop sequences.")
    return {"status": "completed"}


def _complete(output: list[Json], choice: Choice, reply_id: str, context: WriteContext) -> None:
    """Give every item an id and a status, and every text its annotations, as a reply must have."""
    cut = {context.places.get(key) for key in choice.unfinished}
    for index, item in enumerate(output):
        if prefix := _ITEM_PREFIXES.get(item["type"]):
            item |= {
                "id": f"{prefix}_{reply_id}_{index}",
                "status": "incomplete" if f"/output/{index}" in cut else "completed",
            }
            context.places[f"item {index}"] = f"/output/{index}/id"
            context.added(f"item {index}", "Each item has an id and a status of its own.")
        if item["type"] == "message":
            for part in item["content"]:
                if part["type"] == "output_text":
                    part.setdefault("annotations", [])
