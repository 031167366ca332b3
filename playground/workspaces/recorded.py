"""Threads and the recorded runs behind them."""

from itertools import takewhile

from playground.model.conversation import Message
from playground.model.workspace import Thread
from playground.runs.parsed_run import ParsedRun
from playground.runs.runner import Runner
from playground.store.history import History


def turns_of(thread: Thread, runner: Runner) -> list[Message | ParsedRun]:
    """List a thread's messages and runs. During a replay, the list ends where the replay stands."""
    due = takewhile(lambda turn: not isinstance(turn, str) or runner.is_due(turn), thread.turns)
    turns = [runner.get(turn) if isinstance(turn, str) else turn for turn in due]
    return [turn for turn in turns if turn]


def thread_of(keys: list[str], runner: Runner) -> Thread:
    """Return the thread in which these recorded runs were made."""
    thread = Thread()
    for parsed in filter(None, map(runner.recorded, keys)):
        thread = thread.then(*parsed.run.said, parsed.run.key)
    return thread


def last_loop(basis: str, history: History, runner: Runner) -> Thread | None:
    """Return the last loop for a request that reached its answer, or else as much of the last one as went well."""
    keys = history.completed(basis)
    if not keys:
        return None
    last = next((key for key in keys if _is_answer(runner.recorded(key))), keys[0])
    loop = history.loop(last)
    return thread_of(loop[: loop.index(last) + 1], runner)


def _is_answer(parsed: ParsedRun | None) -> bool:
    return parsed is not None and not parsed.reply.tool_calls and not parsed.is_paused
