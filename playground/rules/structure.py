"""Rules on fields and types."""

import difflib
import math
import re
from collections.abc import Iterator
from types import NoneType
from typing import Any

from playground.dialects.anthropic.constraints import DEFAULT_MAX_TOKENS, MIN_BUDGET, only_sets_effort
from playground.dialects.anthropic.request_schema import BETAS
from playground.dialects.shared.request_schema import Mismatch, mismatches
from playground.model.findings import Fix, removing, safe, setting, unsafe
from playground.model.jsontext import Json, Path, at, encode, leaves, parse, parse_object
from playground.rules import cross_dialect
from playground.rules.context import LintContext
from playground.rules.examples import HI, chat, messages, responses, tool, user
from playground.rules.rule import ALL, CHAT, MESSAGES, RESPONSES, Violation, brief, dropping, listed, rule

_TYPES = {str: "a string", list: "an array", dict: "an object", bool: "a boolean", NoneType: "null"}
_TYPES |= {int: "a whole number", float: "a number"}
_LITERAL = re.compile(r"-?(0|[1-9][0-9]{0,15})(\.[0-9]{1,15})?|true|false")
_ALIASES = (
    {"parameters", "input_schema", "inputSchema", "schema"},
    {"arguments", "args", "input"},
    {"call_id", "tool_call_id", "tool_use_id"},
)
_SYNONYMS = {"any": "required", "required": "any"}
_DEFAULTS: dict[str, Any] = {"max_tokens": DEFAULT_MAX_TOKENS, "budget_tokens": MIN_BUDGET, "summary": []}


def _name(path: Path) -> str:
    if not path:
        return "The body"
    return f"`{path[-1]}`" if isinstance(path[-1], str) else f"An item of `{path[-2]}`"


def _native(context: LintContext, *kinds: str) -> Iterator[Mismatch]:
    """Return the mismatches of these kinds that `other-dialect` does not explain."""
    found = [each for each in context.mismatches if each.kind in kinds]
    return (each for each in found if not cross_dialect.source_of(context, each))


@rule(chat(tools=[tool()]), ALL)
def other_dialect(context: LintContext) -> Iterator[Violation]:
    """A field, tool or message is written as another API has it."""
    seen = set()
    for found in context.mismatches:
        piece = cross_dialect.piece_at(context, found)
        if piece in seen:
            continue
        if dialect := cross_dialect.source_of(context, found):
            seen.add(piece)
            message = f"{_name(piece)} is written for {dialect.title}, not for {context.dialect.title}."
            yield Violation(found.path, message, cross_dialect.converted(context, piece, dialect))


@rule(chat({"role": "user", "content": {"type": "text", "text": "Hi"}}), ALL)
def wrong_type(context: LintContext) -> Iterator[Violation]:
    """A value is of a JSON type that its field does not take."""
    for found in _native(context, "type"):
        allowed = [_TYPES[kind] for kind in found.expected if kind is not int or float not in found.expected]
        given = _TYPES.get(type(found.value), "this")
        fix = _retyped(found, context.get(*found.path[:-1]))
        yield Violation(found.path, f"{_name(found.path)} must be {' or '.join(allowed)}, not {given}.", fix)


def _retyped(found: Mismatch, holder: Any) -> Fix | None:
    path = found.path
    value = found.value
    if value is None:
        return unsafe("Say that it is empty", setting(path, "(empty)")) if path[-1] in ("content", "output") else None
    for title, candidate in _candidates(value, path, holder if isinstance(holder, dict) else {}):
        if candidate is not None and all(each.kind == "tolerated" for each in mismatches(candidate, found.expected)):
            return safe(title, setting(path, candidate))
    return None


def _candidates(value: Any, path: Path, holder: Json) -> Iterator[tuple[str, Any]]:
    """Yield the values of other types that may have been meant, each with the title of its fix."""
    if isinstance(value, str):
        yield "Parse it", parse_object(value or "{}")
        if _LITERAL.fullmatch(value.lower()):
            yield "Write it without quotes", parse(value.lower())
        if path[-1] == "image_url":
            yield "Put it in an object", {"url": value}
        if len(path) > 1 and path[-2] in ("content", "system", "output"):
            for kind in ("text", "input_text"):
                yield "Make it a text part", {"type": kind, "text": value}
    if path[-1] == "image_url":
        yield "Give the URL alone", at(value, "url")
    yield "Put it in an array", [value]
    is_result = path[-1] in ("content", "output") and holder.keys() & {"tool_call_id", "tool_use_id", "call_id"}
    if path[-1] == "arguments" or path[0] == "metadata" or (is_result and at(value, "type") is None):
        yield "Write it as JSON text", encode(value).decode()


@rule(("anthropic", {"model": "claude-haiku-4-5", "messages": [HI]}), ALL)
def missing_field(context: LintContext) -> Iterator[Violation]:
    """A required field is absent."""
    for _, path, _, name in _native(context, "missing"):
        is_format = name == "name" and path[-1:] in (("json_schema",), ("format",))
        default = "response" if is_format else _DEFAULTS.get(name)
        fix = None if default is None else safe(f"Set it to {brief(default)}", setting((*path, name), default))
        yield Violation(path, f"{_name(path)} needs `{name}`.", fix)
    if context.dialect.name in RESPONSES and not context.index.continues:
        needed = (name for name in ("model", "input") if not context.body.get(name))
        yield from (Violation((), f"The body needs `{name}`.", is_sure=False) for name in needed)


@rule(chat(temprature=0), ALL)
def unknown_field(context: LintContext) -> Iterator[Violation]:
    """The API has no such field."""
    for _, path, value, known in _native(context, "unknown"):
        free = [name for name in known if name not in context.get(*path[:-1])]
        same = [name for name in free if any({name, path[-1]} <= aliases for aliases in _ALIASES)]
        close = same or difflib.get_close_matches(str(path[-1])[:40], free, 1, 0.8)
        message = f"{context.dialect.title} has no field {brief(path[-1])} here."
        if close:
            renaming = (safe if same else unsafe)(
                f"Rename it to `{close[0]}`", removing(path), setting((*path[:-1], close[0]), value)
            )
            yield Violation(path, f"{message} Did you mean `{close[0]}`?", renaming)
        elif any(beta not in BETAS.values() for beta in context.betas or ()):
            doubt = "One of the request's betas may bring it."
            yield Violation(path, f"{message} {doubt}", unsafe("Remove it", removing(path)), is_sure=False)
        else:
            yield Violation(
                path, message, (safe if value in (None, "", [], {}) else unsafe)("Remove it", removing(path))
            )


@rule(chat(reasoning_effort="hihg"), ALL)
def invalid_value(context: LintContext) -> Iterator[Violation]:
    """A role, type or other word is not among those that the field takes."""
    for _, path, value, allowed in _native(context, "value"):
        word = str(value)[:40].lower()
        close = difflib.get_close_matches(word if word in allowed else _SYNONYMS.get(word, word), allowed, 1, 0.7)
        fix = unsafe(f"Use `{close[0]}`", setting(path, close[0])) if close else None
        choices = listed(allowed) if len(allowed) < 10 else f"{listed(allowed[:8])}, among others"
        yield Violation(path, f"{_name(path)} cannot be {brief(value)}. It takes {choices}.", fix)


@rule(responses(max_output_tokens=1), ALL)
def out_of_range(context: LintContext) -> Iterator[Violation]:
    """A number is too small or too large."""
    for _, path, value, (least, most) in _native(context, "range"):
        bound = f"at least {least:,}" if most == math.inf else f"from {least} to {most}"
        nearest = most if value > most else least
        yield Violation(path, f"{_name(path)} must be {bound}.", safe(f"Set it to {nearest}", setting(path, nearest)))


@rule(chat(HI, {"role": "assistant", "content": "Hello", "tool_calls": []}), ALL)
def empty_array(context: LintContext) -> Iterator[Violation]:
    """An array needs at least one item."""
    for found in _native(context, "empty"):
        if found.path[-1] == "content" and only_sets_effort(context.get(*found.path[:-1])):
            continue
        fix = dropping(found.path) if found.path[-1] == "tool_calls" else None
        yield Violation(found.path, f"{_name(found.path)} may not be an empty array.", fix)
    if context.dialect.name in CHAT and context.get("tools") == []:
        yield Violation(("tools",), "`tools` should be left out, not empty.", dropping(("tools",)), is_sure=False)


@rule(chat(model="gpt-audio-1.5", stop=list("abcde")), ALL)
def too_many_items(context: LintContext) -> Iterator[Violation]:
    """An array is over its limit: 4 stop sequences and 128 tools on Chat Completions, 100,000 messages on Messages."""
    for _, path, items, most in _native(context, "many"):
        fix = (
            unsafe(f"Keep the first {most}", setting(path, items[:most]))
            if path != (context.dialect.messages_field,)
            else None
        )
        yield Violation(path, f"{_name(path)} has {len(items):,} items, and the limit is {most:,}.", fix)


@rule(messages(context_management={"edits": []}), MESSAGES)
def missing_beta_header(context: LintContext) -> Iterator[Violation]:
    """A beta field is refused unless the `anthropic-beta` header names its beta."""
    for name, beta in BETAS.items():
        family = beta[: -len("0000-00-00")] if beta else ""
        if context.get(name) is not None and not any(given.startswith(family) for given in context.betas or ()):
            header = f"the header `anthropic-beta: {beta}`" if beta else "a beta header"
            yield Violation((name,), f"`{name}` needs {header}.", is_sure=context.betas == [])


@rule(messages(user("Cut in an emoji: \ud83c")), MESSAGES, ALL)
def lone_surrogate(context: LintContext) -> Iterator[Violation]:
    """Text that was cut inside an emoji holds half of a surrogate pair, and is refused as invalid JSON."""
    if b"\\ud" not in context.encoded:
        return
    for path, value in leaves(context.body):
        if isinstance(value, str):
            mended = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if mended.count("\ufffd") > value.count("\ufffd"):
                fix = safe("Put U+FFFD in its place", setting(path, mended))
                yield Violation(path, "This text holds half of a character, as if cut inside an emoji.", fix)


@rule(chat(user("<missing: question>")), warnings=ALL)
def missing_content(context: LintContext) -> Iterator[Violation]:
    """The paste left something out, as with `[Object]`, `...` or a variable. Nothing is judged in its place."""
    for path, text in context.gaps:
        what = text.partition("<missing: ")[2].rpartition(">")[0]
        yield Violation(path, f"The paste has {brief(what)} in place of the real content. Fill it in before sending.")
