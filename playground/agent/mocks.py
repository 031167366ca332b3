"""The executor that answers calls from their tools' mocks."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playground.agent.calls import argument_errors, called_tool
from playground.agent.executor import CallResult
from playground.model import mocks
from playground.model.conversation import AnyTool, ToolCall
from playground.model.mocks import Mock
from playground.runs.run import Run


@dataclass(frozen=True, slots=True)
class MockExecutor:
    """Answers a call from the first mock that fits it. A call that does not fit its tool's schema gets an error."""

    tools: Sequence[AnyTool]
    mocks: Mapping[str, Sequence[Mock]]
    """By the key of their tool."""

    async def execute(self, call: ToolCall, run: Run) -> CallResult:
        return await asyncio.to_thread(self._result, call, run)  # checking a schema would hold the streams up

    def _result(self, call: ToolCall, run: Run) -> CallResult:
        errors = argument_errors(call, run, self.tools)
        if errors:
            text = f"The call is not valid. {' '.join(errors)}"
            return CallResult(call, text, True, "check", "an error, since the call is not valid")
        tool = called_tool(call, run, self.tools)
        candidates = self.mocks.get(tool.key, ()) if tool else ()
        arguments = call.input or {}
        mock = mocks.choose(candidates, arguments)
        if mock is None:
            return CallResult(call, remark="no mock's condition fits" if candidates else "")
        remark = "from its mock"
        if len(candidates) > 1 or mock.when:
            remark = f"from mock {candidates.index(mock) + 1}: {mock.condition or 'any arguments'}"
        return CallResult(call, mock.filled(arguments), mock.is_error, "mock", remark)
