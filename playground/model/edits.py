"""Edits to a conversation. They name nodes by key, so that they stay right whatever another tab has done."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from playground.model.conversation import (
    AnyTool,
    Audio,
    Blob,
    Conversation,
    Document,
    Image,
    Message,
    Node,
    Opaque,
    Part,
    Role,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
    VendorTool,
    VendorToolName,
    new_key,
)
from playground.model.errors import InputError
from playground.model.settings import NamedTool


def _index(nodes: Sequence[Node], key: str) -> int:
    for index, node in enumerate(nodes):
        if node.key == key:
            return index
    raise InputError("That was deleted in another tab.")


def _spliced[N: Node](nodes: list[N], key: str, change: Callable[[N], Sequence[N]]) -> list[N]:
    """Return the nodes with the one that has this key replaced by what `change` makes of it."""
    index = _index(nodes, key)
    return [*nodes[:index], *change(nodes[index]), *nodes[index + 1 :]]


def _with_message(conversation: Conversation, key: str, change: Callable[[Message], list[Message]]) -> Conversation:
    return conversation.replace(messages=_spliced(conversation.messages, key, change))


def _holds(parts: list[Part], key: str) -> bool:
    return any(part.key == key or (isinstance(part, ToolResult) and _holds(part.content, key)) for part in parts)


def position_of_message(messages: list[Message], key: str | None) -> int | None:
    """Return where the message with this key stands. The search starts at the end, where it usually is."""
    return next((n for n in reversed(range(len(messages))) if messages[n].key == key), None)


def position_of(messages: list[Message], key: str) -> int | None:
    """Return the index of the message that has this key, or that holds a part with it."""
    return next((n for n, message in enumerate(messages) if message.key == key or _holds(message.parts, key)), None)


def _with_part(conversation: Conversation, key: str, change: Callable[[Part], list[Part]]) -> Conversation:
    """Replace a part with what `change` makes of it. The part may be in a message or in a tool result."""

    def within(parts: list[Part]) -> list[Part]:
        edited: list[Part] = []
        for part in parts:
            if part.key == key:
                edited += change(part)
            elif isinstance(part, ToolResult):
                edited.append(replace(part, content=within(part.content)))
            else:
                edited.append(part)
        return edited

    owner = next((message.key for message in conversation.messages if _holds(message.parts, key)), "")
    return _with_message(conversation, owner, lambda message: [replace(message, parts=within(message.parts))])


def rekeyed(message: Message, key: str) -> Message:
    """Return a copy of a message with new keys throughout, so that it can stand beside the original."""

    def copy(part: Part, key: str) -> Part:
        if isinstance(part, ToolResult):
            return replace(part, key=key, content=copies(part.content, key))
        if isinstance(part, Text):
            citations = part.citations and [replace(citation, key=key) for citation in part.citations]
            item = replace(part.item, key=f"{key}.item") if part.item else None
            return replace(part, key=key, citations=citations, item=item)
        return replace(part, key=key)

    def copies(parts: list[Part], prefix: str) -> list[Part]:
        return [copy(part, f"{prefix}.{index}") for index, part in enumerate(parts)]

    return replace(message, key=key, parts=copies(message.parts, key))


def extend(conversation: Conversation, messages: list[Message]) -> Conversation:
    """Append messages. Each keeps its key if it can, since signed thinking is bound to all that came before it."""
    taken = {message.key for message in conversation.messages}
    added = (rekeyed(message, new_key()) if message.key in taken else message for message in messages)
    return conversation.replace(messages=[*conversation.messages, *added])


def with_thinking_bound(conversation: Conversation) -> Conversation:
    """Tie each thinking part to what now comes before it, so that a later edit is noticed."""
    messages: list[Message] = []
    context = conversation.replace(messages=[]).contexts()[0]
    for message in conversation.messages:
        if any(isinstance(part, Thinking) for part in message.parts):
            parts = [replace(p, context=context) if isinstance(p, Thinking) else p for p in message.parts]
            message = replace(message, parts=parts)
        messages.append(message)
        context = message.context_after(context)
    return conversation.replace(messages=messages)


def add_message(conversation: Conversation, role: Role) -> Conversation:
    """Add an empty message. A first system message goes to the top, and any other to the end."""
    messages = conversation.messages
    part = blank_result(conversation) if role == "tool" else Text("")
    message = Message(role, [part])
    has_system_prompt = bool(messages) and messages[0].role in ("system", "developer")
    if role in ("system", "developer") and not has_system_prompt:
        return conversation.replace(messages=[message, *messages])
    return conversation.replace(messages=[*messages, message])


def update_message(conversation: Conversation, key: str, **fields: Any) -> Conversation:
    return _with_message(conversation, key, lambda message: [replace(message, **fields)])


def delete_message(conversation: Conversation, key: str) -> Conversation:
    return _with_message(conversation, key, lambda _: [])


def duplicate_message(conversation: Conversation, key: str) -> Conversation:
    return _with_message(conversation, key, lambda message: [message, rekeyed(message, new_key())])


def move_message(conversation: Conversation, key: str, steps: int) -> Conversation:
    messages = list(conversation.messages)
    index = _index(messages, key)
    moved = messages.pop(index)
    messages.insert(max(index + steps, 0), moved)
    return conversation.replace(messages=messages)


def add_part(conversation: Conversation, message_key: str, part: Part) -> Conversation:
    """Add a part to a message. In a tool message, anything but a further result goes inside the last result."""

    def extended(message: Message) -> list[Message]:
        parts = list(message.parts)
        last = parts[-1] if parts else None
        if message.role == "tool" and isinstance(last, ToolResult) and not isinstance(part, ToolResult):
            parts[-1] = replace(last, content=[*last.content, part])
        elif isinstance(part, ToolCall) and isinstance(last, Text) and not last.text:
            parts[-1] = part  # a new message starts with an empty text
        else:
            parts.append(part)
        return [replace(message, parts=parts)]

    return _with_message(conversation, message_key, extended)


def update_part(conversation: Conversation, key: str, **fields: Any) -> Conversation:
    return _with_part(conversation, key, lambda part: [replace(part, **fields)])


def delete_part(conversation: Conversation, key: str) -> Conversation:
    return _with_part(conversation, key, lambda _: [])


def blank_call(conversation: Conversation) -> ToolCall:
    """Return a call to the first tool, with no arguments."""
    name = next((tool.name for tool in conversation.tools if isinstance(tool, Tool)), "tool")
    return ToolCall(f"call_{new_key()}", name, "{}")


def blank_result(conversation: Conversation) -> ToolResult:
    """Return an empty result for the first call that has none."""
    parts = [part for message in conversation.messages for part in message.parts]
    answered = {part.call_id for part in parts if isinstance(part, ToolResult)}
    waiting = (part.id for part in parts if isinstance(part, ToolCall) and part.id not in answered)
    return ToolResult(next(waiting, ""), [Text("")])


def update_settings(conversation: Conversation, **fields: Any) -> Conversation:
    return conversation.replace(settings=replace(conversation.settings, **fields))


def add_tool(conversation: Conversation) -> Conversation:
    """Add a tool with no parameters, under the first free name of `tool_1`, `tool_2` and so on."""
    taken = {tool.name for tool in conversation.tools if isinstance(tool, Tool)}
    number = 1
    while f"tool_{number}" in taken:
        number += 1
    tool = Tool(f"tool_{number}", parameters={"type": "object", "properties": {}})
    return conversation.replace(tools=[*conversation.tools, tool])


def add_vendor_tool(conversation: Conversation, name: VendorToolName) -> Conversation:
    return conversation.replace(tools=[*conversation.tools, VendorTool(name)])


def put_tools(conversation: Conversation, tools: list[AnyTool]) -> Conversation:
    """Add tools. One whose name is in use replaces the existing tool, and keeps its key and so its mocks."""
    merged = list(conversation.tools)
    places = {tool.name: index for index, tool in enumerate(merged) if not isinstance(tool, Opaque)}
    for tool in tools:
        if tool.name in places and not isinstance(tool, Opaque):
            index = places[tool.name]
            merged[index] = replace(tool, key=merged[index].key)
        else:
            places[tool.name] = len(merged)
            merged.append(tool)
    return conversation.replace(tools=merged)


def update_tool(conversation: Conversation, key: str, **fields: Any) -> Conversation:
    return conversation.replace(tools=_spliced(conversation.tools, key, lambda tool: [replace(tool, **fields)]))


def rename_tool(conversation: Conversation, key: str, name: str) -> Conversation:
    """Rename a tool, in the settings that name it too."""
    if any(tool.name == name and tool.key != key for tool in conversation.tools):
        raise InputError(f"Another tool is named `{name}`, and a model could not tell the two apart.")
    return update_tool(_with_references(conversation, key, name), key, name=name)


def delete_tool(conversation: Conversation, key: str) -> Conversation:
    """Delete a tool, from the settings that name it too."""
    conversation = _with_references(conversation, key, None)
    return conversation.replace(tools=_spliced(conversation.tools, key, lambda _: []))


def withhold_tool(conversation: Conversation, key: str) -> Conversation:
    """Leave a tool out. If it was the only allowed one, the others do not become allowed."""
    without = delete_tool(conversation, key)
    if without.tools and conversation.settings.allowed_tools and not without.settings.allowed_tools:
        return without.replace(settings=replace(without.settings, tool_choice="none"))
    return without


def _with_references(conversation: Conversation, key: str, new_name: str | None) -> Conversation:
    """Make the tool choice and the allowed tools use a tool's new name. None removes the tool from them."""
    old_name = conversation.tools[_index(conversation.tools, key)].name
    if any(tool.name == old_name and tool.key != key for tool in conversation.tools):
        return conversation  # another tool keeps the name
    settings = conversation.settings
    if settings.tool_choice == NamedTool(old_name):
        settings = replace(settings, tool_choice=None if new_name is None else NamedTool(new_name))
    if settings.allowed_tools:
        names = [new_name if name == old_name else name for name in settings.allowed_tools]
        remaining = [name for name in names if name is not None]
        settings = replace(settings, allowed_tools=remaining or None)
    return conversation.replace(settings=settings)


def with_blobs(message: Message, change: Callable[[Blob], Blob]) -> Message:
    """Return a copy of a message with each attachment passed through `change`."""

    def changed(part: Any) -> Any:
        match part:
            case Image(source=Blob() as blob) | Document(source=Blob() as blob) | Audio(source=Blob() as blob):
                return replace(part, source=change(blob))
            case ToolResult():
                return replace(part, content=[changed(inner) for inner in part.content])
        return part

    return replace(message, parts=[changed(part) for part in message.parts])
