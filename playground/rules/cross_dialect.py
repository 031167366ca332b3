"""Pieces of a body that are written for another API, and their conversion."""

from typing import Any

from playground.dialects.api import convert
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.request_schema import Mismatch, field_of, mismatches
from playground.model.changes import Conversion
from playground.model.errors import InputError
from playground.model.findings import Fix, inserting, removing, setting, unsafe
from playground.model.jsontext import Json, Path, leaves, present, steps
from playground.rules.context import LintContext

_PLAIN_SETTINGS = ("stop", "stop_sequences", "stream_options", "logit_bias", "user", "include", "truncation")


def piece_at(context: LintContext, found: Mismatch) -> Path:
    """The message, tool or top-level field that holds a mismatch."""
    return found.path[: 2 if found.path[:1] in ((context.dialect.messages_field,), ("tools",)) else 1]


def source_of(context: LintContext, found: Mismatch) -> Dialect | None:
    """The API that would take, just as it is, the piece that holds a mismatch."""
    piece = piece_at(context, found)
    value = context.get(*piece)
    if not piece or found.kind in ("range", "empty", "many") or value is None:
        return None
    if found.value is None and isinstance(value, dict) and value.keys() == {"role", "content"}:
        return None
    if len(piece) == 1 and found.kind != "unknown" and piece != ("tool_choice",):
        return None
    for dialect in DIALECTS.values():
        ((name, alone),) = _alone(context, piece, value, dialect).items()
        schema = field_of(dialect.request_schema, name)
        if dialect is not context.dialect and schema and not mismatches(alone, schema):
            return dialect
    return None


def _alone(context: LintContext, piece: Path, value: Any, dialect: Dialect) -> Json:
    """Return a body of another dialect that holds nothing but this piece."""
    if len(piece) == 1:
        return {str(piece[0]): value}
    return {dialect.messages_field if piece[0] == context.dialect.messages_field else "tools": [value]}


def converted(context: LintContext, piece: Path, source: Dialect) -> Fix | None:
    """Return the fix that puts a piece's conversion in its place.

    The conversion is the difference between two converted bodies: one with the piece, and one without.
    """
    given = _alone(context, piece, context.get(*piece), source)
    history = context.dialect.messages_field
    tools = _stand_in(context, source) if piece[0] in ("tool_choice", "parallel_tool_calls") else {}
    try:
        before = _written(context, source, tools)
        after = _written(context, source, tools | given)
    except InputError:
        return None
    made = {name: value for name, value in after.body.items() if value != before.body.get(name)}
    made = {name: value for name, value in made.items() if field_of(context.dialect.request_schema, name)}
    is_setting = piece[0] in _PLAIN_SETTINGS or any(
        steps(pointer)[0] == piece[0] for pointer, _ in source.settings.values()
    )
    is_whole = bool(made) and not any(change.kind == "dropped" for change in after.changes)
    patch = [removing(piece)] if piece[0] not in made or len(piece) > 1 else []
    for name, value in made.items():
        held = context.body.get(name)
        if isinstance(held, list) and name in (history, "tools"):
            start = int(piece[1]) if piece[:1] == (name,) and len(piece) > 1 else 0
            # Each goes in ahead of the one before it.
            patch += [inserting((name, start), item) for item in reversed(value)]
        elif held is None or (name,) == piece:
            patch.append(setting((name,), value))
        elif isinstance(held, dict) and isinstance(value, dict):
            patch.append(setting((name,), value | held))
        elif name == "system" and isinstance(held, str) and isinstance(value, str):
            patch.append(setting((name,), f"{held}\n\n{value}"))
        elif held != value:
            return unsafe(f"Remove it, and keep `{name}`", removing(piece))
    title = "Convert it" if made else f"Remove it, since {context.dialect.title} has no counterpart"
    return Fix(title, patch, is_whole or is_setting)


def _stand_in(context: LintContext, source: Dialect) -> Json:
    """Return a `tools` field for the tool choice to name, since a writer keeps the choice only beside its tool."""
    name = next((str(value) for path, value in leaves(context.get("tool_choice")) if path[-1:] == ("name",)), "tool")
    body = {"messages": [], "tools": [{"name": name, "input_schema": {"type": "object"}}]}
    written = convert(body, source.name, source="anthropic", model="tool").body
    return present(tools=written.get("tools"))


def _written(context: LintContext, source: Dialect, fields: Json) -> Conversion:
    return convert(
        {source.messages_field: []} | fields,
        context.dialect.name,
        source=source.name,
        model="" if "tools" in fields else context.model,
        api_version=context.api_version,
    )
