"""`playground lint`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click

from playground.cli import terminal
from playground.dialects.batches import rewrapped, unwrap
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.paste.found import Found, Item, OtherLine, Unread
from playground.paste.positions import Positions
from playground.providers.registry import host_of
from playground.rules.options import LintOptions


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", callback=terminal.with_folders_opened)
@click.option("--dialect", type=terminal.DIALECT, help="The API. By default the URL or the body's shape tells.")
@click.option("--api-version", help="Anthropic's API version. By default the headers tell, if there are any.")
@click.option("--url", help="Where the requests go. A host other than the vendors' gets only warnings.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and print the bodies. No file is changed.")
@click.option("--unsafe", is_flag=True, help="With --fix, also apply fixes that invent or delete content.")
@click.option("--json", "as_json", is_flag=True, help="Report as one JSON array.")
def lint(
    files: tuple[str, ...],
    dialect: DialectName | None,
    api_version: str | None,
    url: str | None,
    fix: bool,
    unsafe: bool,
    as_json: bool,
) -> None:
    """Say what a provider will refuse in request bodies.

    A file may hold JSON, batch lines, curl commands, SDK code, a log or a HAR. A folder stands for its .json, .jsonl
    and .har files, and - for standard input.

    With --fix, the bodies go to standard output and what is left to mend goes to standard error.
    """
    if unsafe and not fix:
        raise click.UsageError("--unsafe goes with --fix.")
    try:
        host = host_of(url) if url else None
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--url") from None
    report: list[Json] = []
    requests = 0
    is_unusable = False
    for name in files:
        paste = terminal.read(name)
        printed: list[Json] = []
        for where, item in terminal.located(name, paste):
            if isinstance(item, Found):
                item = replace(item, dialect=dialect or item.dialect, api_version=api_version or item.api_version)
                item = replace(item, host=host or item.host)
                if fix:
                    item = _fixed(item, unsafe)
                printed.append(item.envelope or item.body)
            elif isinstance(item, OtherLine):
                printed.append(item.envelope)
            report += [where | row for row in _report_rows(item, fix)]
            if isinstance(item, Found) or (isinstance(item, Unread) and item.rule is not None):
                requests += 1
        if paste.failure:
            report.append({"file": name, "severity": "error", "rule": None, "message": paste.failure})
        if paste.troubles:
            is_unusable = True
        if fix:
            is_only = len(files) == len(printed) == 1
            for value in printed:
                terminal.emit(value, indent=2 if is_only and not unwrap(value) else None)
    if as_json:
        terminal.emit(report, indent=2, err=fix)
    else:
        for row in report:
            terminal.say(_diagnostic(row), err=fix or row["rule"] is None)
        if requests:
            terminal.say(_summary(report, requests), err=fix)
    if is_unusable:
        raise SystemExit(terminal.EXIT_UNUSABLE)
    if any(row["severity"] == "error" for row in report):
        raise SystemExit(terminal.EXIT_FAULTY)


def _lint_options(found: Found) -> LintOptions:
    return LintOptions(found.dialect, found.api_version, found.betas, found.compatible)


def _fixed(found: Found, unsafe: bool) -> Found:
    """Apply the fixes to a request. Faults in its text disappear when it is printed, so they become warnings."""
    mended = [replace(each, severity="warning", message=f"{each.message} {terminal.MENDED}") for each in found.findings]
    found = replace(found, findings=mended)
    if found.compatible:
        return found  # the vendor's rules may not be this server's
    body = _lint_options(found).fix(found.body, unsafe=unsafe)
    envelope = rewrapped(found.envelope, body) if found.envelope else None
    return replace(found, body=body, envelope=envelope, json=found.json if body == found.body else None)


def _report_rows(item: Item, is_fixing: bool) -> Iterator[Json]:
    """Yield the report's rows for one item."""
    whole: Json = {"column": None, "dialect": None, "pointer": "", "fix": None}
    if isinstance(item, OtherLine):
        yield whole | {"rule": "other-api", "severity": "warning", "message": f"{item.reason} It is not checked."}
    elif isinstance(item, Unread):
        message = f"{item.reason} {terminal.LEFT_OUT}" if is_fixing else item.reason
        yield whole | {"dialect": item.dialect, "rule": item.rule, "severity": "error", "message": message}
    else:
        yield from _findings(item)


def _findings(found: Found) -> Iterator[Json]:
    """Lint a request, and yield a row of the report for each finding."""
    findings = _lint_options(found).lint(found.body) + found.findings
    positions = None
    if findings and found.json and found.column:
        positions = Positions(found.json, found.line, found.column)
    for finding in findings:
        line, column = positions.of(finding.pointer) if positions else (found.line, None)
        fields = {name: getattr(finding, name) for name in ("rule", "severity", "pointer", "message")}
        fix = None
        if finding.fix and not found.compatible:
            fix = {"title": finding.fix.title, "safe": finding.fix.safe}  # not its patch, which may quote a secret
        yield {"line": line, "column": column, "dialect": found.dialect} | fields | {"fix": fix}


def _diagnostic(row: Json) -> str:
    """Format a row of the report for the terminal."""
    if row["rule"] is None:
        where = terminal.place(row) if row.get("line", 1) > 1 else row["file"]
        return f"{where}: error: {row['message']}"
    lines = [
        f"{terminal.place(row)}: {row['severity']}: {row['message']} [{row['rule']}]",
        f"  at {row['pointer'] or 'the top'}{terminal.batch_name(row)}",
    ]
    if fix := row["fix"]:
        lines.append(f"  {'fix' if fix['safe'] else 'unsafe fix'}: {fix['title']}")
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def _summary(report: list[Json], requests: int) -> str:
    """Return the report's last line, which counts the findings and the fixes."""
    severities = Counter(row["severity"] for row in report if row["rule"])
    errors = _counted(severities["error"], "error")
    warnings = _counted(severities["warning"], "warning")
    summary = f"{errors} and {warnings} in {_counted(requests, 'request')}."
    fixes = [row["fix"] for row in report if row.get("fix")]
    flags = Counter("--fix" if fix["safe"] else "--fix --unsafe" for fix in fixes)
    fixable = [f"{number:,} with {flag}" for flag, number in sorted(flags.items())]
    return f"{summary} Fixable: {', '.join(fixable)}." if fixable else summary


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
