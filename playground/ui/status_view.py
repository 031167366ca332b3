"""The line below a reply: how it ended, and its figures."""

from collections.abc import Iterator

from playground.runs.progress import Progress, Reading
from playground.runs.rate_limits import rate_limits
from playground.runs.request import Draft
from playground.runs.run import Attempt, Run
from playground.server.services import services
from playground.ui import markup
from playground.ui.markup import chip, escape, tag


def labels(run: Run, draft: Draft) -> list[str]:
    """What must be said wherever a run's output is shown."""
    simulated = chip("Simulated", "accent", "No model wrote this.") if run.request.simulated else ""
    stale = chip("Stale", "warning", "The request has changed since. Run again.") if run.basis != draft.digest else ""
    return [simulated, stale]


def status(progress: Progress, draft: Draft) -> None:
    run, reading = progress.run, progress.readings()[-1]
    figures = (f'<span title="{hint}">{escape(text)}</span>' for text, hint in (*_figures(reading), *_cost(progress)))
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


def _cost(progress: Progress) -> Iterator[tuple[str, str]]:
    if (dollars := services().costs.of(progress)) is not None:
        hint = "An estimate from list prices for tokens alone"
        yield (
            f"≈ {markup.money(dollars)}",
            f"{hint}, had this not been simulated" if progress.run.request.simulated else hint,
        )


def limit_texts(attempt: Attempt) -> Iterator[str]:
    for limit in rate_limits(attempt):
        remaining = f"{int(limit.remaining):,}" if limit.remaining.isdecimal() else limit.remaining
        reset = "" if limit.reset_seconds is None else f", reset in {markup.duration(limit.reset_seconds)}"
        yield f"{remaining} {limit.what} left{reset}"
