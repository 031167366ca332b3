"""The panes' threads compared: calls, rounds, tokens, cost and time."""

from collections.abc import Callable

from playground.dialects.registry import DIALECTS
from playground.model.conversation import ToolCall
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.runs.parsed_run import ParsedRun
from playground.ui.widgets import markup, section, status_view
from playground.ui.widgets.markup import chip, escape, tag
from playground.workspaces.comparison import compare_calls
from playground.workspaces.open_workspace import OpenWorkspace

_MAX_LENGTH = 200
_TONES: dict[str, markup.Tone] = {"the same": "good", "they differ": "warning"}


def draw(workspace: OpenWorkspace) -> None:
    panes = workspace.value.panes
    threads = [workspace.threads.runs(pane) for pane in panes]
    stale = [workspace.threads.is_stale(pane) for pane in panes]
    with section.box("summary"):
        if not any(threads):
            markup.empty("Press Run to the end. The panes are compared here.")
            return

        def row(title: str, cell: Callable[[list[ParsedRun]], str], remark: str = "") -> str:
            return f"<tr><th>{title} {remark}</th>{''.join(f'<td>{cell(runs)}</td>' for runs in threads)}</tr>"

        longest = max(sum(map(_seconds, runs)) for runs in threads) or 1
        heads = "".join(f"<th>{head}</th>" for head in map(_head, panes, threads, stale))
        markup.show(
            tag(
                "table",
                "summary",
                f"<tr><th></th>{heads}</tr>",
                row("Rounds", lambda runs: str(len(runs))),
                row("Calls", _listed_calls, _agreement(threads, stale)),
                row("Stop reasons", lambda runs: tag("div", "chips", *map(status_view.state, runs))),
                row("Tokens in", lambda runs: _total([run.reply.usage.input_tokens for run in runs])),
                row("Tokens out", lambda runs: _total([run.reply.usage.output_tokens for run in runs])),
                row("Cost, estimated", _cost),
                row("Time", lambda runs: _timing(runs, longest)),
            ),
            tag("div", "note", "Each round's bar is pale until its first token. The time between rounds is left out."),
        )


def _head(pane: Pane, runs: list[ParsedRun], is_stale: bool) -> str:
    labels = status_view.labels(runs[-1], is_stale=is_stale) if runs else [chip("Not run")]
    model = runs[-1].run.request.model if runs else pane.model
    return DIALECTS[pane.dialect].title + tag("div", "note", escape(model)) + tag("div", "chips", *labels)


def _agreement(threads: list[list[ParsedRun]], stale: list[bool]) -> str:
    if len(threads) < 2:
        return ""
    comparison = compare_calls(threads, stale)
    verdict = chip(comparison.verdict, _TONES.get(comparison.verdict, "plain"))
    return verdict + tag("div", "note", escape(comparison.reason))


def _listed_calls(runs: list[ParsedRun]) -> str:
    return "".join(_call_line(call) for run in runs for call in run.reply.tool_calls) or "None"


def _call_line(call: ToolCall) -> str:
    arguments = call.arguments_text if call.input is None else encode(call.input).decode()
    return tag("div", "line", tag("code", "", f"<b>{escape(call.name)}</b> {escape(arguments[:_MAX_LENGTH])}"))


def _total(counts: list[int | None]) -> str:
    known = [count for count in counts if count is not None]
    if not known:
        return "Not given"
    return f"{sum(known):,}" if len(known) == len(counts) else f"At least {sum(known):,}"


def _cost(runs: list[ParsedRun]) -> str:
    known = [dollars for dollars in map(status_view.dollars, runs) if dollars is not None]
    if not known:
        return "Not known"
    total = markup.money(sum(known))
    return f"≈ {total}" if len(known) == len(runs) else f"At least {total}"


def _seconds(parsed: ParsedRun) -> float:
    run = parsed.run
    return run.attempt.started - run.attempts[0].started + (run.attempt.seconds or 0)


def _timing(runs: list[ParsedRun], longest: float) -> str:
    def bar(parsed: ParsedRun) -> str:
        whole, first = _seconds(parsed), parsed.parsed_attempts()[-1].first_output
        writing = 0 if first is None else (parsed.run.attempt.seconds or first) - first
        style = f"width: {whole / longest:.1%}; --waiting: {1 - writing / (whole or 1):.1%}"
        return f'<i style="{style}" title="{markup.duration(whole)}"></i>'

    return tag("div", "timing", *map(bar, runs)) + markup.duration(sum(map(_seconds, runs)))
