"""Rules on prompt caching."""

from collections.abc import Iterator

from playground.dialects.anthropic.limits import MOST_CACHE_MARKS
from playground.dialects.shared.caching import BREAKPOINT, CONTROL
from playground.dialects.shared.outline import Spot, objects
from playground.model.findings import safe, setting
from playground.model.jsontext import Path, at
from playground.rules.examples import MARK, chat, messages, text, tool, user
from playground.rules.rule import CHAT, MESSAGES, RESPONSES, Fault, dropping, rule
from playground.rules.subject import Subject

_ORDER = ("tools", "system", "messages")


def _marked(subject: Subject, name: str) -> list[Spot]:
    """In the order in which the provider reads them."""
    if name.encode() not in subject.encoded:
        return []
    spots = [*objects(subject.body, "tools"), *(spot for spots in subject.outline.parts.values() for spot in spots)]
    marked = [((*path, name), holder) for path, holder in spots if holder.get(name) is not None]

    def order(spot: Spot) -> tuple[int, Path, int]:
        path = spot[0]
        section = _ORDER.index(str(path[0])) if name == CONTROL else 0
        message_and_block = path[1:4:2]
        return section, message_and_block, -len(path)  # a result's own mark comes after those inside it

    return sorted(marked, key=order)


@rule(messages(user(*[text("Hi", cache_control=MARK)] * 5)), MESSAGES)
def too_many_cache_marks(subject: Subject) -> Iterator[Fault]:
    """Tools, system and messages take four `cache_control` marks in all."""
    marked = _marked(subject, CONTROL)
    for path, _ in marked[:-MOST_CACHE_MARKS]:
        yield Fault(path, f"There are {len(marked)} cache marks, and the limit is {MOST_CACHE_MARKS}.", dropping(path))


@rule(messages(user(text("Hi", cache_control=MARK), text("there", cache_control=MARK | {"ttl": "1h"}))), MESSAGES)
def cache_lifetime_order(subject: Subject) -> Iterator[Fault]:
    """A `1h` mark cannot follow a `5m` one. The order is tools, system, messages, and then the top-level mark."""
    marked, has_short = _marked(subject, CONTROL), False
    automatic: list[Spot] = [((CONTROL,), subject.body)] if isinstance(subject.get(CONTROL), dict) else []
    for path, holder in marked + automatic:
        is_long = at(holder, CONTROL, "ttl") == "1h"
        if is_long and has_short:
            yield Fault(
                path, "A `1h` cache mark cannot follow a `5m` one.", safe("Use `5m`", setting((*path, "ttl"), "5m"))
            )
        has_short |= not is_long
    if automatic and marked and at(subject.body, CONTROL, "ttl") != "1h":
        path, last = marked[-1]
        turn = subject.get("messages", len(subject.get("messages")) - 1, "content") if path[0] == "messages" else None
        if isinstance(turn, list) and turn[-1:] == [last] and at(last, CONTROL, "ttl") == "1h":
            message = "The top-level cache mark must have the lifetime of the last block's."
            yield Fault((CONTROL,), message, dropping((CONTROL,)))


@rule(messages(tools=[tool(), tool("later", defer_loading=True, cache_control=MARK)]), MESSAGES)
def misplaced_cache_mark(subject: Subject) -> Iterator[Fault]:
    """Empty text, thinking and deferred tools take no cache mark."""
    for path, holder in _marked(subject, CONTROL):
        if (
            holder.get("type") in ("thinking", "redacted_thinking")
            or holder.get("text") == ""
            or holder.get("defer_loading")
        ):
            yield Fault(path, "A cache mark cannot stand here.", dropping(path))


@rule(chat(model="gpt-6-luna", prompt_cache_options={"ttl": "12h"}), CHAT, RESPONSES)
def unsupported_cache_option(subject: Subject) -> Iterator[Fault]:
    """Only Responses has the `12h` cache. GPT-5.6 brings breakpoints and options, and ends `in_memory`."""
    (path, lifetime), facts = subject.setting("cache_ttl"), subject.facts
    if lifetime not in (None, "30m") and (lifetime != "12h" or subject.wire.dialect in CHAT):
        yield Fault(path, f"{subject.wire.title} has no such cache lifetime.", dropping(path))
    if facts and facts.cache_marks and subject.get("prompt_cache_retention") == "in_memory":
        path = ("prompt_cache_retention",)
        yield Fault(path, f"{subject.model} has no `in_memory` cache.", dropping(path))
    if facts and not facts.cache_marks:
        options = [("prompt_cache_options",)] if subject.get("prompt_cache_options") else []
        for path in [*options, *(path for path, _ in _marked(subject, BREAKPOINT))]:
            yield Fault(path, f"{subject.model} is not known to take `{path[-1]}`.", dropping(path), is_sure=False)
