"""Whole Chat Completions replies, read and written."""

from typing import Any

from playground.dialects.openai_chat.read import read_message
from playground.dialects.openai_chat.spelling import DIALECT, STOPS, USAGE
from playground.dialects.openai_chat.write import write_message
from playground.dialects.shared.folding import read_error
from playground.dialects.shared.ledger import Ledger
from playground.dialects.shared.reading import Fields, take, unread
from playground.model.conversation import Message, Opaque, Part, Text, Thinking, ToolCall
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import Choice, ProviderError, Reply, Usage

_OPENED = ("/usage", "/usage/prompt_tokens_details", "/usage/completion_tokens_details")
_FINISH_REASONS = {stop: reason for reason, stop in STOPS.items()}


def read_reply(body: Json) -> Reply:
    fields = Fields(DIALECT, body, _OPENED)
    fields.take("object", "/object", str)
    fields.take("total", "/usage/total_tokens", int)
    choices = fields.take("choices", "/choices", list) or []
    failure = next((read_error(choice) for choice in choices if choice.get("error")), None)
    return Reply(
        choices=[_choice(choice, f"/choices/{index}") for index, choice in enumerate(choices)],
        usage=Usage(**fields.take_all(USAGE)),
        outcome="error" if failure else "complete",
        error=failure,
        id=fields.take("id", "/id", str),
        model=fields.take("model", "/model", str),
        created=fields.take("created", "/created", int),
        dialect=DIALECT,
        pointers=fields.pointers,
        extra=fields.extra(),
    )


def _choice(choice: Json, at: str) -> Choice:
    rest = choice.copy()
    rest.pop("index", None)
    reason = take(rest, "finish_reason", str) or None
    message = read_message(_tidied(rest.pop("message")), f"{at}/message", None)
    calls = [part for part in message.parts if isinstance(part, ToolCall)]
    stop = STOPS.get(reason, "other") if reason else None
    if stop == "end" and calls:
        stop = "tool_calls"  # OpenAI says `stop` after a forced call, and Gemini after any
    cut = [call.key for call in calls if stop in ("length", None) and parse_object(call.arguments_text) is None]
    return Choice(message, stop, reason, unfinished=frozenset(cut), key=at, extra=unread(DIALECT, rest))


def _tidied(message: Json) -> Json:
    """The message as it can be sent back: servers pad it with empty fields, and some leave out needed ones."""
    tidied: Json = {name: value for name, value in message.items() if value} | {"role": "assistant"}
    if "tool_calls" in tidied:
        tidied["tool_calls"] = [_tidied_call(call) for call in tidied["tool_calls"]]
    return tidied


def _tidied_call(call: Json) -> Json:
    call = {"id": ""} | {name: value for name, value in call.items() if value and name != "index"}
    if "function" in call:
        arguments = call["function"].get("arguments") or ""
        text = arguments if isinstance(arguments, str) else encode(arguments).decode()
        call["function"] = {"name": call["function"].get("name") or "", "arguments": text}
    return call


def write_reply(reply: Reply, ledger: Ledger) -> Json:
    body: Json = {"id": reply.id or "", "object": "chat.completion", "created": reply.created or 0}
    if reply.created is None:
        ledger.places["created"] = "/created"
        ledger.added("created", "The reply has no timestamp, so `created` is 0.")
    body["model"] = reply.model or ""
    body["choices"] = [_write_choice(choice, index, ledger) for index, choice in enumerate(reply.choices)]
    usage = reply.usage
    ledger.set_all(body, usage, USAGE)
    if "usage" in body:
        body["usage"]["total_tokens"] = (usage.input_tokens or 0) + (usage.output_tokens or 0)
    ledger.restore(reply.extra, body)
    return body


def _write_choice(choice: Choice, index: int, ledger: Ledger) -> Json:
    at = f"/choices/{index}"
    parts = choice.message.parts if ledger.faithful else _one_text(choice.message, f"{at}/message/content", ledger)
    message = write_message(choice.message, parts, f"{at}/message", ledger)
    wire = {"index": index, "message": message, "finish_reason": _finish_reason(choice, at, ledger)}
    return ledger.place(choice, wire, at)


def _one_text(message: Message, at: str, ledger: Ledger) -> list[Part]:
    """A reply's content is one string, never an array of parts."""
    texts = [part for part in message.parts if isinstance(part, Text)]
    for text in texts:
        ledger.places[text.key] = at
        ledger.discard(text.extra, text.key)
    for text in texts[1:]:
        ledger.changed(text.key, "Text blocks are joined into one string.")
    others: list[Part] = []
    for part in message.parts:
        if isinstance(part, ToolCall | Thinking):
            others.append(part)
        elif not isinstance(part, Text):
            label = part.label if isinstance(part, Opaque) else part.kind
            ledger.dropped(part.key, f"A Chat Completions reply has no place for a `{label}` block.")
    return [Text("".join(text.text for text in texts)), *others] if texts else others


def _finish_reason(choice: Choice, at: str, ledger: Ledger) -> Any:
    if ledger.faithful or choice.stop is None:
        return choice.stop_reason
    reason = _FINISH_REASONS.get(choice.stop, "stop")
    if choice.stop_reason and choice.stop not in _FINISH_REASONS:
        ledger.places["stop_reason"] = f"{at}/finish_reason"
        ledger.changed("stop_reason", f"Chat Completions has no `{choice.stop_reason}`, so it says `{reason}`.")
    if choice.stop_sequence is not None:
        ledger.dropped("stop_sequence", "Chat Completions does not say which stop sequence matched.")
    return reason


def write_error(error: ProviderError) -> Json:
    return {"error": {"message": error.message, "type": error.type, "param": error.param, "code": error.code}}
