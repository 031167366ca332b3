"""The result that a waiting call gets unless the user changes it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from playground.dialects.shared.schema_check import faults
from playground.model import mocks
from playground.model.conversation import AnyTool, Text, Tool, ToolCall, ToolResult
from playground.model.jsontext import encode, parse
from playground.model.workspace import ResultDraft, Workspace
from playground.runs.run import Run


@dataclass(frozen=True, slots=True)
class Proposal:
    """A call with the result that it would get now."""

    call: ToolCall
    text: str
    is_error: bool
    source: Literal["typed", "mock", "check"] | None
    """None means that there is no result yet, so the user must be asked."""
    remark: str = ""
    """Which mock answers, or why none does."""

    @property
    def result(self) -> ToolResult:
        return ToolResult(self.call.id, [Text(self.text)], self.is_error)


def proposal(call: ToolCall, run: Run, workspace: Workspace) -> Proposal:
    """Propose a result for one of a run's calls: what the user typed, or else its mock."""
    made = _from_mocks(call, run, workspace)
    draft = workspace.result_drafts.get(call.key, ResultDraft())
    if draft.is_error is not None:
        made = replace(made, is_error=draft.is_error)
    if draft.text is not None:
        made = replace(made, text=draft.text, source="typed")
    return made


def argument_faults(call: ToolCall, run: Run, workspace: Workspace) -> list[str]:
    """List the ways in which one of a run's calls departs from its tool."""
    tool = _called_tool(call, run, workspace)
    if not isinstance(tool, Tool):
        may_be_vendors = any(not isinstance(other, Tool) for other in workspace.conversation.tools)
        return [] if may_be_vendors else [f"There is no tool named `{call.name}`."]
    if call.freeform:
        return []
    return _faults(call.arguments_text or "{}", encode(tool.parameters or {"type": "object"}))


@lru_cache(maxsize=256)
def _faults(arguments: str, schema: bytes) -> list[str]:
    return faults(arguments, parse(schema.decode()))


def _called_tool(call: ToolCall, run: Run, workspace: Workspace) -> AnyTool | None:
    """Find the tool that was sent under the call's name, even if it has been renamed since."""
    tools = workspace.conversation.tools
    sent = next((tool for tool in tools if tool.key == run.tool_keys.get(call.name)), None)
    return sent or next((tool for tool in tools if tool.name == call.name), None)


def _from_mocks(call: ToolCall, run: Run, workspace: Workspace) -> Proposal:
    problems = argument_faults(call, run, workspace)
    if problems:
        text = f"The call is not valid. {' '.join(problems)}"
        return Proposal(call, text, True, "check", "an error, since the call is not valid")
    tool = _called_tool(call, run, workspace)
    candidates = workspace.mocks.get(tool.key, ()) if tool else ()
    arguments = call.input or {}
    mock = mocks.choose(candidates, arguments)
    if mock is None:
        remark = "no mock's condition fits" if candidates else ""
        return Proposal(call, workspace.last_results.get(call.name, ""), False, None, remark)
    remark = "from its mock"
    if len(candidates) > 1 or mock.when:
        remark = f"from mock {candidates.index(mock) + 1}: {mock.condition or 'any arguments'}"
    return Proposal(call, mock.filled(arguments), mock.is_error, "mock", remark)
