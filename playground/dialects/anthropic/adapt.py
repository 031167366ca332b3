"""Changing what Messages can say but a Claude model or an API version would refuse."""

from dataclasses import replace

from playground.catalog import ANTHROPIC_VERSIONS, Model
from playground.dialects.anthropic import constraints
from playground.dialects.anthropic.constraints import (
    DEFAULT_MAX_TOKENS,
    IDS,
    MAX_USER_ID_LENGTH,
    MIN_BUDGET,
    NAMES,
    STRICT,
    takes_user_id,
)
from playground.dialects.anthropic.field_map import CACHE_LIFETIMES, SAMPLING, SERVICE_TIERS, THINKING_OFF, THINKING_ON
from playground.dialects.shared.adapting.history import fit_history
from playground.dialects.shared.adapting.settings import SCHEMA_SETTINGS, Adapter
from playground.dialects.shared.adapting.tools import fit_tools
from playground.dialects.shared.names import hashed
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import (
    Conversation,
    Document,
    Message,
    Part,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
)


def adapt(conversation: Conversation, context: WriteContext) -> Conversation:
    facts = context.target.facts
    conversation = fit_tools(_only_allowed_tools(conversation, context), context, NAMES, STRICT, lambda *_: None)
    messages = _without_emptied(fit_history(conversation, context, ids=IDS, names=NAMES), context)
    messages = _place_instructions(messages, context)
    fit = Adapter(conversation, context)
    fit.tool_settings()
    if fit.settings.max_tokens is None:
        limit = DEFAULT_MAX_TOKENS + (fit.settings.thinking_budget or 0)
        fit.set("max_tokens", limit, "Messages requires a token limit, and none was set.")
    _sampling_for_version(fit)
    _output(fit)
    _caching_and_tier(fit)
    if fit.settings.thinking_display in ("auto", "concise", "detailed"):
        fit.set("thinking_display", "summarized", "Messages has one kind of summary.")
    if fit.settings.thinking is None and fit.settings.thinking_display and fit.settings.effort != "none":
        fit.set("thinking", "adaptive", "`display` goes with a thinking type.")
    if facts:
        fit.cap("max_tokens", facts.max_output)
        _thinking(fit, facts)
        if fit.settings.thinking == "enabled" and _is_loop_without_thinking(messages):
            because = "A thinking budget cannot start in the middle of a tool loop."
            fit.drop("thinking", "thinking_budget", "thinking_display", because=because)
        _sampling(fit, facts)
        _forced_tool(fit, facts)
        _stops_and_user(fit)
        messages = _prefill(messages, fit, facts)
        messages = _without_citations(messages, context) if fit.settings.output_format else messages
    return conversation.replace(messages=messages, settings=fit.settings)


def _without_emptied(messages: list[Message], context: WriteContext) -> list[Message]:
    """What is left out here decides what the messages beside it may be."""
    if messages and messages[-1].role == "user" and not messages[-1].parts:
        context.problem("Nothing of the last message can be sent. Add text to it.")
    emptied = [message for message in messages if not message.parts and not message.extra]
    for message in emptied:
        context.leave_out(message)
    return [message for message in messages if message.parts or message.extra] if emptied else messages


def _is_loop_without_thinking(messages: list[Message]) -> bool:
    opening: list[Part] = []
    for message in reversed(messages):
        if message.role == "user" and not any(isinstance(part, ToolResult) for part in message.parts):
            break
        opening = message.parts if message.role == "assistant" else opening
    return any(isinstance(part, ToolCall) for part in opening) and not isinstance(opening[0], Thinking)


def _place_instructions(messages: list[Message], context: WriteContext) -> list[Message]:
    """A later system message stays only where the model takes one: after a user turn, and before no other."""
    facts = context.target.facts
    prompt: list[Message] = []
    turns: list[Message] = []
    start = 0
    for index in [index for index, message in enumerate(messages) if message.role in ("system", "developer")]:
        message = messages[index]
        turns += messages[start:index]
        start = index + 1
        if message.role == "developer":
            context.changed(message.key, "Messages has no developer role, so this goes as system text.")
        follows_user = bool(turns) and turns[-1].role in ("user", "tool")
        precedes_reply = index + 1 == len(messages) or messages[index + 1].role == "assistant"
        if follows_user and precedes_reply and (facts is None or facts.system_role):
            turns.append(message)
            continue
        if turns:
            reason = f"{context.target.model} takes no system message here, so it joins the system prompt."
            context.changed(message.key, reason)
        prompt.append(message)
    return prompt + turns + messages[start:]


def _prefill(messages: list[Message], fit: Adapter, facts: Model) -> list[Message]:
    """Drop or trim a prefill that the model would refuse.

    Only text and thinking are a prefill. A turn that holds server tool blocks is a paused one being resumed.
    """
    obstacle = constraints.prefill_obstacle(facts, fit.settings.output_format, fit.settings.thinking)
    while messages and messages[-1].role == "assistant":
        last = messages[-1]
        if not all(isinstance(part, Text | Thinking) for part in last.parts):
            break
        if obstacle:
            when = "" if obstacle == "model" else " with an output schema or thinking"
            fit.context.dropped(last.key, f"{facts.id} refuses a last assistant message{when}. Add a user message.")
            messages = messages[:-1]
            continue
        end = last.parts[-1] if last.parts else None
        if isinstance(end, Text) and end.text != end.text.rstrip():
            fit.context.changed(end.key, "A prefill may not end in white space, so that is trimmed.")
            trimmed = replace(end, text=end.text.rstrip())
            return [*messages[:-1], replace(last, parts=[*last.parts[:-1], trimmed])]
        break
    return messages


def _only_allowed_tools(conversation: Conversation, context: WriteContext) -> Conversation:
    allowed = conversation.settings.allowed_tools
    if allowed is None:
        return conversation
    context.dropped("allowed_tools", "Messages cannot narrow the choice to some tools, so only those are sent.")
    tools = []
    for tool in conversation.tools:
        if isinstance(tool, Tool) and tool.name in allowed:
            tools.append(tool)
        else:
            context.dropped(tool.key, "This tool is not among the allowed ones.")
    return conversation.replace(tools=tools, settings=replace(conversation.settings, allowed_tools=None))


def _output(fit: Adapter) -> None:
    fit.tidy_output()
    if fit.settings.output_format == "json_object":
        fit.drop("output_format", because="Messages has no JSON mode. Give a schema, or ask for JSON in the prompt.")
    elif fit.settings.output_format == "text":
        fit.drop("output_format", because="Messages has no name for plain text, which is its default.")
    elif obstacle := fit.output_schema(STRICT):
        fit.drop("output_format", *SCHEMA_SETTINGS, because=f"An output schema on Messages cannot be {obstacle}.")
    elif fit.settings.output_format and not fit.settings.output_strict:
        fit.context.changed("output_format", "Messages always holds the reply strictly to its schema.")


def _without_citations(messages: list[Message], context: WriteContext) -> list[Message]:
    def plain(part: Part) -> Part:
        if isinstance(part, Document) and part.citable:
            context.dropped(part.key, "Messages cannot cite documents in a reply that follows a schema.", "citable")
            return replace(part, citable=None)
        return replace(part, content=[*map(plain, part.content)]) if isinstance(part, ToolResult) else part

    return [replace(message, parts=[*map(plain, message.parts)]) for message in messages]


def _caching_and_tier(fit: Adapter) -> None:
    settings = fit.settings
    if settings.cache_mode != "implicit":
        fit.drop("cache_mode", "cache_ttl", because="Messages caches only at breakpoints unless asked for more.")
    if settings.cache_ttl not in (None, *CACHE_LIFETIMES):
        fit.drop("cache_ttl", because=f"Messages has no cache lifetime of {settings.cache_ttl}.")
    if settings.service_tier not in (None, *SERVICE_TIERS.values()):
        fit.drop("service_tier", because=f"Messages has no `{settings.service_tier}` tier.")


def _thinking(fit: Adapter, facts: Model) -> None:
    settings = fit.settings
    if settings.effort == "none" and settings.thinking is None and any(off in facts.thinking for off in THINKING_OFF):
        fit.drop("effort", because="Messages has no effort `none`; thinking is turned off instead.")
        fit.set("thinking", "disabled", "This is how Messages says effort `none`.")
    fit.nearest_effort()
    if wanted := settings.thinking:
        if nearest := constraints.nearest_thinking(facts, wanted):
            fit.set("thinking", nearest, f"{fit.model} has no `{wanted}` thinking; `{nearest}` is the nearest.")
        else:
            fit.drop("thinking", because=f"{fit.model} cannot stop thinking.")
    if settings.thinking == "enabled":
        _budget(fit)
    else:
        fit.drop("thinking_budget", because="Only `enabled` thinking takes a budget.")
    if settings.thinking in (None, *THINKING_OFF):
        fit.drop("thinking_display", because="There is no thinking to display with these settings.")
    if reason := constraints.effort_refusal(fit.model, facts, settings.thinking, settings.effort):
        fit.set("effort", constraints.MAX_EFFORT_WITHOUT_THINKING, reason)


def _budget(fit: Adapter) -> None:
    budget = constraints.nearest_budget(fit.settings.thinking_budget, fit.settings.max_tokens or 0)
    if budget is None:
        fit.drop("thinking", "thinking_budget", because=f"Thinking needs a token limit above {MIN_BUDGET:,}.")
    else:
        fit.set("thinking_budget", budget, f"Thinking needs a budget from {MIN_BUDGET:,} to below the token limit.")


def _sampling_for_version(fit: Adapter) -> None:
    """This rule is the API's, so it also holds for Claude models that the catalog does not know yet."""
    version = fit.context.target.api_version or ANTHROPIC_VERSIONS[0]
    if fit.facts and not fit.facts.sampling:
        fit.drop(*SAMPLING, because=f"{fit.model} refuses {{name}}.")
    elif constraints.version_refuses_sampling(version) and fit.model.startswith("claude-"):
        remedy = f"Version {ANTHROPIC_VERSIONS[-1]} takes it on Claude 4.6 and older."
        fit.drop(*SAMPLING, because=f"API version {version} refuses {{name}}. {remedy}")


def _sampling(fit: Adapter, facts: Model) -> None:
    if fit.settings.thinking in THINKING_ON:
        fit.drop(*SAMPLING, because=f"{facts.id} refuses {{name}} while it thinks.")
    if reason := constraints.top_p_refusal(facts.id, fit.settings.temperature, fit.settings.top_p):
        fit.drop("top_p", because=reason)
    fit.cap("temperature", constraints.MAX_TEMPERATURE)


def _forced_tool(fit: Adapter, facts: Model) -> None:
    if fit.settings.tool_choice in (None, "auto", "none"):
        return
    obstacle = constraints.forced_tool_obstacle(facts, fit.settings.thinking)
    if obstacle == "model":
        fit.set("tool_choice", "auto", f"{fit.model} cannot be forced to call a tool. Ask for it in the prompt.")
    elif obstacle == "thinking":
        fit.set("tool_choice", "auto", "A tool cannot be forced while thinking has a budget.")


def _stops_and_user(fit: Adapter) -> None:
    settings = fit.settings
    stops = settings.stop or []
    for index, stop in enumerate(stops):
        if not constraints.takes_stop(stop):
            path = str(index) if len(stops) > 1 else ""
            fit.context.dropped("stop", "Anthropic refuses a stop sequence that is only white space.", path)
    settings.stop = [stop for stop in stops if constraints.takes_stop(stop)] or None
    if settings.user_id and not takes_user_id(settings.user_id):
        refused = f"an email address or over {MAX_USER_ID_LENGTH} characters"
        fit.set("user_id", hashed(settings.user_id), f"Anthropic refuses {refused} as a user id, so its hash is sent.")
