"""A run as history lists it."""

from dataclasses import dataclass

from playground.model.conversation import DialectName
from playground.runs.parsed_run import ParsedRun
from playground.runs.request_summary import text_of
from playground.runs.run import RunOrigin

_SHOWN = 200
_SEARCHED = 2000
_GOOD_ENDINGS = ("OK", "stop", "end_turn", "stop_sequence", "completed", "tool_calls", "tool_use", "function_call")


@dataclass(frozen=True, slots=True)
class RunSummary:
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
    first_fault: str

    @property
    def is_right(self) -> bool:
        """Whether the reply arrived whole and has no flaw. The state tells, also in entries that are already stored."""
        return self.is_complete and self.state.rpartition(" ")[2] in _GOOD_ENDINGS


def state_of(parsed: ParsedRun) -> str:
    run, parsed_attempt = parsed.run, parsed.parsed_attempts()[-1]
    code, reply = "" if run.origin == "paste" else parsed_attempt.attempt.status or "", parsed_attempt.reply
    if not run.done:
        return "Retrying" if run.retry_at else "Streaming" if parsed_attempt.events else "Waiting"
    if reply.outcome == "complete":
        return f"{code} {_ending(parsed)}".strip()
    return "Stopped" if run.stopped else "Cut short" if reply.outcome == "truncated" else f"{code} Error".strip()


def _ending(parsed: ParsedRun) -> str:
    """The provider's stop reason, and the reply's flaw if that reason hides it."""
    choices = parsed.reply.choices
    reason = (choices[0].stop_reason if choices else None) or "OK"
    return f"{reason}, {parsed.flaw}" if parsed.flaw and reason in _GOOD_ENDINGS else reason


def summarize_run(parsed: ParsedRun) -> tuple[RunSummary, str]:
    """With the words by which it can be found."""
    run, request, asked, reply = parsed.run, parsed.run.request, parsed.request_summary, parsed.reply
    answer = reply.error.message if reply.error else text_of(reply.parts)
    entry = RunSummary(
        run.key,
        run.attempts[0].started,
        run.origin,
        request.dialect,
        request.model,
        request.connection,
        parsed.is_simulated,
        state_of(parsed),
        parsed.is_complete,
        asked.question[:_SHOWN],
        answer[:_SHOWN],
        len(asked.faults),
        next(iter(asked.faults), ""),
    )
    labels = (entry.origin, entry.dialect, entry.model, entry.connection, entry.state, run.attempt.request_id or "")
    codes = filter(None, (reply.error.type, reply.error.code)) if reply.error else ()
    return entry, " ".join((*labels, *codes, asked.words, answer[:_SEARCHED]))
