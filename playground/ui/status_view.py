"""The line below a reply: how it ended, and its figures."""

from collections.abc import Iterator

from playground.runs.entry import state_of
from playground.runs.progress import Progress, Reading
from playground.runs.rate_limits import rate_limits
from playground.runs.run import Attempt
from playground.server.services import services
from playground.ui import feed, markup
from playground.ui.markup import chip, escape, tag


def labels(progress: Progress, *, is_stale: bool = False) -> list[str]:
    """What must be said wherever a run's output is shown."""
    run = progress.run
    return [
        chip("Replay", "warning", "This is a recording. Nothing is sent.") if progress.is_replay else "",
        chip("Simulated", "accent", "No model wrote this.") if progress.is_simulated else "",
        chip("Imported", "plain", "It was recorded elsewhere.") if run.origin == "import" else "",
        chip("Pasted", "plain") if run.origin == "paste" else "",
        chip("Stale", "warning", "The request has changed since.") if is_stale else "",
    ]


def status(progress: Progress, *, is_live: bool, is_stale: bool = False) -> None:
    if is_live:
        feed.show(lambda: _lines(progress, is_stale))
    else:
        markup.show(*_lines(progress, is_stale, *_cost(progress)))


def _lines(progress: Progress, is_stale: bool, *more: tuple[str, str]) -> Iterator[str]:
    reading = progress.readings()[-1]
    facts = (*_tokens(reading), *(() if progress.run.origin == "paste" else _times(progress, reading)), *more)
    figures = (f'<span title="{hint}">{escape(text)}</span>' for text, hint in facts)
    yield tag("div", "status", state(progress), *labels(progress, is_stale=is_stale), *figures)
    if limits := escape("; ".join(limit_texts(reading.attempt))):
        yield f'<div class="limits" title="{limits}">{limits}</div>'


def dollars(progress: Progress) -> float | None:
    """None until it is known, when the page is drawn again."""
    if progress.reply.usage.output_tokens is None:
        return None
    estimate = services().costs.of(progress)
    if estimate and not estimate.done():
        feed.redraw_when(estimate.done)
        return None
    return estimate.result() if estimate else None


def state(progress: Progress) -> str:
    return chip(state_of(progress), _tone(progress), "Status and stop reason")


def _tone(progress: Progress) -> markup.Tone:
    if progress.is_right:
        return "good"
    if progress.is_complete or progress.run.stopped:
        return "warning"
    return "error" if progress.run.done else "accent"


def _tokens(reading: Reading) -> Iterator[tuple[str, str]]:
    usage = reading.reply.usage
    if usage.input_tokens is not None and reading.attempt.seconds is not None:
        output = "output not counted" if usage.output_tokens is None else f"{usage.output_tokens:,} out"
        yield f"{usage.input_tokens:,} in, {output}", "Tokens. Input includes cached tokens."
    shares = {
        "cache read": usage.cache_read_tokens,
        "cache write": usage.cache_write_tokens,
        "reasoning": usage.reasoning_tokens,
    }
    yield from ((f"{number:,} {what}", "Tokens") for what, number in shares.items() if number)


def _times(progress: Progress, reading: Reading) -> Iterator[tuple[str, str]]:
    attempt = reading.attempt
    if reading.first_output is not None:
        yield f"first token {markup.duration(reading.first_output)}", "From sending the request"
    elif attempt.seconds is not None:
        yield markup.duration(attempt.seconds), "From sending the request to the last byte"
    rate = reading.tokens_per_second
    if rate and not progress.is_simulated:
        yield f"{rate:,.0f} tok/s", "Output tokens per second"
    if attempt.seconds is None:
        yield markup.count(len(reading.events), "event"), "So far"


def _cost(progress: Progress) -> Iterator[tuple[str, str]]:
    if (cost := dollars(progress)) is not None:
        hint = "An estimate from list prices for tokens alone"
        yield (
            f"≈ {markup.money(cost)}",
            f"{hint}, had this not been simulated" if progress.is_simulated else hint,
        )


def limit_texts(attempt: Attempt) -> Iterator[str]:
    for limit in rate_limits(attempt):
        remaining = f"{int(limit.remaining):,}" if limit.remaining.isdecimal() else limit.remaining
        reset = "" if limit.reset_seconds is None else f", reset in {markup.duration(limit.reset_seconds)}"
        yield f"{remaining} {limit.what} left{reset}"
