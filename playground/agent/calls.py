"""Checking a call against the tool that it names."""

from collections.abc import Sequence
from functools import lru_cache

from playground.dialects.shared.schema_check import faults
from playground.model.conversation import AnyTool, Tool, ToolCall
from playground.model.jsontext import encode, parse
from playground.runs.run import Run


def called_tool(call: ToolCall, run: Run, tools: Sequence[AnyTool]) -> AnyTool | None:
    """Find the tool that a run sent under the call's name, even if it has been renamed since."""
    sent = next((tool for tool in tools if tool.key == run.tool_keys.get(call.name)), None)
    return sent or next((tool for tool in tools if tool.name == call.name), None)


def argument_errors(call: ToolCall, run: Run, tools: Sequence[AnyTool]) -> list[str]:
    """List the ways in which one of a run's calls departs from its tool."""
    tool = called_tool(call, run, tools)
    if not isinstance(tool, Tool):
        may_be_vendors = any(not isinstance(other, Tool) for other in tools)
        return [] if may_be_vendors else [f"There is no tool named `{call.name}`."]
    if call.freeform:
        return []
    return _schema_errors(call.arguments_text or "{}", encode(tool.parameters or {"type": "object"}))


@lru_cache(maxsize=256)
def _schema_errors(arguments: str, schema: bytes) -> list[str]:
    return faults(arguments, parse(schema.decode()))
