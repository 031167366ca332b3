"""The marks by which a request body's dialect is recognised."""

from collections.abc import Iterator
from typing import Any

from playground.model.jsontext import Json


def marks(body: Json) -> set[str]:
    """The body's vocabulary: `stop`, `role=tool`, `part=image`, `message.name`, `tool.function`, `model=claude`."""
    found = {*body, f"model={str(body.get('model')).partition('-')[0]}"}
    for message in _objects(body.get("messages")):
        found.add(f"role={message.get('role')}")
        found.update(f"message.{name}" for name in message)
        found.update(f"part={part.get('type')}" for part in _objects(message.get("content")))
    found.update(f"tool.{name}" for tool in _objects(body.get("tools")) for name in tool)
    return found


def _objects(items: Any) -> Iterator[Json]:
    if isinstance(items, list):
        yield from (item for item in items if isinstance(item, dict))
