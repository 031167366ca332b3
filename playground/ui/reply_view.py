"""Turns of a thread as people read them: replies, their errors and figures, follow-ups and tool results."""

import math
import time
from collections.abc import Iterator

from playground.model.conversation import Image, Message, Opaque, Part, Text, Thinking, ToolCall, ToolResult
from playground.model.jsontext import encode
from playground.model.reply import ProviderError
from playground.runs import advice, retries
from playground.runs.progress import Progress, Reading
from playground.runs.rate_limits import rate_limits
from playground.runs.request import Draft
from playground.runs.run import Attempt, Run
from playground.ui import json_view, markup, prose
from playground.ui.markup import chip, escape, tag

_LONGEST_BLOCK = 20_000


def said(message: Message) -> None:
    markup.show(*(_said(part) for part in message.parts))


def _said(part: Part) -> str:
    if not isinstance(part, ToolResult):
        return tag("div", "said", escape(part.text if isinstance(part, Text) else part.kind))
    text = "".join(inner.text for inner in part.content if isinstance(inner, Text))
    title = tag(
        "div", "title", "<b>Tool result</b>", chip("error", "error") if part.is_error else "", _id(part.call_id)
    )
    return tag("div", "card", title, tag("pre", "", escape(text)))


def reply(progress: Progress) -> None:
    run = progress.run
    is_done = run.done  # read before the reply, which may still grow
    *earlier, reading = progress.readings()
    for piece in (*_retried(earlier), *_parts(reading, is_done=is_done), *_ending(run, reading, is_done=is_done)):
        markup.show(piece)


def _retried(readings: list[Reading]) -> Iterator[str]:
    for number, reading in enumerate(readings, 1):
        error = reading.reply.error
        cause = " ".join(str(word) for word in (reading.attempt.status, error and error.type) if word)
        yield tag("div", "note", escape(f"Attempt {number} failed ({cause}) and was sent again."))


def _parts(reading: Reading, *, is_done: bool) -> Iterator[str]:
    choices = reading.reply.choices
    for number, choice in enumerate(choices, 1):
        if len(choices) > 1:
            yield tag("div", "note", f"Choice {number}")
        for part in choice.message.parts:
            yield from _part(part, is_cut=is_done and part.key in choice.unfinished)


def _part(part: Part, *, is_cut: bool) -> Iterator[str]:
    cut = chip("cut off", "warning") if is_cut else ""
    match part:
        case Text(refusal=True):
            yield tag("div", "callout warning", "<b>Refusal</b> ", escape(part.text))
        case Text():
            yield from (tag("div", "prose", block) for block in prose.blocks(part.text))
        case Thinking():
            text = escape(part.text) or "<i>The provider sent no readable text.</i>"
            yield tag("div", "thinking", tag("div", "title", "<b>Thinking</b>", cut), text)
        case ToolCall():
            fault = cut or (chip("not valid JSON", "warning") if part.input is None else "")
            title = tag("div", "title", "<b>Tool call</b>", f"<code>{escape(part.name)}</code>", fault, _id(part.id))
            yield tag("div", "card call", title, json_view.code(part.arguments_text))
        case Opaque():
            body = json_view.code(encode(part.wire, indent=2).decode()[:_LONGEST_BLOCK])
            yield tag("details", "card", f"<summary><b>{escape(part.label)}</b>{cut}</summary>", body)
        case _:
            yield tag("div", "note", "An image" if isinstance(part, Image) else "A document", " is in the raw body.")


def _id(call_id: str) -> str:
    return tag("span", "pointer", escape(call_id))


def _ending(run: Run, reading: Reading, *, is_done: bool) -> Iterator[str]:
    reply, retry_at = reading.reply, run.retry_at
    if reply.error:
        yield _error(reply.error, reading.attempt)
    if retry_at:
        seconds, attempt = math.ceil(max(retry_at - time.time(), 0)), len(run.attempts) + 1
        yield tag(
            "div", "callout warning", f"Retrying in {seconds} s (attempt {attempt} of {retries.MOST_RETRIES + 1})"
        )
    elif run.stopped:
        yield tag("div", "note", "Stopped. What had arrived is kept." if reply.parts else "Stopped before any output.")
    elif is_done and reply.outcome == "truncated":
        yield tag("div", "callout error", "<b>The response was cut short.</b> ", advice.CUT_STREAM)
    elif is_done and reply.outcome == "complete" and reply.choices and reply.choices[0].stop == "length":
        yield tag("div", "note", "The reply reached the token limit.")
    elif not reply.parts and not reply.error:
        yield tag("div", "note", "The reply is empty." if is_done else "Waiting for the first token…")


def _error(error: ProviderError, attempt: Attempt) -> str:
    fields = {
        "Status": attempt.status and f"{attempt.status}{', then an error' if attempt.is_success else ''}",
        "Type": error.type,
        "Code": error.code,
        "Parameter": error.param,
        "Request id": error.request_id,
        "Redirect to": attempt.header("location"),
    }
    return tag(
        "div",
        "callout error",
        tag("div", "message", escape(error.message[:_LONGEST_BLOCK])),
        markup.table((name, value) for name, value in fields.items() if value),
        tag("div", "", escape(advice.advice(error, attempt.status))),
    )


def labels(run: Run, draft: Draft) -> list[str]:
    """What must be said wherever a run's output is shown."""
    simulated = chip("Simulated", "accent", "No model wrote this.") if run.request.simulated else ""
    stale = chip("Stale", "warning", "The request has changed since. Run again.") if run.basis != draft.digest else ""
    return [simulated, stale]


def status(progress: Progress, draft: Draft) -> None:
    run, reading = progress.run, progress.readings()[-1]
    figures = (f'<span title="{hint}">{escape(text)}</span>' for text, hint in _figures(reading))
    limits = "; ".join(limit_texts(reading.attempt))
    markup.show(
        tag("div", "status", _state(run, reading), *labels(run, draft), *figures),
        f'<div class="limits" title="{escape(limits)}">{escape(limits)}</div>' if limits else "",
    )


def _state(run: Run, reading: Reading) -> str:
    code, reply = reading.attempt.status, reading.reply
    if not run.done:
        return chip("Retrying" if run.retry_at else "Streaming" if reading.events else "Waiting", "accent")
    if run.stopped:
        return chip("Stopped", "warning")
    if reply.outcome == "complete":
        reason = reply.choices[0].stop_reason if reply.choices else None
        return chip(f"{code} {reason or 'OK'}", "good", "Status and stop reason")
    return chip("Cut short" if reply.outcome == "truncated" else f"{code or ''} Error".strip(), "error")


def _figures(reading: Reading) -> Iterator[tuple[str, str]]:
    usage, attempt = reading.reply.usage, reading.attempt
    if usage.input_tokens is not None and usage.output_tokens is not None and attempt.seconds is not None:
        yield f"{usage.input_tokens:,} in, {usage.output_tokens:,} out", "Tokens. Input includes cached tokens."
    shares = {
        "cache read": usage.cache_read_tokens,
        "cache write": usage.cache_write_tokens,
        "reasoning": usage.reasoning_tokens,
    }
    yield from ((f"{number:,} {what}", "Tokens") for what, number in shares.items() if number)
    if reading.first_output is not None:
        yield f"first token {markup.duration(reading.first_output)}", "From sending the request"
    elif attempt.seconds is not None:
        yield markup.duration(attempt.seconds), "From sending the request to the last byte"
    if rate := reading.tokens_per_second:
        yield f"{rate:,.0f} tok/s", "Output tokens per second"
    if attempt.seconds is None:
        yield markup.count(len(reading.events), "event"), "So far"


def limit_texts(attempt: Attempt) -> Iterator[str]:
    for limit in rate_limits(attempt):
        remaining = f"{int(limit.remaining):,}" if limit.remaining.isdecimal() else limit.remaining
        reset = "" if limit.reset_seconds is None else f", reset in {markup.duration(limit.reset_seconds)}"
        yield f"{remaining} {limit.what} left{reset}"
