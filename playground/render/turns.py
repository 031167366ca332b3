"""The turns of a thread: follow-ups, tool results, and replies with their errors and endings."""

import math
import time
from collections.abc import Iterator

from markupsafe import Markup

from playground.dialects.shared.schema_check import SchemaCheck
from playground.model.conversation import Message, Part, Text, ToolResult
from playground.model.reply import Choice, ProviderError
from playground.render.html import bold, callout, chip, field_list, join, note, sentence, tag
from playground.render.reply_parts import choice_pieces, part_title
from playground.runs import advice, retries
from playground.runs.parsed_run import ParsedAttempt, ParsedRun
from playground.runs.run import Attempt, Run

_MAX_MESSAGE_LENGTH = 20_000
_ENDINGS = {
    "length": "The reply reached the token limit.",
    "paused": "The provider paused its turn. Sending the reply back resumes it.",
    "refusal": "The provider refused, or its filter ended the reply.",
    "model_context_window_exceeded": "The reply filled the model's context window.",
    "schema_enforcement_failed": "The output broke its schema. Discard it, and run none of its calls.",
}


def user_text(text: str) -> Markup:
    return tag("div", "said", text)


def user_turn(message: Message, unsent_because: str = "") -> Markup:
    """Render a follow-up or a message of tool results, with the reason if it has not been sent."""
    remark = tag("div", "note unsent", f"Not sent yet. {unsent_because}") if unsent_because else ""
    return join(*map(_user_part, message.parts), remark)


def reply_pieces(parsed: ParsedRun) -> Iterator[Markup]:
    """Render a run's reply so far, in pieces of which only the last change as it grows."""
    run = parsed.run
    is_done = run.done  # read before the reply, which may still grow
    *failed, last = parsed.parsed_attempts()
    for number, attempt in enumerate(failed, 1):
        yield _retried(number, attempt)
    yield from _choices(last.reply.choices, is_done=is_done, is_json=run.output_schema is not None)
    yield from _ending(run, last, is_done=is_done)
    if is_done and parsed.schema_check:
        yield _schema_result(parsed.schema_check, has_schema=bool(run.output_schema))


def _user_part(part: Part) -> Markup:
    if not isinstance(part, ToolResult):
        return user_text(part.text if isinstance(part, Text) else part.kind)
    text = "".join(inner.text for inner in part.content if isinstance(inner, Text))
    error = chip("error", "error") if part.is_error else ""
    return tag("div", "card", part_title("Tool result", error, call_id=part.call_id), tag("pre", "", text))


def _schema_result(check: SchemaCheck, *, has_schema: bool) -> Markup:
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
    return callout("warning", bold(title), "\n", sentence("\n".join(lines)))


def _retried(number: int, failed: ParsedAttempt) -> Markup:
    error = failed.reply.error
    causes = (failed.attempt.status, error.type if error else None)
    cause = " ".join(str(word) for word in causes if word)
    return note(f"Attempt {number} failed ({cause}) and was sent again.")


def _choices(choices: list[Choice], *, is_done: bool, is_json: bool) -> Iterator[Markup]:
    for number, choice in enumerate(choices, 1):
        if len(choices) > 1:
            reason = chip(str(choice.stop_reason)) if choice.stop else ""
            yield tag("div", "title choice", bold(f"Choice {number}"), reason)
        yield from choice_pieces(choice, is_done=is_done, is_json=is_json)
        if explanation := _stop_explanation(choice):
            is_unusual = choice.stop in ("refusal", "other")
            yield tag("div", "callout warning" if is_unusual else "note", sentence(explanation))


def _stop_explanation(choice: Choice) -> str:
    if choice.stop_sequence is not None:
        return f"The reply ended at the stop sequence `{choice.stop_sequence!r}`."
    explanation = _ENDINGS.get(choice.stop_reason or "") or _ENDINGS.get(choice.stop or "", "")
    if not explanation and choice.stop == "other":
        explanation = f"The provider ended the reply with `{choice.stop_reason}`."
    return f"{explanation} {choice.stop_detail or ''}".strip()


def _ending(run: Run, last: ParsedAttempt, *, is_done: bool) -> Iterator[Markup]:
    reply = last.reply
    if reply.error:
        yield _error(reply.error, last.attempt, is_captured=run.origin == "capture")
    if retry_at := run.retry_at:
        seconds = math.ceil(max(retry_at - time.time(), 0))
        number = len(run.attempts) + 1
        yield callout("warning", f"Retrying in {seconds} s (attempt {number} of {retries.MAX_RETRIES + 1})")
    elif run.stopped and reply.outcome != "complete":  # an SDK hangs up at the last event
        yield note("Stopped. What had arrived is kept." if reply.parts else "Stopped before any output.")
    elif is_done and reply.outcome == "truncated":
        yield _cut_short(run, last)
    elif not reply.parts and not reply.error:
        yield note("The reply is empty." if is_done else "Waiting for the first token…")


def _cut_short(run: Run, last: ParsedAttempt) -> Markup:
    if last.events:
        place = f"It ends at event {len(last.events):,}, with:"
        _, ending = last.events[-1]
    else:
        place = "It ends, with:"
        ending = run.attempt.body[-1000:].decode(errors="replace").rstrip()
    if len(ending) >= 240:
        ending = f"{ending[:60]} … {ending[-160:]}"
    remedy = "" if run.origin == "paste" else f"{advice.CUT_STREAM} "
    return callout("error", bold("The response was cut short."), " ", remedy, place, tag("pre", "", ending))


def _error(error: ProviderError, attempt: Attempt, *, is_captured: bool) -> Markup:
    fields = {
        "Status": f"{attempt.status}, then an error" if attempt.is_success else attempt.status,
        "Type": error.type,
        "Code": error.code,
        "Parameter": error.param,
        "Request id": error.request_id,
        "Redirect to": attempt.header("location"),
    }
    is_callers_key = is_captured and attempt.status == 401
    remedy = advice.CALLERS_KEY if is_callers_key else advice.advice(error, attempt.status)
    return callout(
        "error",
        tag("div", "message", error.message[:_MAX_MESSAGE_LENGTH]),
        field_list((name, value) for name, value in fields.items() if value),
        tag("div", "", remedy),
    )
