"""`playground lint`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click

from playground.cli import terminal
from playground.dialects.batches import unwrap
from playground.model.conversation import DialectName
from playground.model.jsontext import Json
from playground.paste.found import Found, Item, OtherLine, Unread
from playground.paste.positions import Positions
from playground.rules.options import LintOptions


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", callback=terminal.with_folders_opened)
@click.option("--dialect", type=terminal.DIALECT, help="The API. By default the URL or the body's shape tells.")
@click.option("--api-version", help="Anthropic's API version. By default the headers tell, if there are any.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and print the bodies. No file is changed.")
@click.option("--unsafe", is_flag=True, help="With --fix, also apply fixes that invent or delete content.")
@click.option("--json", "as_json", is_flag=True, help="Report as one JSON array.")
def lint(
    files: tuple[str, ...], dialect: DialectName | None, api_version: str | None, fix: bool, unsafe: bool, as_json: bool
) -> None:
    """Say what a provider will refuse in request bodies.

    A file may hold JSON, batch lines, curl commands, SDK code, a log or a HAR. A folder stands for its .json, .jsonl
    and .har files, and - for standard input.

    With --fix, the bodies go to standard output and what is left to mend goes to standard error.
    """
    if unsafe and not fix:
        raise click.UsageError("--unsafe goes with --fix.")
    report: list[Json] = []
    requests = 0
    is_unusable = False
    for name in files:
        paste = terminal.read(name)
        printed: list[Json] = []
        for where, item in terminal.located(name, paste):
            if isinstance(item, Found):
                item = replace(item, dialect=dialect or item.dialect, api_version=api_version or item.api_version)
                if fix:
                    item = _fixed(item, unsafe)
                printed.append(item.envelope or item.body)
            elif isinstance(item, OtherLine):
                printed.append(item.envelope)
            report += [where | entry for entry in _entries(item, fix)]
            requests += isinstance(item, Found) or (isinstance(item, Unread) and item.rule is not None)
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
        for entry in report:
            terminal.say(_diagnostic(entry), err=fix or entry["rule"] is None)
        if requests:
            terminal.say(_summary(report, requests), err=fix)
    if is_unusable:
        raise SystemExit(terminal.UNUSABLE)
    raise SystemExit(terminal.FAULTY if any(entry["severity"] == "error" for entry in report) else 0)


def _lint_options(found: Found) -> LintOptions:
    return LintOptions(found.dialect, found.api_version, found.betas, found.compatible)


def _fixed(found: Found, unsafe: bool) -> Found:
    """The request as it is printed. Printing mends the faults of its text, which leaves a warning for each."""
    mended = [replace(each, severity="warning", message=f"{each.message} {terminal.MENDED}") for each in found.findings]
    found = replace(found, findings=mended)
    if found.compatible:
        return found  # the vendor's rules may not be this server's
    body = _lint_options(found).fix(found.body, unsafe=unsafe)
    wrapped = unwrap(found.envelope)
    envelope = found.envelope | {wrapped[0]: body} if found.envelope and wrapped else None
    return replace(found, body=body, envelope=envelope, json=found.json if body == found.body else None)


def _entries(item: Item, is_fixing: bool) -> Iterator[Json]:
    """What the report says of one item."""
    whole: Json = {"column": None, "dialect": None, "pointer": "", "fix": None}
    if isinstance(item, OtherLine):
        yield whole | {"rule": "other-api", "severity": "warning", "message": f"{item.reason} It is not checked."}
    elif isinstance(item, Unread):
        message = f"{item.reason} {terminal.LEFT_OUT}" if is_fixing else item.reason
        yield whole | {"dialect": item.dialect, "rule": item.rule, "severity": "error", "message": message}
    else:
        yield from _findings(item)


def _findings(found: Found) -> Iterator[Json]:
    findings = _lint_options(found).lint(found.body) + found.findings
    positions = Positions(found.json, found.line, found.column) if findings and found.json and found.column else None
    for finding in findings:
        line, column = positions.of(finding.pointer) if positions else (found.line, None)
        fields = {name: getattr(finding, name) for name in ("rule", "severity", "pointer", "message")}
        fix = finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe}  # its patch may quote a secret
        yield {"line": line, "column": column, "dialect": found.dialect} | fields | {"fix": fix}


def _diagnostic(entry: Json) -> str:
    if entry["rule"] is None:
        where = terminal.place(entry) if entry.get("line", 1) > 1 else entry["file"]
        return f"{where}: error: {entry['message']}"
    lines = [
        f"{terminal.place(entry)}: {entry['severity']}: {entry['message']} [{entry['rule']}]",
        f"  at {entry['pointer'] or 'the top'}{terminal.batch_name(entry)}",
    ]
    if fix := entry["fix"]:
        lines.append(f"  {'fix' if fix['safe'] else 'unsafe fix'}: {fix['title']}")
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def _summary(report: list[Json], requests: int) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    severities = Counter(entry["severity"] for entry in report if entry["rule"])
    fixes = Counter(entry["fix"]["safe"] for entry in report if entry.get("fix"))
    found = f"{counted(severities['error'], 'error')} and {counted(severities['warning'], 'warning')}"
    offers = [
        f"{fixes[is_safe]:,} with {flags}"
        for is_safe, flags in ((True, "--fix"), (False, "--fix --unsafe"))
        if fixes[is_safe]
    ]
    summary = f"{found} in {counted(requests, 'request')}."
    return f"{summary} Fixable: {', '.join(offers)}." if offers else summary
