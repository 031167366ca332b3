"""Rules on tool definitions and the tool choice."""

import difflib
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from playground.dialects.anthropic import constraints as anthropic
from playground.dialects.shared.body_index import objects
from playground.model.findings import removing, safe, setting, unsafe
from playground.model.jsontext import Path, at, leaves
from playground.rules.context import LintContext
from playground.rules.examples import chat, function, messages, tool
from playground.rules.rule import ALL, CHAT, MESSAGES, OPENAI, RESPONSES, Violation, brief, dropping, rule

_SEARCH = {"type": "web_search_20260318", "name": "web_search"}


@rule(chat(tools=[function(name="tides.get")]), ALL, RESPONSES)
def invalid_tool_name(context: LintContext) -> Iterator[Violation]:
    """A name has letters, digits, `_` and `-`: up to 64 for OpenAI and 128 for Anthropic. Past calls count too."""
    index = context.index
    places = dict[str, list[Path]]()
    chosen = [(index.chosen, context.get(*index.chosen))] if index.chosen else []
    for path, holder in (*index.tools, *index.called, *chosen):
        name = at(holder, "name")
        if type(name) is str:
            places.setdefault(name, []).append(path)
    mentions = cache(partial(_mentions, context))
    for name, paths in places.items():
        if not index.names.fits(name):
            new = index.names.repaired(name)
            uses = [*((*path, "name") for path in paths), *mentions().get(name, ())]
            fix = safe(f"Rename it to `{new}` everywhere", *(setting(path, new) for path in dict.fromkeys(uses)))
            if index.names.fits(name[:1]) and all(index.names.fits(letter) for letter in set(name)):
                flaw = f"is too long, at {len(name)} characters"
                is_sure = len(name) > anthropic.NAMES.max_length
            else:
                flaw = "needs letters, digits, `_` or `-`, and nothing else"
                is_sure = True
            is_sure &= context.dialect.name not in MESSAGES or paths[0][0] == "tools" or not name
            yield Violation((*paths[0], "name"), f"The tool name {brief(name)} {flaw}.", fix if name else None, is_sure)


def _mentions(context: LintContext) -> dict[str, list[Path]]:
    """The other places that name a tool."""
    found: dict[str, list[Path]] = {}
    references = (leaves(part, path) for path, part in context.index.parts["tool_reference"])
    for path, name in chain(leaves(context.get("tool_choice"), ("tool_choice",)), *references):
        if path[-1] in ("name", "tool_name") and isinstance(name, str):
            found.setdefault(name, []).append(path)
    return found


@rule(chat(response_format={"type": "json_schema", "json_schema": {"name": "my schema"}}), OPENAI)
def invalid_schema_name(context: LintContext) -> Iterator[Violation]:
    """An output schema's name has 1 to 64 letters, digits, `_` or `-`."""
    path, name = context.setting("output_name")
    names = context.index.names
    if isinstance(name, str) and not names.fits(name):
        fix = safe(f"Rename it to `{names.repaired(name)}`", setting(path, names.repaired(name)))
        yield Violation(path, f"The name {brief(name)} needs 1 to 64 letters, digits, `_` or `-`.", fix)


@rule(messages(tools=[tool(), tool()]), MESSAGES, ALL)
def duplicate_tool_name(context: LintContext) -> Iterator[Violation]:
    """Two tools have one name."""
    first: dict[str, object] = {}
    for path, declared in context.index.tools:
        name = declared.get("name")
        if type(name) is str and name in first:
            fix = (safe if declared == first[name] else unsafe)("Remove the later one", removing(path[:2]))
            yield Violation((*path, "name"), f"There is already a tool named {brief(name)}.", fix)
        elif type(name) is str:
            first[name] = declared


@rule(chat(tool_choice="auto"), CHAT + MESSAGES, RESPONSES)
def tool_option_without_tools(context: LintContext) -> Iterator[Violation]:
    """Chat Completions takes `tool_choice` and `parallel_tool_calls` only with tools. A forced call needs one."""
    if context.get("tools") or context.index.continues or context.index.parts["tool_addition"]:
        return
    is_chat = context.dialect.name in CHAT
    choice = context.get("tool_choice")
    is_forced = (at(choice, "type") or choice) not in (None, "auto", "none")
    if choice is not None and (is_chat or is_forced):
        yield Violation(("tool_choice",), "`tool_choice` needs `tools`.", dropping(("tool_choice",)))
    if is_chat and context.get("parallel_tool_calls") is not None:
        yield Violation(
            ("parallel_tool_calls",), "`parallel_tool_calls` needs `tools`.", dropping(("parallel_tool_calls",))
        )


@rule(chat(tools=[function()], tool_choice=function(name="get_tides")), CHAT, ALL)
def unknown_tool_choice(context: LintContext) -> Iterator[Violation]:
    """`tool_choice` names a tool that `tools` does not define."""
    chosen = context.index.chosen
    offered = objects(context.body, "tools")
    name = context.get(*chosen, "name") if chosen else None
    if chosen and offered and isinstance(name, str) and not context.gaps:
        names = [str(holder.get("name")) for _, holder in (*context.index.tools, *offered)]
        if name not in names and not any(holder.get("type") == "namespace" for _, holder in offered):
            close = difflib.get_close_matches(name[:128], [known[:128] for known in names], 1)
            fix = unsafe(f"Choose `{close[0]}`", setting((*chosen, "name"), close[0])) if close else None
            yield Violation((*chosen, "name"), f"There is no tool named {brief(name)}.", fix)


@rule(messages(tools=[tool(defer_loading=True)]), MESSAGES)
def every_tool_deferred(context: LintContext) -> Iterator[Violation]:
    """At least one tool must load at once."""
    tools = objects(context.body, "tools")
    if tools and all(declared.get("defer_loading") is True for _, declared in tools):
        path = (*tools[0][0], "defer_loading")
        yield Violation(path, "Every tool has `defer_loading`.", safe("Load this one at once", removing(path)))


@rule(messages(tools=[_SEARCH | {"allowed_domains": ["a.example"], "blocked_domains": ["b.example"]}]), MESSAGES)
def allowed_and_blocked_domains(context: LintContext) -> Iterator[Violation]:
    """A web tool takes `allowed_domains` or `blocked_domains`, not both."""
    for path, declared in objects(context.body, "tools"):
        if declared.get("allowed_domains") and declared.get("blocked_domains"):
            fix = unsafe("Keep the allowed ones", removing((*path, "blocked_domains")))
            yield Violation((*path, "blocked_domains"), "Give `allowed_domains` or `blocked_domains`, not both.", fix)
