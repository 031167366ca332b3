"""Whole Chat Completions replies, read and written."""

from dataclasses import replace
from typing import Any

from playground.dialects.openai_chat.field_map import DIALECT, STOPS, USAGE
from playground.dialects.openai_chat.read_messages import read_message
from playground.dialects.openai_chat.write_messages import write_message
from playground.dialects.shared.errors import read_error
from playground.dialects.shared.parts import citations
from playground.dialects.shared.reading import Fields, peek, take, unread
from playground.dialects.shared.replies import timestamp
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import Audio, Opaque, Part, Text, ToolCall
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import Billing, Choice, Reply, Usage

_OPENED = ("/usage", "/usage/prompt_tokens_details", "/usage/completion_tokens_details")
_FINISH_REASONS = {stop: reason for reason, stop in STOPS.items()}


def read_reply(body: Json) -> Reply:
    fields = Fields(DIALECT, body, _OPENED)
    fields.take("object", "/object", str)
    fields.take("total", "/usage/total_tokens", int)
    choices = fields.take("choices", "/choices", list) or []
    failure = next((read_error(choice) for choice in choices if choice.get("error")), None)
    return Reply(
        choices=[_choice(choice, f"/choices/{index}", fields) for index, choice in enumerate(choices)],
        usage=Usage(**fields.take_all(USAGE)),
        outcome="error" if failure else "complete",
        error=failure,
        id=fields.take("id", "/id", str),
        model=fields.take("model", "/model", str),
        created=fields.take("created", "/created", int),
        dialect=DIALECT,
        pointers=fields.pointers,
        extra=fields.extra(),
        billing=_billing(body),
    )


def _billing(body: Json) -> Billing:
    total = peek(body, int, "usage", "total_tokens") or 0
    prompt = peek(body, int, "usage", "prompt_tokens")
    completion = peek(body, int, "usage", "completion_tokens") or 0
    audio = peek(body, int, "usage", "prompt_tokens_details", "audio_tokens")
    uncounted = total - prompt - completion if prompt else 0
    is_thinking = uncounted > 0 and uncounted != audio  # what Mistral counts only in the total is audio
    return Billing(
        input_audio_tokens=audio,
        output_audio_tokens=peek(body, int, "usage", "completion_tokens_details", "audio_tokens"),
        uncounted_output_tokens=uncounted if is_thinking else None,
        service_tier=peek(body, str, "service_tier"),
    )


def _choice(choice: Json, at: str, fields: Fields) -> Choice:
    rest = choice.copy()
    rest.pop("index", None)
    reason = take(rest, "finish_reason", str) or None
    fields.pointers.setdefault("stop_reason", f"{at}/finish_reason")
    message = read_message(_tidied(rest.pop("message")), f"{at}/message", None)
    texts = [part for part in message.parts if isinstance(part, Text)]
    match rest, texts:
        case {"logprobs": {"content": [_, *_] as tokens}}, [text] if not text.refusal:
            text.logprobs = list(tokens)
            fields.pointers.setdefault("logprobs_of_reply", f"{at}/logprobs")
            del rest["logprobs"]
    calls = [part for part in message.parts if isinstance(part, ToolCall)]
    stop = STOPS.get(reason, "other") if reason else None
    if stop == "end" and calls:
        stop = "tool_calls"  # OpenAI says `stop` after a forced call, and Gemini after any
    cut = [call.key for call in calls if stop in ("length", None) and parse_object(call.arguments_text) is None]
    return Choice(message, stop, reason, unfinished=frozenset(cut), key=at, extra=unread(DIALECT, rest))


def _tidied(message: Json) -> Json:
    """The message as it can be sent back: servers pad it with empty fields, and some leave out needed ones."""
    tidied: Json = {name: value for name, value in message.items() if value} | {"role": "assistant"}
    for name in ("audio", "function_call"):
        if isinstance(tidied.get(name), dict) and not any(tidied[name].values()):
            del tidied[name]
    if isinstance(message.get("content"), dict):  # Cloudflare parses JSON output
        tidied["content"] = encode(message["content"]).decode()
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


def write_reply(reply: Reply, context: WriteContext) -> Json:
    body: Json = {"id": reply.id or "", "object": "chat.completion", "created": timestamp(reply, "/created", context)}
    body["model"] = reply.model or ""
    body["choices"] = [_write_choice(choice, index, context) for index, choice in enumerate(reply.choices)]
    usage = reply.usage
    context.set_all(body, usage, USAGE)
    if "usage" in body:
        counts = (usage.input_tokens, usage.output_tokens, reply.billing.uncounted_output_tokens)
        body["usage"]["total_tokens"] = sum(filter(None, counts))
    context.restore(reply.extra, body)
    return body


def _write_choice(choice: Choice, index: int, context: WriteContext) -> Json:
    at = f"/choices/{index}"
    texts = [part for part in choice.message.parts if isinstance(part, Text) and not part.refusal]
    parts = [replace(part, logprobs=None) if isinstance(part, Text) else part for part in choice.message.parts]
    message = write_message(
        choice.message, parts if context.round_trip else _besides(parts, context), f"{at}/message", context
    )
    if texts and not context.round_trip:
        _join(texts, message, f"{at}/message/content", context)
    for part in parts:
        if isinstance(part, Audio) and part.source and "audio" in message:
            message["audio"] |= {"data": part.source.data, "transcript": part.transcript or ""}
            context.restore(part.extra, message["audio"], part.key)
    raw = {"index": index, "message": message, "finish_reason": _finish_reason(choice, at, context)}
    if tokens := [token for text in texts for token in text.logprobs or ()]:
        raw["logprobs"] = {"content": tokens, "refusal": None}
    return context.place(choice, raw, at)


def _besides(parts: list[Part], context: WriteContext) -> list[Part]:
    """Return the parts that stand beside a reply's content, and report those that have no place."""
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, Text):
            if part.item:
                context.discard(part.item.extra, part.item.key)
            if part.refusal:
                kept.append(part)
        elif isinstance(part, ToolCall | Audio):
            kept.append(part)
        else:
            label = part.name if isinstance(part, Opaque) else part.kind
            context.dropped(part.key, f"A Chat Completions reply has no place for a `{label}` block.")
    return kept


def _join(texts: list[Text], message: Json, at: str, context: WriteContext) -> None:
    """Write the texts as one string, since a reply's content is never an array of parts."""
    offset = 0
    for text in texts:
        context.place(text, {}, at)
        if offset:
            context.changed(text.key, "Text blocks are joined into one string.")
        if annotations := citations(text, context, _annotation, offset):
            message.setdefault("annotations", []).extend(annotations)
        offset += len(text.text)
    message["content"] = "".join(text.text for text in texts)


def _annotation(fields: Json) -> Json:
    return {"type": "url_citation", "url_citation": fields}


def _finish_reason(choice: Choice, at: str, context: WriteContext) -> Any:
    if context.round_trip or choice.stop is None:
        return choice.stop_reason
    reason = _FINISH_REASONS.get(choice.stop, "stop")
    if choice.stop_reason and choice.stop not in _FINISH_REASONS:
        context.places["stop_reason"] = f"{at}/finish_reason"
        context.changed("stop_reason", f"Chat Completions has no `{choice.stop_reason}`, so it says `{reason}`.")
    if choice.stop_sequence is not None:
        context.dropped("stop_sequence", "Chat Completions does not say which stop sequence matched.")
    return reason
