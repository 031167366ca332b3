"""Rules on messages: their content, their roles and their order."""

import re
from bisect import bisect
from collections.abc import Iterator

from playground.dialects.anthropic.constraints import STRICT_ROLES_SINCE, only_sets_effort, prefill_obstacle
from playground.model.findings import Fix, removing, safe, setting, unsafe
from playground.model.jsontext import Json, Path, at
from playground.rules.context import LintContext
from playground.rules.examples import (
    BUDGET,
    HI,
    OUTPUT,
    PDF,
    assistant,
    chat,
    messages,
    responses,
    result,
    text,
    use,
    user,
)
from playground.rules.rule import CHAT, MESSAGES, RESPONSES, Violation, brief, rule

_SYSTEM = {"role": "system", "content": "Be brief."}
_DOCUMENT = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": PDF}}
_THINKING = ("thinking", "redacted_thinking")
_STRAY_IN_NAME = re.compile(r"[\s<|\\/>]")


def _kinds(message: Json) -> list[object]:
    content = message.get("content")
    return [at(block, "type") for block in content] if isinstance(content, list) else ["text"]


def _role(context: LintContext, path: Path) -> object:
    return context.get(*path[:2], "role")


@rule(messages(user(text(""), text("Hi"))), MESSAGES)
def blank_text(context: LintContext) -> Iterator[Violation]:
    """A text block needs more than white space. One space beside a call has been recorded as accepted."""
    for path, block in context.index.parts["text"]:
        words = block.get("text")
        if type(words) is str and (not words or words.isspace()):
            is_sure = not words or (len(path) <= 4 and "tool_use" not in _kinds(context.get(*path[:2])))
            removal = context.index.without(path)
            is_last = context.index.messages and removal == removing(context.index.messages[-1][0])
            fix = (unsafe if is_last else safe)("Remove the block", removal)
            yield Violation(path, f"This text block is {'only white space' if words else 'empty'}.", fix, is_sure)


@rule(messages(HI, assistant(""), HI), MESSAGES)
def empty_message(context: LintContext) -> Iterator[Violation]:
    """Every message needs content, except a last one from the assistant."""
    turns = context.index.messages
    for path, message in turns:
        content = message.get("content")
        if content == [] or (type(content) is str and (not content or content.isspace())):
            is_exempt = message.get("role") == "assistant" and path == turns[-1][0] and not content
            if not is_exempt and "output_config" not in message:
                # Without the last one, the turn before it would be taken for a prefill.
                fix = (unsafe if path == turns[-1][0] else safe)("Remove the message", removing(path))
                yield Violation(path, "This message has no content.", fix)


@rule(chat(HI, {"role": "assistant", "content": None}, HI), CHAT)
def null_content(context: LintContext) -> Iterator[Violation]:
    """An assistant's content may be null only beside a call, a refusal or audio."""
    for path, message in context.index.messages:
        is_silent = message.get("content") is None and message.get("role") == "assistant"
        if is_silent and not any(map(message.get, ("tool_calls", "function_call", "refusal", "audio"))):
            fix = safe("Make it an empty string", setting((*path, "content"), ""))
            yield Violation(path, "This message has neither content nor a tool call.", fix)


@rule(chat(HI | {"name": "Harbour Guide"}), warnings=CHAT)
def invalid_message_name(context: LintContext) -> Iterator[Violation]:
    """A message's `name` has been refused for holding spaces and other stray characters."""
    for path, message in context.index.messages:
        name = message.get("name")
        if type(name) is str and _STRAY_IN_NAME.search(name):
            fix = safe("Put `_` for each", setting((*path, "name"), _STRAY_IN_NAME.sub("_", name)))
            yield Violation((*path, "name"), f"The name {brief(name)} holds white space or one of `<|\\/>`.", fix)


def _to_system_prompt(context: LintContext, paths: list[Path]) -> Fix | None:
    """Return one fix that moves all these messages, since separate ones would each touch `system`."""
    contents = [context.get("system") or [], *(context.get(*path, "content") for path in paths)]
    blocks = [block for each in contents for block in (each if isinstance(each, list) else [text(each)])]
    if not all(at(block, "type") == "text" and isinstance(block.get("text"), str) for block in blocks):
        return None
    title = f"Move {'it' if len(paths) == 1 else 'all such messages'} to `system`"
    return safe(title, *map(removing, paths), setting(("system",), blocks))


@rule(messages(_SYSTEM, HI), MESSAGES)
def misplaced_system_message(context: LintContext) -> Iterator[Violation]:
    """Only newer models take the `system` role, and only after a user's turn and before the assistant's."""
    violations = list(_system_violations(context))
    if violations:
        fix = _to_system_prompt(context, [violation.path for violation in violations])
        yield from (violation._replace(fix=fix) for violation in violations)


def _system_violations(context: LintContext) -> Iterator[Violation]:
    turns = context.index.messages
    facts = context.facts
    spoken = [number for number, (_, message) in enumerate(turns) if message.get("role") != "system"]
    for number in sorted(set(range(len(turns))).difference(spoken)):
        path, message = turns[number]
        if only_sets_effort(message):
            continue
        position = bisect(spoken, number)
        before = turns[spoken[position - 1]][1] if position else {}
        after = turns[spoken[position]][1] if position < len(spoken) else {}
        kinds = _kinds(before)
        ends_in_server_tool = bool(kinds) and str(kinds[-1]).endswith(("_tool_result", "server_tool_use"))
        is_sure = True
        if facts and not facts.system_role:
            reason = f"{context.model} takes no `system` role in `messages`."
            is_sure = not facts.reasons_by_default
        elif before.get("role") != "user" and not ends_in_server_tool:
            reason = "A system message must follow a user's turn. The system prompt goes in `system`."
        elif after.get("role") == "user":
            reason = "A system message must come last, or just before the assistant's turn."
        elif not set(map(str, _kinds(message))) <= {"text", "tool_addition", "tool_removal"}:
            reason = "A system message can hold only text."
        else:
            continue
        yield Violation(path, reason, None, is_sure)


@rule(messages(HI, assistant("Bird:"), output_config=OUTPUT), MESSAGES)
def refused_prefill(context: LintContext) -> Iterator[Violation]:
    """Claude 4.6 and later take no last assistant message, and no model takes one with an output format."""
    if not context.index.messages:
        return
    path, last = context.index.messages[-1]
    if last.get("role") != "assistant" or any(kind not in ("text", *_THINKING) for kind in _kinds(last)):
        return
    fix = unsafe("Remove the message", removing(path))
    is_sure = context.shows_every_turn and bool(last.get("content"))
    is_resumed = context.get("resumption", "type") not in (None, "disabled")
    facts = None if is_resumed or context.get("fallback_credit_token") else context.facts  # both allow one prefill
    match prefill_obstacle(facts, context.get("output_config", "format"), context.get("thinking", "type")):
        case "model":
            message = f"{context.model} takes no prefill: the last message must be the user's."
            yield Violation(path, message, fix, is_sure)
        case "output format":
            yield Violation(path, "A prefill cannot go with an output format.", fix, is_sure)
        case "thinking":
            yield Violation(path, "A prefill is unlikely to be taken with thinking on.", fix, is_sure=False)


@rule(messages(HI, assistant("Bird: ")), MESSAGES)
def prefill_trailing_space(context: LintContext) -> Iterator[Violation]:
    """A last assistant message may not end in white space."""
    if not context.index.messages:
        return
    path, last = context.index.messages[-1]
    content = last.get("content")
    path += ("content", len(content) - 1, "text") if isinstance(content, list) and content else ("content",)
    words = context.get(*path)
    if last.get("role") == "assistant" and isinstance(words, str) and words.strip() and words[-1].isspace():
        yield Violation(path, "The prefill ends in white space.", safe("Trim it", setting(path, words.rstrip())))


@rule(messages(HI, assistant(_DOCUMENT), HI), MESSAGES)
def refused_in_this_role(context: LintContext) -> Iterator[Violation]:
    """From API version 2026-10-21 the assistant's turns take no documents, and the user's text takes no citations."""
    if (context.api_version or STRICT_ROLES_SINCE) < STRICT_ROLES_SINCE:
        return
    is_sure = context.api_version is not None
    since = f"From API version {STRICT_ROLES_SINCE}"
    for path, _ in context.index.parts["document"]:
        if len(path) == 4 and _role(context, path) == "assistant":
            yield Violation(path, f"{since}, a document goes in a user's turn.", None, is_sure)
    for path, block in context.index.parts["text"]:
        if block.get("citations") and _role(context, path) == "user":
            fix = unsafe("Remove the citations", removing((*path, "citations")))
            yield Violation((*path, "citations"), f"{since}, a user's text takes no citations.", fix, is_sure)


@rule(messages(HI, assistant({"type": "thinking", "thinking": "Hm."}, text("Hello")), HI), MESSAGES)
def unsigned_thinking(context: LintContext) -> Iterator[Violation]:
    """A thinking block goes back exactly as it came, with its signature. Lint cannot tell a forged or stale one."""
    for path, block in context.index.parts["thinking"]:
        if block.get("signature") in (None, ""):
            fix = unsafe("Remove the block", context.index.without(path))
            yield Violation(path, "This thinking block has no signature.", fix)


@rule(messages(HI, assistant(use()), user(result()), thinking=BUDGET), MESSAGES)
def missing_thinking(context: LintContext) -> Iterator[Violation]:
    """With a thinking budget, the assistant's turn in an open tool loop must start with its thinking block."""
    if context.get("thinking", "type") != "enabled":
        return
    opening: tuple[Path, Json] | None = None
    for path, message in reversed(context.index.messages):
        if message.get("role") == "user" and "tool_result" not in _kinds(message):
            break
        if message.get("role") == "assistant":
            opening = (path, message)
    kinds = _kinds(opening[1]) if opening else []
    if opening and "tool_use" in kinds and kinds[0] not in _THINKING:
        fix = unsafe("Turn thinking off", removing(("thinking",)))
        yield Violation(
            opening[0], "This turn opens a tool loop but lacks its thinking block.", fix, context.shows_every_turn
        )


@rule(responses(HI, {"type": "reasoning", "id": "rs_1", "summary": []}, HI), RESPONSES)
def reasoning_without_output(context: LintContext) -> Iterator[Violation]:
    """A reasoning item goes back only with the output that followed it."""
    items = context.index.messages
    for (path, item), (_, following) in zip(items, [*items[1:], ((), {"role": "user"})], strict=False):
        if item.get("type") == "reasoning" and following.get("role") in ("user", "system", "developer"):
            fix = unsafe("Remove the item", removing(path))
            is_sure = context.shows_every_turn and not item.get("encrypted_content")
            yield Violation(path, "This reasoning item lacks the output that followed it.", fix, is_sure)
