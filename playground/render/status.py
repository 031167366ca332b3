"""The line below a reply: how it ended, and its figures."""

import time
from collections.abc import Iterator

from markupsafe import Markup

from playground.render import numbers
from playground.render.html import Tone, bold, callout, chip, join, tag
from playground.runs import advice
from playground.runs.parsed_run import ParsedAttempt, ParsedRun
from playground.runs.rate_limits import rate_limits
from playground.runs.run import Attempt
from playground.runs.run_summary import state_of

_SILENCE_SECONDS = 5


def status_lines(
    parsed: ParsedRun, *, is_stale: bool = False, cost: float | None = None, buttons: str = ""
) -> Iterator[Markup]:
    """Render a run's state and figures, and then its rate limits. `cost` is in dollars."""
    last = parsed.parsed_attempts()[-1]
    figures = list(_tokens(last))
    if parsed.run.origin != "paste":
        figures += _times(last, is_simulated=parsed.is_simulated)
    if cost is not None:
        figures.append(_cost(cost, is_simulated=parsed.is_simulated))
    if silence := _silence(parsed):
        yield silence
    yield tag("div", "status", state_chip(parsed), run_labels(parsed, is_stale=is_stale), *figures, buttons)
    if limits := "; ".join(rate_limit_texts(last.attempt)):
        yield tag("div", "limits", limits, title=limits)


def run_labels(parsed: ParsedRun, *, is_stale: bool = False) -> Markup:
    """Render the labels that must stand wherever a run's output is shown."""
    origin = parsed.run.origin
    return join(
        chip("Replay", "warning", "This is a recording. Nothing is sent.") if parsed.is_replay else "",
        chip("Simulated", "accent", "No model wrote this.") if parsed.is_simulated else "",
        chip("Imported", "plain", "It was recorded elsewhere.") if origin == "import" else "",
        chip("Pasted", "plain") if origin == "paste" else "",
        chip("Stale", "warning", "The request has changed since.") if is_stale else "",
    )


def state_chip(parsed: ParsedRun) -> Markup:
    return chip(state_of(parsed), _tone(parsed), "Status and stop reason")


def rate_limit_texts(attempt: Attempt) -> Iterator[str]:
    for limit in rate_limits(attempt):
        remaining = f"{int(limit.remaining):,}" if limit.remaining.isdecimal() else limit.remaining
        reset = "" if limit.reset_seconds is None else f", reset in {numbers.duration(limit.reset_seconds)}"
        yield f"{remaining} {limit.what} left{reset}"


def _silence(parsed: ParsedRun) -> Markup | None:
    """Say for how long a server has sent nothing, once that is long enough to wonder about."""
    run = parsed.run
    attempt = run.attempt
    if run.done or attempt.seconds is not None or parsed.is_replay:
        return None
    last_byte = attempt.started + (attempt.chunks[-1][0] if attempt.chunks else 0)
    seconds = time.time() - last_byte
    if seconds < _SILENCE_SECONDS:
        return None
    waited = f"{seconds:.0f} s" if seconds < 120 else numbers.duration(seconds)
    return callout("warning", bold(f"Silent for {waited}."), " ", advice.silence(has_output=bool(attempt.chunks)))


def _tone(parsed: ParsedRun) -> Tone:
    if parsed.is_right:
        return "good"
    if parsed.is_complete or parsed.run.stopped:
        return "warning"
    return "error" if parsed.run.done else "accent"


def _figure(text: str, hint: str) -> Markup:
    return tag("span", None, text, title=hint)


def _tokens(last: ParsedAttempt) -> Iterator[Markup]:
    usage = last.reply.usage
    if usage.input_tokens is not None and last.attempt.seconds is not None:
        output = "output not counted" if usage.output_tokens is None else f"{usage.output_tokens:,} out"
        yield _figure(f"{usage.input_tokens:,} in, {output}", "Tokens. Input includes cached tokens.")
    shares = {
        "cache read": usage.cache_read_tokens,
        "cache write": usage.cache_write_tokens,
        "reasoning": usage.reasoning_tokens,
    }
    for name, number in shares.items():
        if number:
            yield _figure(f"{number:,} {name}", "Tokens")
    uncounted = last.reply.billing.uncounted_output_tokens
    if uncounted and not usage.reasoning_tokens:
        yield _figure(f"{uncounted:,} reasoning", "Tokens that the server counts only in its total")


def _times(last: ParsedAttempt, *, is_simulated: bool) -> Iterator[Markup]:
    seconds = last.attempt.seconds
    if last.first_output is not None:
        yield _figure(f"first token {numbers.duration(last.first_output)}", "From sending the request")
    elif seconds is not None:
        yield _figure(numbers.duration(seconds), "From sending the request to the last byte")
    rate = last.tokens_per_second
    if rate and not is_simulated:
        yield _figure(f"{rate:,.0f} tok/s", "Output tokens per second")
    if seconds is None:
        yield _figure(numbers.count(len(last.events), "event"), "So far")


def _cost(dollars: float, *, is_simulated: bool) -> Markup:
    hint = "An estimate from list prices for tokens alone"
    if is_simulated:
        hint += ", had this not been simulated"
    return _figure(f"≈ {numbers.money(dollars)}", hint)
