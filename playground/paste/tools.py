"""Tool definitions as any of the APIs writes them, or as an MCP server lists them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playground.dialects.api import read_request
from playground.model.conversation import AnyTool, DialectName, new_key
from playground.model.errors import InputError
from playground.model.gaps import has_gap
from playground.model.jsontext import Json, leaves
from playground.paste.margins import with_plain_lines, without_margins
from playground.paste.scan import Literal, scan

_TOOL_WORD = re.compile("name|tools")


def find_tools(text: str) -> list[Json]:
    """Return the tool definitions in a text. Raises `InputError` if there is none, or one is incomplete."""
    found: list[Json] = []
    text = without_margins(with_plain_lines(text))
    for literal in scan(text, _TOOL_WORD):
        if not isinstance(literal, Literal):
            raise InputError(literal.cause(text.count("\n", 0, literal.start) + 1))
        found += _definitions(literal.value)
    if not found:
        raise InputError("There is no tool definition in it. One has a `name` and a schema.")
    gaps = (leaf for path, leaf in leaves(found) if has_gap(leaf) or has_gap(path[-1]))
    if gap := next(gaps, None):
        raise InputError(f"The paste leaves something out: `{gap}`. Fill it in first.")
    return found


def read_tool(definition: Json) -> AnyTool:
    """Read one definition, in whichever dialect its shape suggests."""
    dialect: DialectName = "openai-responses"
    if "inputSchema" in definition:  # MCP's other fields are for its own clients
        kept = {name: definition[name] for name in ("name", "description") if definition.get(name) is not None}
        dialect = "anthropic"
        definition = kept | {"input_schema": definition["inputSchema"]}
    elif definition.keys() & {"function", "custom"}:
        dialect = "openai-chat"
    elif "input_schema" in definition or ("name" in definition and str(definition.get("type"))[-8:].isdigit()):
        dialect = "anthropic"
    elif "type" not in definition:
        dialect = "openai-chat"
        definition = {"type": "function", "function": definition}
    body = {"messages": [], "input": [], "tools": [definition]}
    return replace(read_request(body, dialect).tools[0], key=new_key())


def _definitions(value: Any) -> Iterator[Json]:
    match value:
        case [*items]:
            for item in items:
                yield from _definitions(item)
        case {"tools": [*items]} | {"functions": [*items]} if value.get("type") != "namespace":
            yield from (item for item in items if isinstance(item, dict))
        case {"result": dict(inner)}:
            yield from _definitions(inner)
        case {"function": {"name": str()}} if "arguments" not in value["function"]:
            yield value
        case {"name": str()} if value.keys() & {"input_schema", "inputSchema", "parameters", "description"}:
            yield value
