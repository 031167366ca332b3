"""`playground convert`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from playground.cli import terminal
from playground.dialects.batches import convert_line
from playground.model.changes import Change, Conversion, grouped
from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.paste.found import Found


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", callback=terminal.with_folders_opened)
@click.option("--to", type=terminal.DIALECT, required=True, help="The dialect to write.")
@click.option("--from", "source", type=terminal.DIALECT, help="The dialect to read. By default it is recognised.")
@click.option("--model", help="The model to write for. By default it is the body's own, or else the dialect's.")
@click.option("--api-version", help="Anthropic's API version. By default it is the newest.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if anything is dropped.")
@click.option("--json", "as_json", is_flag=True, help="Report as one JSON array.")
def convert(files: tuple[str, ...], strict: bool, as_json: bool, **options: Any) -> None:
    """Convert request bodies to another dialect.

    A file may hold JSON, batch lines, curl commands, SDK code, a log or a HAR. A folder stands for its .json, .jsonl
    and .har files, and - for standard input.

    Bodies go to standard output, one to a line if there are several. Changes go to standard error.
    """
    report: list[Json] = []
    for name in files:
        for where, outcome, is_only in _conversions(name, options):
            if isinstance(outcome, Conversion):
                terminal.emit(outcome.body, indent=2 if is_only and len(files) == 1 else None)
            report += [where | row for row in _report_rows(outcome)]
            if not as_json:
                place = name if is_only else terminal.place(where)
                for text in _sentences(outcome):
                    terminal.say(f"{place}: {text}{terminal.batch_name(where)}", err=True)
    if as_json:
        terminal.emit(report, indent=2, err=True)
    kinds = {row["kind"] for row in report}
    if "error" in kinds:
        raise SystemExit(terminal.EXIT_UNUSABLE)
    if strict and "dropped" in kinds:
        raise SystemExit(terminal.EXIT_FAULTY)


def _conversions(name: str, options: Json) -> Iterator[tuple[Json, Conversion | InputError, bool]]:
    """Convert each item of a file. Yield its place, the outcome, and whether it is the file's only item."""
    paste = terminal.read(name)
    for where, item in terminal.located(name, paste):
        is_only = len(paste.items) == 1 and item.custom_id is None
        if not isinstance(item, Found):
            yield where, InputError(f"{item.reason} {terminal.LEFT_OUT}"), is_only
            continue
        try:
            yield where, _converted(item, options), is_only
        except InputError as error:
            yield where, error, is_only
    if paste.failure:
        yield {"file": name, "line": None, "request": None, "custom_id": None}, InputError(paste.failure), True


def _converted(found: Found, options: Json) -> Conversion:
    """Convert a request. Faults in its text, such as a trailing comma, disappear and are listed as changes."""
    given = options | {"source": options["source"] or found.dialect}
    conversion = convert_line(found.envelope or found.body, **given)
    mended = [Change("changed", None, None, f"{each.message} {terminal.MENDED}") for each in found.findings]
    return replace(conversion, changes=mended + conversion.changes)


def _report_rows(outcome: Conversion | InputError) -> list[Json]:
    """Return the rows that `--json` prints for one outcome."""

    def row(kind: str, message: str, source: str | None = None, target: str | None = None) -> Json:
        return {"kind": kind, "source": source, "target": target, "message": message}

    if isinstance(outcome, InputError):
        return [row("error", str(outcome))]
    changes = [row(change.kind, change.message, change.source, change.target) for change in outcome.changes]
    return changes + [row("problem", problem) for problem in outcome.problems]


def _sentences(outcome: Conversion | InputError) -> Iterator[str]:
    """Yield the lines that the plain report prints for one outcome."""
    if isinstance(outcome, InputError):
        yield f"error: {outcome}"
        return
    for first, *repeats in grouped(outcome.changes):
        places = " -> ".join(filter(None, (first.source, first.target)))
        more = f" and {len(repeats):,} more" if repeats else ""
        subject = f"{first.kind} {places}{more}".rstrip()
        yield f"{subject}: {first.message}"
    yield from (f"problem: {problem}" for problem in outcome.problems)
