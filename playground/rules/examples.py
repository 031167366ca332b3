"""Short ways to write the bad example of a rule."""

from typing import Any

from playground.model.jsontext import Json
from playground.rules.rule import Example

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PDF = "JVBERi0xLjQK"
MARK = {"type": "ephemeral"}
BUDGET = {"type": "enabled", "budget_tokens": 1024}


def user(*content: Any) -> Json:
    return {"role": "user", "content": content[0] if isinstance(content[0], str) else list(content)}


def assistant(*content: Any) -> Json:
    return user(*content) | {"role": "assistant"}


def text(words: str, **fields: Any) -> Json:
    return {"type": "text", "text": words, **fields}


def use(call_id: str = "toolu_1") -> Json:
    return {"type": "tool_use", "id": call_id, "name": "get_tide", "input": {}}


def result(call_id: str = "toolu_1", **fields: Any) -> Json:
    return {"type": "tool_result", "tool_use_id": call_id, "content": "14:05", **fields}


def tool(name: str = "get_tide", **fields: Any) -> Json:
    return {"name": name, "input_schema": {"type": "object"}, **fields}


def function(**fields: Any) -> Json:
    return {"type": "function", "function": {"name": "get_tide", **fields}}


def schema(**properties: Any) -> Json:
    return {"type": "object", "properties": properties}


HI = user("Hi")
OUTPUT = {"format": {"type": "json_schema", "schema": {"type": "string"}}}


def chat(*history: Json, **fields: Any) -> Example:
    return "openai-chat", {"model": "gpt-5.4", "messages": list(history or [HI]), **fields}


def messages(*history: Json, **fields: Any) -> Example:
    return "anthropic", {"model": "claude-haiku-4-5", "max_tokens": 2000, "messages": list(history or [HI]), **fields}


def responses(*history: Json, **fields: Any) -> Example:
    return "openai-responses", {"model": "gpt-5.4", "input": list(history or [HI]), **fields}
