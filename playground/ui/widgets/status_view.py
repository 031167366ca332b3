"""The line below a reply: how it ended, and its figures."""

from collections.abc import Iterator

from playground.runs.parsed_run import ParsedAttempt, ParsedRun
from playground.runs.rate_limits import rate_limits
from playground.runs.run import Attempt
from playground.runs.run_summary import state_of
from playground.server.services import services
from playground.ui.widgets import live_updates, markup
from playground.ui.widgets.markup import chip, escape, tag


def labels(parsed: ParsedRun, *, is_stale: bool = False) -> list[str]:
    """What must be said wherever a run's output is shown."""
    run = parsed.run
    return [
        chip("Replay", "warning", "This is a recording. Nothing is sent.") if parsed.is_replay else "",
        chip("Simulated", "accent", "No model wrote this.") if parsed.is_simulated else "",
        chip("Imported", "plain", "It was recorded elsewhere.") if run.origin == "import" else "",
        chip("Pasted", "plain") if run.origin == "paste" else "",
        chip("Stale", "warning", "The request has changed since.") if is_stale else "",
    ]


def status(parsed: ParsedRun, *, is_live: bool, is_stale: bool = False) -> None:
    if is_live:
        live_updates.show(lambda: _lines(parsed, is_stale))
    else:
        markup.show(*_lines(parsed, is_stale, *_cost(parsed)))


def _lines(parsed: ParsedRun, is_stale: bool, *more: tuple[str, str]) -> Iterator[str]:
    parsed_attempt = parsed.parsed_attempts()[-1]
    facts = (*_tokens(parsed_attempt), *(() if parsed.run.origin == "paste" else _times(parsed, parsed_attempt)), *more)
    figures = (f'<span title="{hint}">{escape(text)}</span>' for text, hint in facts)
    yield tag("div", "status", state(parsed), *labels(parsed, is_stale=is_stale), *figures)
    if limits := escape("; ".join(limit_texts(parsed_attempt.attempt))):
        yield f'<div class="limits" title="{limits}">{limits}</div>'


def dollars(parsed: ParsedRun) -> float | None:
    """None until it is known, when the page is drawn again."""
    if parsed.reply.usage.output_tokens is None:
        return None
    estimate = services().costs.of(parsed)
    if estimate and not estimate.done():
        live_updates.redraw_when(estimate.done)
        return None
    return estimate.result() if estimate else None


def state(parsed: ParsedRun) -> str:
    return chip(state_of(parsed), _tone(parsed), "Status and stop reason")


def _tone(parsed: ParsedRun) -> markup.Tone:
    if parsed.is_right:
        return "good"
    if parsed.is_complete or parsed.run.stopped:
        return "warning"
    return "error" if parsed.run.done else "accent"


def _tokens(parsed_attempt: ParsedAttempt) -> Iterator[tuple[str, str]]:
    usage = parsed_attempt.reply.usage
    if usage.input_tokens is not None and parsed_attempt.attempt.seconds is not None:
        output = "output not counted" if usage.output_tokens is None else f"{usage.output_tokens:,} out"
        yield f"{usage.input_tokens:,} in, {output}", "Tokens. Input includes cached tokens."
    shares = {
        "cache read": usage.cache_read_tokens,
        "cache write": usage.cache_write_tokens,
        "reasoning": usage.reasoning_tokens,
    }
    yield from ((f"{number:,} {what}", "Tokens") for what, number in shares.items() if number)


def _times(parsed: ParsedRun, parsed_attempt: ParsedAttempt) -> Iterator[tuple[str, str]]:
    attempt = parsed_attempt.attempt
    if parsed_attempt.first_output is not None:
        yield f"first token {markup.duration(parsed_attempt.first_output)}", "From sending the request"
    elif attempt.seconds is not None:
        yield markup.duration(attempt.seconds), "From sending the request to the last byte"
    rate = parsed_attempt.tokens_per_second
    if rate and not parsed.is_simulated:
        yield f"{rate:,.0f} tok/s", "Output tokens per second"
    if attempt.seconds is None:
        yield markup.count(len(parsed_attempt.events), "event"), "So far"


def _cost(parsed: ParsedRun) -> Iterator[tuple[str, str]]:
    if (cost := dollars(parsed)) is not None:
        hint = "An estimate from list prices for tokens alone"
        yield (
            f"≈ {markup.money(cost)}",
            f"{hint}, had this not been simulated" if parsed.is_simulated else hint,
        )


def limit_texts(attempt: Attempt) -> Iterator[str]:
    for limit in rate_limits(attempt):
        remaining = f"{int(limit.remaining):,}" if limit.remaining.isdecimal() else limit.remaining
        reset = "" if limit.reset_seconds is None else f", reset in {markup.duration(limit.reset_seconds)}"
        yield f"{remaining} {limit.what} left{reset}"
