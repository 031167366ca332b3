"""A run as history lists it."""

from dataclasses import dataclass, field

from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.reply import Billing, Usage
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.runs.run import RunOrigin

_MAX_SHOWN_LENGTH = 200


@dataclass(frozen=True, slots=True)
class RunSummary:
    """What the list of runs shows of one. It is stored, so that listing reads no body."""

    key: str
    started: float
    origin: RunOrigin
    dialect: DialectName
    model: str
    connection: str
    simulated: bool
    state: str
    is_complete: bool
    question: str
    answer: str
    faults: int
    """How many errors lint finds in the request."""
    first_fault: str
    follows: str | None = None
    usage: Usage = field(default_factory=Usage)
    url: str = ""
    billing: Billing = field(default_factory=Billing)

    @property
    def is_right(self) -> bool:
        """Whether the reply arrived whole and has no flaw. The state tells, also in entries that are already stored."""
        return self.is_complete and self.state.rpartition(" ")[2] in _good_endings(self.dialect)


def state_of(parsed: ParsedRun) -> str:
    """Return a few words for how a run stands, such as `Streaming` or `200 end_turn`."""
    run = parsed.run
    last = parsed.parsed_attempts()[-1]
    if run.retry_at:
        return "Retrying"
    if not run.done:
        return "Streaming" if last.events else "Waiting"
    status = "" if run.origin == "paste" else last.attempt.status or ""
    if last.reply.outcome == "complete":
        return f"{status} {_ending(parsed)}".strip()
    if run.stopped:
        return "Stopped"
    return "Cut short" if last.reply.outcome == "truncated" else f"{status} Error".strip()


def summarize_run(parsed: ParsedRun) -> RunSummary:
    run = parsed.run
    request_summary = parsed.request_summary
    reply = parsed.reply
    answer = reply.error.message if reply.error else text_of(reply.parts)
    faults = [] if parsed.was_accepted else request_summary.lint_errors
    return RunSummary(
        run.key,
        run.attempts[0].started,
        run.origin,
        run.request.dialect,
        run.request.model,
        run.request.connection,
        parsed.is_simulated,
        state_of(parsed),
        parsed.is_complete,
        request_summary.question[:_MAX_SHOWN_LENGTH],
        answer[:_MAX_SHOWN_LENGTH],
        len(faults),
        next(iter(faults), ""),
        run.follows,
        reply.usage,
        run.request.url,
        reply.billing,
    )


def _ending(parsed: ParsedRun) -> str:
    """Return the provider's stop reason, and the reply's flaw if that reason hides it."""
    choices = parsed.reply.choices
    reason = (choices[0].stop_reason if choices else None) or "OK"
    is_hidden = parsed.flaw and reason in _good_endings(parsed.run.request.dialect)
    return f"{reason}, {parsed.flaw}" if is_hidden else reason


def _good_endings(dialect: DialectName) -> tuple[str, ...]:
    return ("OK", *DIALECTS[dialect].good_stop_reasons)
