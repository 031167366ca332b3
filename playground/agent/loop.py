"""The tool loop: wait for a reply, get results for its calls, send them, and repeat."""

from typing import Literal, Protocol

from playground.agent.executor import CallResult, CallResults
from playground.runs.parsed_run import ParsedRun

MAX_RESUMPTIONS = 5

Ending = Literal["answered", "failed", "paused", "needs result", "out of rounds", "abandoned"]


class ModelThread(Protocol):
    """A conversation with a model, whose first request has been sent."""

    async def runs(self) -> list[ParsedRun]:
        """Wait for the request in flight to end, and return the runs so far."""

    async def send(self, results: list[CallResult]) -> bool:
        """Send the last reply back, with the results of its calls. Return False if the thread is not to go on."""


class ToolLoop:
    """Takes one thread to its answer. With `max_rounds` of 1 it sends no results, but still gets them."""

    def __init__(self, results: CallResults, max_rounds: int) -> None:
        self.max_rounds = max_rounds
        """The most rounds to send. It may be changed while the loop runs."""
        self.rounds = 1
        """How many rounds have been sent. Resuming a paused turn does not count."""
        self._results = results

    async def run(self, thread: ModelThread) -> Ending:
        """Go on for as long as there are calls with results and rounds left, and return why that ended."""
        while True:
            runs = await thread.runs()
            last = runs[-1]
            results = []
            if not last.is_complete:
                return "failed"
            if last.is_paused:
                if sum(run.is_paused for run in runs[-MAX_RESUMPTIONS - 1 :]) > MAX_RESUMPTIONS:
                    return "paused"
            elif not last.calls:
                return "answered"
            else:
                results = await self._results.get(last.calls, last.run)
                if not all(result.source for result in results):
                    return "needs result"
                if self.rounds >= self.max_rounds:
                    return "out of rounds"
                self.rounds += 1
            if not await thread.send(results):
                return "abandoned"
