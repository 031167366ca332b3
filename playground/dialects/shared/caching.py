"""Cache breakpoints. OpenAI's two APIs share one field for them, and gateways also take Anthropic's."""

from typing import Any

from playground.dialects.shared.reading import take
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import CacheMark, Node
from playground.model.jsontext import Json

BREAKPOINT = "prompt_cache_breakpoint"
CONTROL = "cache_control"
_TAGS = {BREAKPOINT: ("mode", "explicit"), CONTROL: ("type", "ephemeral")}


def take_mark(rest: dict[Any, Any], name: str, borrowed: str | None = None) -> CacheMark | None:
    """Remove and return a cache mark. `borrowed` is another dialect's field, read if the dialect's own is absent."""
    if name not in rest:
        mark = take_mark(rest, borrowed) if borrowed else None
        if mark and borrowed:
            return CacheMark(mark.ttl, borrowed)
        return None
    tag, value = _TAGS[name]
    given = rest[name]
    if not isinstance(given, dict) or given.get(tag) != value or not given.keys() <= {tag, "ttl"}:
        return None
    return CacheMark(take(dict(rest.pop(name)), "ttl", str))


def write_mark(node: Node, raw: Json, name: str, lifetimes: tuple[str, ...], context: WriteContext) -> None:
    """Add a node's cache mark to its written form, as the field `name`, if the model takes it."""
    mark = node.cache
    target = context.target
    if mark is None:
        return
    is_own = context.round_trip or (context.source == target.dialect and target.facts is None)
    if is_own and mark.field != "cache":
        name = mark.field
    elif not is_own and name == BREAKPOINT and not (target.facts and target.facts.cache_marks):
        context.dropped(node.key, f"{target.model} is not known to take cache breakpoints.", mark.field)
        return
    tag, value = _TAGS[name]
    raw[name] = {tag: value}
    if mark.ttl and (is_own or mark.ttl in lifetimes):
        raw[name]["ttl"] = mark.ttl
    elif mark.ttl:
        context.changed(
            node.key, f"{target.title} has no cache lifetime of {mark.ttl}, so its default holds.", mark.field
        )


def drop_mark(node: Node, context: WriteContext) -> None:
    if node.cache:
        context.dropped(node.key, f"{context.target.title} takes no cache breakpoint in this place.", node.cache.field)
