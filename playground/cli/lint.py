"""`playground lint`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click

from playground.cli import terminal
from playground.dialects.batches import unwrap
from playground.model.conversation import Dialect
from playground.model.jsontext import Json
from playground.paste.found import Found
from playground.paste.positions import Positions
from playground.rules.audience import Audience


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", callback=terminal.with_folders_opened)
@click.option("--dialect", type=terminal.DIALECT, help="The API. By default the URL or the body's shape tells.")
@click.option("--api-version", help="Anthropic's API version. By default the headers tell, if there are any.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and print the bodies. No file is changed.")
@click.option("--unsafe", is_flag=True, help="With --fix, also apply fixes that invent or delete content.")
@click.option("--json", "as_json", is_flag=True, help="Report as one JSON array.")
def lint(
    files: tuple[str, ...], dialect: Dialect | None, api_version: str | None, fix: bool, unsafe: bool, as_json: bool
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
    for name in files:
        paste = terminal.read(name)
        report += [{"file": name, "severity": "error", "rule": None, "message": trouble} for trouble in paste.troubles]
        printed = list(paste.other_lines)
        for number, found in terminal.numbered(paste.requests):
            found = replace(found, dialect=dialect or found.dialect, api_version=api_version or found.api_version)
            if fix:
                found = _fixed(found, unsafe)
                printed.append((found.line, found.envelope or found.body))
            report += [{"file": name, "request": number} | entry for entry in _entries(found)]
        if fix:
            is_only = len(files) == len(printed) == 1
            for _, value in sorted(printed, key=lambda entry: entry[0]):
                terminal.emit(value, indent=2 if is_only and not unwrap(value) else None)
        requests += len(paste.requests)
    if as_json:
        terminal.emit(report, indent=2, err=fix)
    else:
        for entry in report:
            terminal.say(_diagnostic(entry), err=fix or entry["rule"] is None)
        if requests:
            terminal.say(_summary(report, requests), err=fix)
    if any(entry["rule"] is None for entry in report):
        raise SystemExit(terminal.UNUSABLE)
    raise SystemExit(terminal.FAULTY if any(entry["severity"] == "error" for entry in report) else 0)


def _audience(found: Found) -> Audience:
    return Audience(found.dialect, found.api_version, found.betas, found.compatible)


def _fixed(found: Found, unsafe: bool) -> Found:
    if found.compatible:
        return found  # the vendor's rules may not be this server's
    body = _audience(found).fix(found.body, unsafe=unsafe)
    wrapped = unwrap(found.envelope)
    envelope = found.envelope | {wrapped[0]: body} if found.envelope and wrapped else None
    return replace(found, body=body, envelope=envelope, findings=[], json=found.json if body == found.body else None)


def _entries(found: Found) -> Iterator[Json]:
    findings = _audience(found).lint(found.body) + found.findings
    positions = Positions(found.json, found.line, found.column) if findings and found.json and found.column else None
    for finding in findings:
        line, column = positions.of(finding.pointer) if positions else (found.line, None)
        fields = {name: getattr(finding, name) for name in ("rule", "severity", "pointer", "message")}
        fix = finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe}  # its patch may quote a secret
        yield {"line": line, "column": column, "dialect": found.dialect} | fields | {"fix": fix}


def _diagnostic(entry: Json) -> str:
    if entry["rule"] is None:
        return f"{entry['file']}: error: {entry['message']}"
    lines = [
        f"{terminal.place(entry)}: {entry['severity']}: {entry['message']} [{entry['rule']}]",
        f"  at {entry['pointer'] or 'the top'}",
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
