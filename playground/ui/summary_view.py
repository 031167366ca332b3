"""The panes' threads compared: calls, rounds, tokens, cost and time."""

from collections.abc import Callable, Iterable

from playground.dialects.registry import WIRES
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.runs.progress import Progress
from playground.server.services import services
from playground.ui import markup, section, status_view
from playground.ui.markup import chip, escape, tag

_LONGEST = 200


def draw(panes: tuple[Pane, ...]) -> None:
    threads = [services().threads.runs(pane) for pane in panes]
    with section.box("summary"):
        if not any(threads):
            markup.empty("Press Run to the end. The panes are compared here.")
            return

        def row(title: str, cell: Callable[[list[Progress]], str], remark: str = "") -> str:
            return f"<tr><th>{title} {remark}</th>{''.join(f'<td>{cell(runs)}</td>' for runs in threads)}</tr>"

        longest = max(sum(map(_seconds, runs)) for runs in threads) or 1
        are_alike = all(_calls(runs) == _calls(threads[0]) for runs in threads)
        heads = "".join(f"<th>{_head(pane, runs)}</th>" for pane, runs in zip(panes, threads, strict=True))
        markup.show(
            tag(
                "table",
                "summary",
                f"<tr><th></th>{heads}</tr>",
                row("Rounds", lambda runs: str(len(runs))),
                row("Calls", _listed_calls, chip("the same", "good") if are_alike else chip("they differ", "warning")),
                row("Stop reasons", lambda runs: tag("div", "chips", *map(status_view.state, runs))),
                row("Tokens in", lambda runs: _total(run.reply.usage.input_tokens for run in runs)),
                row("Tokens out", lambda runs: _total(run.reply.usage.output_tokens for run in runs)),
                row("Cost, estimated", _cost),
                row("Time", lambda runs: _timing(runs, longest)),
            ),
            tag("div", "note", "Each round's bar is pale until its first token. The time between rounds is left out."),
        )


def _head(pane: Pane, runs: list[Progress]) -> str:
    labels = status_view.labels(runs[-1], is_stale=services().threads.is_stale(pane)) if runs else []
    model = runs[-1].run.request.model if runs else pane.model
    return WIRES[pane.dialect].title + tag("div", "note", escape(model)) + tag("div", "chips", *labels)


def _calls(runs: list[Progress]) -> list[tuple[str, object]]:
    return [(call.name, call.input) for run in runs for call in run.reply.tool_calls]


def _listed_calls(runs: list[Progress]) -> str:
    calls = (f"<b>{escape(name)}</b> {escape(encode(given).decode()[:_LONGEST])}" for name, given in _calls(runs))
    return "".join(tag("div", "line", tag("code", "", call)) for call in calls) or "None"


def _total(counts: Iterable[int | None]) -> str:
    known = [count for count in counts if count is not None]
    return f"{sum(known):,}" if known else "Not given"


def _cost(runs: list[Progress]) -> str:
    known = [dollars for run in runs if (dollars := status_view.dollars(run)) is not None]
    return f"≈ {markup.money(sum(known))}" if known else "Not known"


def _seconds(progress: Progress) -> float:
    run = progress.run
    return run.attempt.started - run.attempts[0].started + (run.attempt.seconds or 0)


def _timing(runs: list[Progress], longest: float) -> str:
    def bar(progress: Progress) -> str:
        whole, first = _seconds(progress), progress.readings()[-1].first_output
        writing = 0 if first is None else (progress.run.attempt.seconds or first) - first
        style = f"width: {whole / longest:.1%}; --waiting: {1 - writing / (whole or 1):.1%}"
        return f'<i style="{style}" title="{markup.duration(whole)}"></i>'

    return tag("div", "timing", *map(bar, runs)) + markup.duration(sum(map(_seconds, runs)))
