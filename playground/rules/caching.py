"""Rules on prompt caching."""

from collections.abc import Iterator

from playground.dialects.anthropic import constraints as anthropic
from playground.dialects.anthropic.constraints import MAX_CACHE_MARKS
from playground.dialects.openai_chat import field_map as openai_chat
from playground.dialects.openai_responses import field_map as openai_responses
from playground.dialects.shared.body_index import Located, objects
from playground.dialects.shared.caching import BREAKPOINT, CONTROL
from playground.dialects.shared.openai.constraints import refuses_retention
from playground.model.findings import safe, setting
from playground.model.jsontext import Path, at
from playground.rules.context import LintContext
from playground.rules.examples import MARK, chat, messages, text, tool, user
from playground.rules.rule import CHAT, MESSAGES, RESPONSES, Violation, dropping, rule

_ORDER = ("tools", "system", "messages")


def _marked(context: LintContext, name: str) -> list[Located]:
    """Return the cache marks named `name`, each with what holds it, in the order in which the provider reads them."""
    if name.encode() not in context.encoded:
        return []
    holders = objects(context.body, "tools")
    for parts in context.index.parts.values():
        holders += parts
    marked = [((*path, name), holder) for path, holder in holders if holder.get(name) is not None]

    def order(mark: Located) -> tuple[int, Path, int]:
        path, _ = mark
        section = _ORDER.index(str(path[0])) if name == CONTROL else 0
        message_and_block = path[1:4:2]
        return section, message_and_block, -len(path)  # a result's own mark comes after those inside it

    return sorted(marked, key=order)


@rule(messages(user(*[text("Hi", cache_control=MARK)] * 5)), MESSAGES)
def too_many_cache_marks(context: LintContext) -> Iterator[Violation]:
    """Tools, system and messages take four `cache_control` marks in all."""
    marked = _marked(context, CONTROL)
    for path, _ in marked[:-MAX_CACHE_MARKS]:
        yield Violation(
            path, f"There are {len(marked)} cache marks, and the limit is {MAX_CACHE_MARKS}.", dropping(path)
        )


@rule(messages(user(text("Hi", cache_control=MARK), text("there", cache_control=MARK | {"ttl": "1h"}))), MESSAGES)
def cache_lifetime_order(context: LintContext) -> Iterator[Violation]:
    """A `1h` mark cannot follow a `5m` one. The order is tools, system, messages, and then the top-level mark."""
    marked = _marked(context, CONTROL)
    automatic: list[Located] = [((CONTROL,), context.body)] if isinstance(context.get(CONTROL), dict) else []
    marks = marked + automatic
    for index in anthropic.misordered_lifetimes(_lifetime(holder) for _, holder in marks):
        path, _ = marks[index]
        fix = safe("Use `5m`", setting((*path, "ttl"), "5m"))
        yield Violation(path, "A `1h` cache mark cannot follow a `5m` one.", fix)
    if not automatic or not marked:
        return
    path, last = marked[-1]
    turn = context.get("messages", -1, "content") if path[0] == "messages" else None
    is_last_block = isinstance(turn, list) and turn[-1:] == [last]
    if is_last_block and anthropic.outlasts_automatic_mark(_lifetime(last), _lifetime(context.body)):
        message = "The top-level cache mark must have the lifetime of the last block's."
        yield Violation((CONTROL,), message, dropping((CONTROL,)))


def _lifetime(holder: object) -> object:
    return at(holder, CONTROL, "ttl")


@rule(messages(tools=[tool(), tool("later", defer_loading=True, cache_control=MARK)]), MESSAGES)
def misplaced_cache_mark(context: LintContext) -> Iterator[Violation]:
    """Empty text, thinking and deferred tools take no cache mark."""
    for path, holder in _marked(context, CONTROL):
        if (
            holder.get("type") in ("thinking", "redacted_thinking")
            or holder.get("text") == ""
            or holder.get("defer_loading")
        ):
            yield Violation(path, "A cache mark cannot stand here.", dropping(path))


@rule(chat(model="gpt-6-luna", prompt_cache_options={"ttl": "12h"}), CHAT, RESPONSES)
def unsupported_cache_option(context: LintContext) -> Iterator[Violation]:
    """Only Responses has the `12h` cache. GPT-5.6 brings breakpoints and options, and ends `in_memory`."""
    path, lifetime = context.setting("cache_ttl")
    facts = context.facts
    lifetimes = openai_chat.CACHE_LIFETIMES if context.dialect.name in CHAT else openai_responses.CACHE_LIFETIMES
    if lifetime is not None and lifetime not in lifetimes:
        yield Violation(path, f"{context.dialect.title} has no such cache lifetime.", dropping(path))
    if facts and refuses_retention(facts, context.get("prompt_cache_retention")):
        path = ("prompt_cache_retention",)
        yield Violation(path, f"{context.model} has no `in_memory` cache.", dropping(path))
    if facts and not facts.cache_marks:
        options = [("prompt_cache_options",)] if context.get("prompt_cache_options") else []
        for path in [*options, *(path for path, _ in _marked(context, BREAKPOINT))]:
            yield Violation(path, f"{context.model} is not known to take `{path[-1]}`.", dropping(path), is_sure=False)
