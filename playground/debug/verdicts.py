"""What lint says of each request of a listing, and the safe fixes for all of them."""

from dataclasses import dataclass, replace

from playground.debug.diagnosis import DebugInput, Diagnosis
from playground.debug.listing import Entry
from playground.model.jsontext import encode
from playground.paste.strict import read_strictly
from playground.runs.request_summary import question_in

_MAX_TITLE_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Verdict:
    """One listed request in brief."""

    model: str
    question: str
    errors: int
    warnings: int
    first_finding: str
    has_safe_fix: bool
    is_edited: bool
    is_refused: bool
    """The provider refused it, and it has not been edited since."""

    @property
    def is_bad(self) -> bool:
        return bool(self.errors) or self.is_refused


def verdict_on(entry: Entry, debug_input: DebugInput) -> Verdict:
    diagnosis = Diagnosis(debug_input)
    body = diagnosis.body
    findings = sorted(diagnosis.findings, key=lambda finding: finding.severity != "error")
    faults = [fault for fault in (debug_input.paste_fault, diagnosis.trouble if body is None else "") if fault][:1]
    errors = sum(finding.severity == "error" for finding in findings)
    messages = [*faults, *(finding.message for finding in findings), debug_input.error]
    return Verdict(
        model=str((body or {}).get("model") or "")[:_MAX_TITLE_LENGTH],
        question=question_in(body, debug_input.dialect)[:_MAX_TITLE_LENGTH],
        errors=errors + len(faults),
        warnings=len(findings) - errors,
        first_finding=messages[0][:_MAX_TITLE_LENGTH],
        has_safe_fix=safely_fixed(entry, diagnosis) is not None,
        is_edited=entry.differs_from(debug_input),
        is_refused=bool(debug_input.error) and not debug_input.is_edited,
    )


def most_in_need(verdicts: list[Verdict]) -> int:
    """Return the index of the first request that was refused, or else has an error, or else a warning."""
    needs = [(verdict.is_refused, verdict.is_bad, verdict.is_bad or verdict.warnings > 0) for verdict in verdicts]
    return needs.index(max(needs))


def safely_fixed(entry: Entry, diagnosis: Diagnosis) -> DebugInput | None:
    """Return a request as plain JSON with its safe fixes, or None if that would change nothing.

    One that was accepted is left alone, and so is a batch line that is broken around its body.
    """
    before = diagnosis.input
    is_envelope_unread = entry.envelope is None and entry.custom_id is not None and bool(before.paste_fault)
    if entry.input.was_accepted or is_envelope_unread:
        return None
    if diagnosis.body is None and (meant := read_strictly(before.text).value):
        diagnosis = Diagnosis(replace(before, text=encode(meant, indent=2).decode()))
    fixed = diagnosis.input
    if diagnosis.body is None:
        return None
    if any(finding.fix and finding.fix.safe for finding in diagnosis.findings):
        body = fixed.fix(diagnosis.body)
        if body != diagnosis.body:
            fixed = replace(fixed, text=encode(body, indent=2).decode())
    if entry.envelope is not None:
        fixed = replace(fixed, paste_fault=entry.envelope_fault)  # its envelope is written afresh
    return None if fixed == before else replace(fixed, is_edited=True)
