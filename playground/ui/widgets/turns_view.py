"""Turns of a thread as people read them: replies, their errors and figures, follow-ups and tool results."""

import math
import time
from collections.abc import Iterator, Sequence

from playground.dialects.shared.schema_check import SchemaCheck
from playground.model.conversation import Audio, Message, Part, Text, ToolResult
from playground.model.reply import Choice, ProviderError
from playground.runs import advice, retries
from playground.runs.parsed_run import ParsedAttempt, ParsedRun
from playground.runs.run import Attempt, Run
from playground.ui.compare import attachments
from playground.ui.widgets import live_updates, markup, parts_view
from playground.ui.widgets.markup import chip, escape, tag

_MAX_MESSAGE_LENGTH = 20_000
_ENDINGS = {
    "length": "The reply reached the token limit.",
    "paused": "The provider paused its turn. Sending the reply back resumes it.",
    "refusal": "The provider refused, or its filter ended the reply.",
    "model_context_window_exceeded": "The reply filled the model's context window.",
    "schema_enforcement_failed": "The output broke its schema. Discard it, and run none of its calls.",
}


def turns(thread: Sequence[Message | ParsedRun]) -> None:
    for turn in thread:
        if isinstance(turn, Message):
            said(turn, is_sent=True)
        else:
            reply(turn, is_live=False)


def said(message: Message, *, is_sent: bool) -> None:
    markup.show(*map(_said, message.parts), "" if is_sent else tag("div", "note unsent", "Not sent yet"))


def _said(part: Part) -> str:
    if not isinstance(part, ToolResult):
        return tag("div", "said", escape(part.text if isinstance(part, Text) else part.kind))
    text = "".join(inner.text for inner in part.content if isinstance(inner, Text))
    title = parts_view.title("Tool result", chip("error", "error") if part.is_error else "", call_id=part.call_id)
    return tag("div", "card", title, tag("pre", "", escape(text)))


def reply(parsed: ParsedRun, *, is_live: bool) -> None:
    if is_live:
        live_updates.show(lambda: pieces(parsed))
    else:
        markup.show(*pieces(parsed))
        players(parsed)


def players(parsed: ParsedRun) -> None:
    for part in (part for choice in parsed.reply.choices for part in choice.message.parts):
        if isinstance(part, Audio):
            attachments.player(part)


def pieces(parsed: ParsedRun) -> Iterator[str]:
    run = parsed.run
    is_done = run.done  # read before the reply, which may still grow
    *earlier, parsed_attempt = parsed.parsed_attempts()
    yield from _retried(earlier)
    yield from _choices(parsed_attempt, is_done=is_done, is_json=run.output_schema is not None)
    yield from _ending(run, parsed_attempt, is_done=is_done)
    if is_done and parsed.schema_check:
        yield _schema_verdict(parsed.schema_check, has_schema=bool(run.output_schema))


def _schema_verdict(check: SchemaCheck, *, has_schema: bool) -> str:
    lines = list(check.faults)
    if check.failure:
        lines.append(check.failure)
    if check.skipped:
        lines.append(f"Not checked: {', '.join(check.skipped)}.")
    if not lines:
        return chip("Fits the schema" if has_schema else "Valid JSON", "good")
    if check.faults:
        title = "The reply does not fit."
    elif check.failure:
        title = "The reply was not checked."
    else:
        title = "The reply was checked only in part."
    return tag("div", "callout warning", f"<b>{title}</b>\n", markup.sentence("\n".join(lines)))


def _retried(parsed_attempts: list[ParsedAttempt]) -> Iterator[str]:
    for number, parsed_attempt in enumerate(parsed_attempts, 1):
        error = parsed_attempt.reply.error
        cause = " ".join(str(word) for word in (parsed_attempt.attempt.status, error and error.type) if word)
        yield tag("div", "note", escape(f"Attempt {number} failed ({cause}) and was sent again."))


def _choices(parsed_attempt: ParsedAttempt, *, is_done: bool, is_json: bool) -> Iterator[str]:
    choices = parsed_attempt.reply.choices
    for number, choice in enumerate(choices, 1):
        if len(choices) > 1:
            yield tag("div", "title choice", f"<b>Choice {number}</b>", chip(choice.stop_reason) if choice.stop else "")
        yield from parts_view.pieces(choice, is_done=is_done, is_json=is_json)
        if note := _stop_note(choice):
            yield tag(
                "div", "callout warning" if choice.stop in ("refusal", "other") else "note", markup.sentence(note)
            )


def _stop_note(choice: Choice) -> str:
    if choice.stop_sequence is not None:
        return f"The reply ended at the stop sequence `{choice.stop_sequence!r}`."
    unknown = f"The provider ended the reply with `{choice.stop_reason}`." if choice.stop == "other" else ""
    note = _ENDINGS.get(choice.stop_reason or "") or _ENDINGS.get(choice.stop or "", unknown)
    return f"{note} {choice.stop_detail or ''}".strip()


def _ending(run: Run, parsed_attempt: ParsedAttempt, *, is_done: bool) -> Iterator[str]:
    reply, retry_at = parsed_attempt.reply, run.retry_at
    if reply.error:
        yield _error(reply.error, parsed_attempt.attempt, is_captured=run.origin == "capture")
    if retry_at:
        seconds, attempt = math.ceil(max(retry_at - time.time(), 0)), len(run.attempts) + 1
        yield tag("div", "callout warning", f"Retrying in {seconds} s (attempt {attempt} of {retries.MAX_RETRIES + 1})")
    elif run.stopped and reply.outcome != "complete":  # an SDK hangs up at the last event
        yield tag("div", "note", "Stopped. What had arrived is kept." if reply.parts else "Stopped before any output.")
    elif is_done and reply.outcome == "truncated":
        yield tag("div", "callout error", "<b>The response was cut short.</b> ", *_cut(run, parsed_attempt))
    elif not reply.parts and not reply.error:
        yield tag("div", "note", "The reply is empty." if is_done else "Waiting for the first token…")


def _cut(run: Run, parsed_attempt: ParsedAttempt) -> tuple[str, str]:
    place = f"It ends at event {len(parsed_attempt.events):,}" if parsed_attempt.events else "It ends"
    last = (
        parsed_attempt.events[-1][1]
        if parsed_attempt.events
        else run.attempt.body[-1000:].decode(errors="replace").rstrip()
    )
    ending = last if len(last) < 240 else f"{last[:60]} … {last[-160:]}"
    return "" if run.origin == "paste" else f"{advice.CUT_STREAM} ", f"{place}, with:" + tag("pre", "", escape(ending))


def _error(error: ProviderError, attempt: Attempt, *, is_captured: bool) -> str:
    fields = {
        "Status": attempt.status and f"{attempt.status}{', then an error' if attempt.is_success else ''}",
        "Type": error.type,
        "Code": error.code,
        "Parameter": error.param,
        "Request id": error.request_id,
        "Redirect to": attempt.header("location"),
    }
    is_callers = is_captured and attempt.status == 401
    remedy = advice.CALLERS_KEY if is_callers else advice.advice(error, attempt.status)
    return tag(
        "div",
        "callout error",
        tag("div", "message", escape(error.message[:_MAX_MESSAGE_LENGTH])),
        markup.table((name, value) for name, value in fields.items() if value),
        tag("div", "", escape(remedy)),
    )
