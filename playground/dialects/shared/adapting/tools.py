"""Adapting tool definitions to a provider."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from playground.dialects.shared import schemas
from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import AnyTool, Conversation, Opaque, Tool, VendorTool
from playground.model.settings import NamedTool


def adapt_tools(
    conversation: Conversation,
    context: WriteContext,
    names: NameFormat,
    subset: schemas.StrictSubset,
    lacks: Callable[[VendorTool, WriteContext], str | None],
) -> Conversation:
    """Return the conversation with tools that the target takes.

    `lacks` says why the target cannot offer one of the vendors' own tools, if it cannot.
    """
    tools: list[AnyTool] = []
    used: Counter[str] = Counter()
    for tool in _without_foreign(conversation.tools, context):
        if isinstance(tool, Tool):
            tools.append(_strict(_named_and_typed(tool, context, names), context, subset, used))
            continue
        reason = lacks(tool, context) if isinstance(tool, VendorTool) else None
        if reason:
            context.dropped(tool.key, reason)
        else:
            tools.append(tool)
    declared = [tool.name for tool in tools if isinstance(tool, Tool)]
    if len(set(declared)) < len(declared):
        context.problem("Two tools have the same name. Rename one of them.")
    settings = conversation.settings
    choice = settings.tool_choice
    if isinstance(choice, NamedTool) and not names.fits(choice.name):
        settings = replace(settings, tool_choice=NamedTool(names.repaired(choice.name)))
        context.changed("tool_choice", f"Rewrote a tool name to fit {context.target.title}.")
    if settings.allowed_tools:
        settings = replace(settings, allowed_tools=[names.repaired(name) for name in settings.allowed_tools])
    return conversation.replace(tools=tools, settings=settings)


def _without_foreign(tools: list[AnyTool], context: WriteContext) -> Iterator[AnyTool]:
    for tool in tools:
        if not isinstance(tool, Opaque) or tool.dialect == context.target.dialect:
            yield tool
            continue
        inner = [stand_in for stand_in in tool.stand_ins or () if isinstance(stand_in, Tool)]
        rest = ", so the tools in it stand alone" if inner else ""
        context.dropped(tool.key, f"The `{tool.name}` tool has no counterpart in {context.target.title}{rest}.")
        yield from inner


def _named_and_typed(tool: Tool, context: WriteContext, names: NameFormat) -> Tool:
    if not names.fits(tool.name):
        tool = replace(tool, name=names.repaired(tool.name))
        context.changed(tool.key, f"Rewrote a tool name to fit {context.target.title}.", "name")
    schema = tool.parameters
    if schema is None:
        return tool
    if context.target.facts and (schema.get("type", "object") != "object" or schema.keys() & schemas.NOT_AT_THE_ROOT):
        context.problem(f"The schema of `{tool.name}` must be a plain object at the top. Nest it under a property.")
    if "type" in schema:
        return tool
    context.added(tool.key, "A tool's schema must say that it is an object.", "parameters/type")
    return replace(tool, parameters={"type": "object", **schema})


def _strict(tool: Tool, context: WriteContext, subset: schemas.StrictSubset, used: Counter[str]) -> Tool:
    """Adapt a strict tool's schema, or else make the tool not strict. `used` counts towards the request's limits."""
    target = context.target
    schema = tool.parameters
    if not tool.strict or (tool.strict_by_default and context.source == target.dialect):
        return tool
    if schema is not None and target.facts:
        obstacle = subset.obstacle(schema)
        if not obstacle and target.facts.strict_limits:
            load = schemas.strict_load(schema)
            if over := schemas.exceeded(used + load, schemas.STRICT_LIMITS):
                obstacle = f"over {schemas.STRICT_LIMITS[over[0]]} {over[0]}"
            else:
                used.update(load)
        if obstacle:
            reason = f"Strict mode on {target.title} cannot take {obstacle}, so this tool is not strict."
            context.dropped(tool.key, reason, "" if tool.strict_by_default else "strict")
            return replace(tool, strict=None, strict_by_default=False)
        tool = replace(tool, parameters=subset.adapted(schema, tool.key, "parameters", context))
    if tool.strict_by_default:
        context.added(tool.key, "The tool was strict by default where it came from.", "strict")
    return replace(tool, strict_by_default=False)
