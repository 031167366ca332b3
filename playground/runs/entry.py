"""A run as history lists it."""

from dataclasses import dataclass

from playground.model.conversation import Dialect
from playground.runs.asked import text_of
from playground.runs.progress import Progress
from playground.runs.run import Origin

_SHOWN = 200
_SEARCHED = 2000
_GOOD_ENDINGS = ("OK", "stop", "end_turn", "stop_sequence", "completed", "tool_calls", "tool_use", "function_call")


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    started: float
    origin: Origin
    dialect: Dialect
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


def state_of(progress: Progress) -> str:
    run, reading = progress.run, progress.readings()[-1]
    code, reply = "" if run.origin == "paste" else reading.attempt.status or "", reading.reply
    if not run.done:
        return "Retrying" if run.retry_at else "Streaming" if reading.events else "Waiting"
    if reply.outcome == "complete":
        return f"{code} {_ending(progress)}".strip()
    return "Stopped" if run.stopped else "Cut short" if reply.outcome == "truncated" else f"{code} Error".strip()


def _ending(progress: Progress) -> str:
    """The provider's stop reason, and the reply's flaw if that reason hides it."""
    choices = progress.reply.choices
    reason = (choices[0].stop_reason if choices else None) or "OK"
    return f"{reason}, {progress.flaw}" if progress.flaw and reason in _GOOD_ENDINGS else reason


def entry_of(progress: Progress) -> tuple[Entry, str]:
    """With the words by which it can be found."""
    run, request, asked, reply = progress.run, progress.run.request, progress.asked, progress.reply
    answer = reply.error.message if reply.error else text_of(reply.parts)
    entry = Entry(
        run.key,
        run.attempts[0].started,
        run.origin,
        request.dialect,
        request.model,
        request.connection,
        progress.is_simulated,
        state_of(progress),
        progress.is_complete,
        asked.question[:_SHOWN],
        answer[:_SHOWN],
        len(asked.faults),
        next(iter(asked.faults), ""),
    )
    labels = (entry.origin, entry.dialect, entry.model, entry.connection, entry.state, run.attempt.request_id or "")
    codes = filter(None, (reply.error.type, reply.error.code)) if reply.error else ()
    return entry, " ".join((*labels, *codes, asked.words, answer[:_SEARCHED]))
