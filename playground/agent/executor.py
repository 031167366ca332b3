"""Getting the results of tool calls."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Literal, Protocol

from playground.model.conversation import Text, ToolCall, ToolResult
from playground.runs.run import Run

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class CallResult:
    """What a call gets, and where that came from."""

    call: ToolCall
    text: str = ""
    is_error: bool = False
    source: Literal["typed", "mock", "check"] | None = None
    """None means that the executor has no result, so the user must be asked."""
    remark: str = ""
    """Which mock answered, or why none did."""

    @property
    def part(self) -> ToolResult:
        return ToolResult(self.call.id, [Text(self.text)], self.is_error)


class Executor(Protocol):
    """Gives calls their results, as mocks or real tools do."""

    async def execute(self, call: ToolCall, run: Run) -> CallResult:
        """Return the result of one of the calls in a run's reply."""


class CallResults:
    """Asks an executor once for each call, and stores what it answers. All its users must share one event loop."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._results: dict[str, asyncio.Task[CallResult]] = {}
        """By the key of their call."""

    def use(self, executor: Executor) -> None:
        """Ask another executor from now on, also about the calls that the last one answered."""
        self._executor = executor
        self._results = {}

    def stored(self, calls: list[ToolCall]) -> list[CallResult] | None:
        """Return the results of these calls if all have come. Any thread may ask."""
        results = []
        for call in calls:
            task = self._results.get(call.key)
            if task is None or not task.done():
                return None
            results.append(task.result())
        return results

    async def get(self, calls: list[ToolCall], run: Run) -> list[CallResult]:
        """Return the results of a run's calls. The executor is asked about the new ones side by side."""
        tasks = self._results
        for call in calls:
            if call.key not in tasks:
                tasks[call.key] = asyncio.create_task(self._execute(call, run))
        return [await tasks[call.key] for call in calls]

    async def _execute(self, call: ToolCall, run: Run) -> CallResult:
        """Ask the executor. If it fails, the call has no result, and the user is asked."""
        try:
            return await self._executor.execute(call, run)
        except Exception as error:
            logger.exception("A call of run %s could not be executed", run.key)
            return CallResult(call, remark=f"it could not be executed: {type(error).__name__}")
