"""The table that compares the panes' threads: calls, rounds, tokens, cost and time."""

from dataclasses import dataclass

from markupsafe import Markup

from playground.dialects.registry import DIALECTS
from playground.model.conversation import ToolCall
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.render import numbers
from playground.render.html import Tone, bold, chip, chips, join, note, table, tag
from playground.render.status import run_labels, state_chip
from playground.runs.parsed_run import ParsedRun
from playground.workspaces.comparison import compare_calls

_MAX_LENGTH = 200
_TONES: dict[str, Tone] = {"the same": "good", "they differ": "warning"}


@dataclass(frozen=True, slots=True)
class SummaryColumn:
    """A pane with its runs."""

    pane: Pane
    runs: list[ParsedRun]
    costs: list[float | None]
    """The dollars of each run, where they are known."""
    is_stale: bool


def summary_table(columns: list[SummaryColumn]) -> Markup:
    threads = [column.runs for column in columns]
    longest = max(sum(map(_seconds, runs)) for runs in threads) or 1
    rows: list[tuple[str, str, list[str]]] = [
        ("Rounds", "", [str(len(runs)) for runs in threads]),
        ("Calls", _agreement(columns), [_calls(runs) for runs in threads]),
        ("Stop reasons", "", [chips(*map(state_chip, runs)) for runs in threads]),
        ("Tokens in", "", [_total([run.reply.usage.input_tokens for run in runs]) for runs in threads]),
        ("Tokens out", "", [_total([run.reply.usage.output_tokens for run in runs]) for runs in threads]),
        ("Cost, estimated", "", [_cost(column.costs) for column in columns]),
        ("Time", "", [_timing(runs, longest) for runs in threads]),
    ]
    return join(
        table(map(_head, columns), ((join(title, " ", remark), cells) for title, remark, cells in rows)),
        note("Each round's bar is pale until its first token. The time between rounds is left out."),
    )


def _head(column: SummaryColumn) -> Markup:
    if column.runs:
        model = column.runs[-1].run.request.model
        labels = run_labels(column.runs[-1], is_stale=column.is_stale)
    else:
        model = column.pane.model
        labels = chip("Not run")
    return join(DIALECTS[column.pane.dialect].title, note(model), chips(labels))


def _agreement(columns: list[SummaryColumn]) -> str:
    """Say whether the panes made the same calls."""
    if len(columns) < 2:
        return ""
    comparison = compare_calls([column.runs for column in columns], [column.is_stale for column in columns])
    return join(chip(comparison.verdict, _TONES.get(comparison.verdict, "plain")), note(comparison.reason))


def _calls(runs: list[ParsedRun]) -> str:
    lines = [_call_line(call) for run in runs for call in run.reply.tool_calls]
    return join(*lines) if lines else "None"


def _call_line(call: ToolCall) -> Markup:
    arguments = call.arguments_text if call.input is None else encode(call.input).decode()
    return tag("div", "line", tag("code", "", bold(call.name), " ", arguments[:_MAX_LENGTH]))


def _total(counts: list[int | None]) -> str:
    known = [count for count in counts if count is not None]
    if not known:
        return "Not given"
    return f"{sum(known):,}" if len(known) == len(counts) else f"At least {sum(known):,}"


def _cost(costs: list[float | None]) -> str:
    known = [dollars for dollars in costs if dollars is not None]
    if not known:
        return "Not known"
    total = numbers.money(sum(known))
    return f"≈ {total}" if len(known) == len(costs) else f"At least {total}"


def _seconds(parsed: ParsedRun) -> float:
    """Return how long a run took, retries included."""
    run = parsed.run
    return run.attempt.started - run.attempts[0].started + (run.attempt.seconds or 0)


def _timing(runs: list[ParsedRun], longest: float) -> Markup:
    bars = (_bar(parsed, longest) for parsed in runs)
    return join(tag("div", "timing", *bars), numbers.duration(sum(map(_seconds, runs))))


def _bar(parsed: ParsedRun, longest: float) -> Markup:
    whole = _seconds(parsed)
    first_output = parsed.parsed_attempts()[-1].first_output
    writing = 0.0
    if first_output is not None and parsed.run.attempt.seconds:
        writing = parsed.run.attempt.seconds - first_output
    waiting_share = 1 - writing / (whole or 1)
    style = f"width: {whole / longest:.1%}; --waiting: {waiting_share:.1%}"
    return tag("i", None, style=style, title=numbers.duration(whole))
