"""Rules on tool calls and their results."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from playground.dialects.anthropic import constraints as anthropic
from playground.dialects.openai_chat import constraints as openai_chat
from playground.dialects.openai_responses import constraints as openai_responses
from playground.dialects.shared.body_index import ToolRef
from playground.dialects.shared.names import NameFormat
from playground.model.findings import Fix, inserting, removing, safe, setting, unsafe
from playground.model.jsontext import Path
from playground.rules.context import LintContext
from playground.rules.examples import HI, assistant, messages, result, text, use, user
from playground.rules.rule import ALL, CHAT, MESSAGES, RESPONSES, Violation, brief, rule

_CALLED = (HI, assistant(use()))
_PORTABLE_IDS = NameFormat(openai_chat.IDS.max_length)
"""Ids that every dialect takes."""


def _mistyped(context: LintContext) -> dict[Path, Fix]:
    """Return the fixes for mistyped ids, by the paths of the call and of the result.

    An id counts as mistyped where a round has one call with no result, and then one result with no call.
    """
    rounds: defaultdict[int, tuple[list[ToolRef], list[ToolRef]]] = defaultdict(lambda: ([], []))
    for call in context.pairing.unanswered:
        rounds[call.round][0].append(call)
    for orphan in context.pairing.orphans:
        rounds[orphan.round][1].append(orphan)
    fixes = {}
    for pair in rounds.values():
        match pair:
            case [call], [orphan] if call.path < orphan.path:
                patch = setting((*orphan.path, orphan.id_key), call.id)
                fix = unsafe(f"Give the result the id {brief(call.id)}", patch)
                fixes[call.path] = fix
                fixes[orphan.path] = fix
    return fixes


@rule(messages(*_CALLED, user("Never mind.")), ALL, RESPONSES)
def unanswered_tool_call(context: LintContext) -> Iterator[Violation]:
    """Every tool call needs a result, straight after the turn that made it."""
    index = context.index
    mistyped = _mistyped(context)
    is_sure = context.shows_every_turn
    for call in context.pairing.unanswered:
        stand_in = index.placing(call, index.result_for(call, "No result was recorded."))
        fix = mistyped.get(call.path) or unsafe("Add a result that says there was none", stand_in)
        yield Violation(call.path, f"The tool call {brief(call.id)} has no result.", fix if is_sure else None, is_sure)


@rule(messages(user(result(), text("Is that before sunset?"))), ALL, RESPONSES)
def orphan_tool_result(context: LintContext) -> Iterator[Violation]:
    """A tool result must answer a call in the turn before it. Trimming a history often leaves one behind."""
    if context.index.continues:
        return
    mistyped = _mistyped(context)
    is_sure = context.shows_every_turn
    for orphan in context.pairing.orphans:
        fix = mistyped.get(orphan.path) or unsafe("Remove the result", context.index.without(orphan.path))
        message = f"The tool result for {brief(orphan.id)} answers no call before it."
        yield Violation(orphan.path, message, fix if is_sure else None, is_sure)


@rule(messages(*_CALLED, user("Wait."), assistant("Yes?"), user(result())), ALL, exempt=RESPONSES)
def misplaced_tool_result(context: LintContext) -> Iterator[Violation]:
    """Another turn stands between a call and its result."""
    index = context.index
    for call, apart in context.pairing.misplaced:
        fix = safe("Move the result to its call", index.without(apart.path), index.placing(call, apart.value))
        yield Violation(call.path, f"The result of {brief(call.id)} does not come straight after the call.", fix)


@rule(messages(*_CALLED, user(text("Here:"), result())), warnings=MESSAGES)
def text_before_tool_result(context: LintContext) -> Iterator[Violation]:
    """Tool results should come first in their turn."""
    calls = {answer.path: call for call, answer in context.pairing.answers.items()}
    for index, results in groupby(context.index.results, lambda found: int(found.path[1])):
        before = context.get("messages", index - 1) if index else None
        is_late = isinstance(before, dict) and before.get("role") == "user" and _has_more(before.get("content"))
        for position, found in enumerate(results):
            if found.path in calls and (found.path[3] != position or is_late):
                front = context.index.in_order(calls[found.path], found.path[:3], 0)
                move = safe("Move it to the front", removing(found.path), inserting(front, found.value))
                message = "Something else stands before this tool result in its turn."
                yield Violation(found.path, message, None if is_late else move)


def _has_more(content: object) -> bool:
    blocks = content if isinstance(content, list) else [None]
    return any(not isinstance(block, dict) or block.get("type") != "tool_result" for block in blocks)


@rule(messages(*_CALLED, user(result(), result())), MESSAGES, ALL)
def duplicate_tool_result(context: LintContext) -> Iterator[Violation]:
    """A call takes one result."""
    for repeat in context.pairing.repeats:
        fix = unsafe("Remove the later result", context.index.without(repeat.path))
        yield Violation(repeat.path, f"The call {brief(repeat.id)} already has a result.", fix)


def _renamed(context: LintContext, call: ToolRef, new: str) -> Fix:
    refs = filter(None, (call, context.pairing.answers.get(call.path)))
    patch = [setting((*ref.path, ref.id_key), new) for ref in refs]
    return safe(f"Rename it to `{new}`, in its result too", *patch)


@rule(messages(HI, assistant(use(), use()), user(result(), result())), MESSAGES, ALL, exempt=CHAT)
def duplicate_tool_call_id(context: LintContext) -> Iterator[Violation]:
    """Call ids must be unique. Anthropic has been recorded accepting a repeat in a later turn, so that is a warning."""
    rounds: dict[str, int] = {}
    for number, call in enumerate(context.index.calls):
        if call.id in rounds:
            fix = _renamed(context, call, next(_PORTABLE_IDS.substitutes(call.id, number)))
            yield Violation(call.path, f"The id {brief(call.id)} is used twice.", fix, rounds[call.id] == call.round)
        rounds[call.id] = call.round


@rule(messages(HI, assistant(use("functions.f:0")), user(result("functions.f:0"))), CHAT + MESSAGES, RESPONSES)
def invalid_tool_call_id(context: LintContext) -> Iterator[Violation]:
    """Messages takes only letters, digits, `_` and `-`. OpenAI takes 40 characters, or 64 on some routes."""
    dialect = context.dialect.name
    ids = openai_chat.IDS if dialect in CHAT else openai_responses.IDS
    for call in context.index.calls:
        if dialect in MESSAGES and not anthropic.IDS.fits(call.id):
            flaw = "may hold only letters, digits, `_` and `-`"
            is_sure = True
        elif dialect not in MESSAGES and len(call.id) > ids.max_length:
            flaw = f"has {len(call.id)} characters, and the limit is {ids.max_length}"
            is_sure = len(call.id) > openai_responses.IDS.max_length
        else:
            continue
        fix = _renamed(context, call, next(_PORTABLE_IDS.substitutes(call.id)))
        yield Violation((*call.path, call.id_key), f"The id {brief(call.id)} {flaw}.", fix, is_sure)


@rule(messages(*_CALLED, user(result(is_error=True, content=""))), MESSAGES)
def invalid_error_result(context: LintContext) -> Iterator[Violation]:
    """A result with `is_error` must give its reason, as text alone."""
    for found in context.index.results:
        if found.value.get("is_error") is not True:
            continue
        content = found.value.get("content")
        if not content:
            fix = unsafe("Give a reason", setting((*found.path, "content"), "The tool failed."))
            yield Violation(found.path, "A result with `is_error` cannot be empty.", fix)
        elif isinstance(content, list) and any(isinstance(b, dict) and b.get("type") != "text" for b in content):
            fix = unsafe("Remove `is_error`", removing((*found.path, "is_error")))
            yield Violation(found.path, "A result with `is_error` can hold only text.", fix)


@rule(messages(*_CALLED, user(result(status="running"))), MESSAGES)
def invalid_result_status(context: LintContext) -> Iterator[Violation]:
    """`status` takes the place of `is_error`, and `running` needs the `wait` tool."""
    tools = context.get("tools")
    can_wait = isinstance(tools, list) and any(isinstance(t, dict) and t.get("name") == "wait" for t in tools)
    for found in context.index.results:
        status = found.value.get("status")
        if status is None:
            continue
        if found.value.get("is_error") is not None:
            do_agree = (status == "failed") == found.value["is_error"]
            fix = (safe if do_agree else unsafe)("Keep `status`", removing((*found.path, "is_error")))
            yield Violation(found.path, "A result takes `status` or `is_error`, not both.", fix)
        if status == "running" and not can_wait:
            yield Violation((*found.path, "status"), "A `running` result needs the `wait_20261101` tool in `tools`.")
