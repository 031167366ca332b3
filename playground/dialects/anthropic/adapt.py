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
from playground.dialects.shared.adapting.history import adapt_history
from playground.dialects.shared.adapting.settings import SCHEMA_SETTINGS, Adapter
from playground.dialects.shared.adapting.tools import adapt_tools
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
    """Return the conversation as the target model takes it, and report each change."""
    facts = context.target.facts
    conversation = _only_allowed_tools(conversation, context)
    conversation = adapt_tools(conversation, context, NAMES, STRICT, lambda *_: None)
    messages = adapt_history(conversation, context, ids=IDS, names=NAMES)
    messages = _without_emptied(messages, context)
    messages = _place_instructions(messages, context)
    adapter = Adapter(conversation, context)
    adapter.tool_settings()
    if adapter.settings.max_tokens is None:
        limit = DEFAULT_MAX_TOKENS + (adapter.settings.thinking_budget or 0)
        adapter.set("max_tokens", limit, "Messages requires a token limit, and none was set.")
    _sampling_for_version(adapter)
    _output(adapter)
    _caching_and_tier(adapter)
    if adapter.settings.thinking_display in ("auto", "concise", "detailed"):
        adapter.set("thinking_display", "summarized", "Messages has one kind of summary.")
    if adapter.settings.thinking is None and adapter.settings.thinking_display and adapter.settings.effort != "none":
        adapter.set("thinking", "adaptive", "`display` goes with a thinking type.")
    if facts:
        adapter.cap("max_tokens", facts.max_output)
        _thinking(adapter, facts)
        if adapter.settings.thinking == "enabled" and _is_loop_without_thinking(messages):
            because = "A thinking budget cannot start in the middle of a tool loop."
            adapter.drop("thinking", "thinking_budget", "thinking_display", because=because)
        _sampling(adapter, facts)
        _forced_tool(adapter, facts)
        _stops_and_user(adapter)
        messages = _prefill(messages, adapter, facts)
        if adapter.settings.output_format:
            messages = _without_citations(messages, context)
    return conversation.replace(messages=messages, settings=adapter.settings)


def _without_emptied(messages: list[Message], context: WriteContext) -> list[Message]:
    """Leave out the messages that have no parts left. It comes early, as it changes which are neighbours."""
    if messages and messages[-1].role == "user" and not messages[-1].parts:
        context.problem("Nothing of the last message can be sent. Add text to it.")
    emptied = [message for message in messages if not message.parts and not message.extra]
    for message in emptied:
        context.leave_out(message)
    return [message for message in messages if message.parts or message.extra] if emptied else messages


def _is_loop_without_thinking(messages: list[Message]) -> bool:
    """Whether the history ends inside a tool loop whose first turn has no thinking."""
    opening: list[Part] = []
    for message in reversed(messages):
        if message.role == "user" and not any(isinstance(part, ToolResult) for part in message.parts):
            break
        if message.role == "assistant":
            opening = message.parts
    return any(isinstance(part, ToolCall) for part in opening) and not isinstance(opening[0], Thinking)


def _place_instructions(messages: list[Message], context: WriteContext) -> list[Message]:
    """Move system messages into the system prompt.

    A later one stays where it is if the model takes it there: after a user's turn, and before no other.
    """
    facts = context.target.facts
    prompt: list[Message] = []
    turns: list[Message] = []
    for index, message in enumerate(messages):
        if message.role not in ("system", "developer"):
            turns.append(message)
            continue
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
    return prompt + turns


def _prefill(messages: list[Message], adapter: Adapter, facts: Model) -> list[Message]:
    """Drop or trim a prefill that the model would refuse.

    Only text and thinking are a prefill. A turn that holds server tool blocks is a paused one being resumed.
    """
    obstacle = constraints.prefill_obstacle(facts, adapter.settings.output_format, adapter.settings.thinking)
    while messages and messages[-1].role == "assistant":
        last = messages[-1]
        if not all(isinstance(part, Text | Thinking) for part in last.parts):
            break
        if obstacle:
            when = "" if obstacle == "model" else " with an output schema or thinking"
            adapter.context.dropped(last.key, f"{facts.id} refuses a last assistant message{when}. Add a user message.")
            messages = messages[:-1]
            continue
        end = last.parts[-1] if last.parts else None
        if isinstance(end, Text) and end.text != end.text.rstrip():
            adapter.context.changed(end.key, "A prefill may not end in white space, so that is trimmed.")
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


def _output(adapter: Adapter) -> None:
    adapter.tidy_output()
    if adapter.settings.output_format == "json_object":
        adapter.drop(
            "output_format", because="Messages has no JSON mode. Give a schema, or ask for JSON in the prompt."
        )
    elif adapter.settings.output_format == "text":
        adapter.drop("output_format", because="Messages has no name for plain text, which is its default.")
    elif obstacle := adapter.output_schema(STRICT):
        adapter.drop("output_format", *SCHEMA_SETTINGS, because=f"An output schema on Messages cannot be {obstacle}.")
    elif adapter.settings.output_format and not adapter.settings.output_strict:
        adapter.context.changed("output_format", "Messages always holds the reply strictly to its schema.")


def _without_citations(messages: list[Message], context: WriteContext) -> list[Message]:
    def plain(part: Part) -> Part:
        if isinstance(part, Document) and part.citable:
            context.dropped(part.key, "Messages cannot cite documents in a reply that follows a schema.", "citable")
            return replace(part, citable=None)
        return replace(part, content=[*map(plain, part.content)]) if isinstance(part, ToolResult) else part

    return [replace(message, parts=[*map(plain, message.parts)]) for message in messages]


def _caching_and_tier(adapter: Adapter) -> None:
    settings = adapter.settings
    if settings.cache_mode != "implicit":
        adapter.drop("cache_mode", "cache_ttl", because="Messages caches only at breakpoints unless asked for more.")
    if settings.cache_ttl not in (None, *CACHE_LIFETIMES):
        adapter.drop("cache_ttl", because=f"Messages has no cache lifetime of {settings.cache_ttl}.")
    if settings.service_tier not in (None, *SERVICE_TIERS.values()):
        adapter.drop("service_tier", because=f"Messages has no `{settings.service_tier}` tier.")


def _thinking(adapter: Adapter, facts: Model) -> None:
    settings = adapter.settings
    if settings.effort == "none" and settings.thinking is None and any(off in facts.thinking for off in THINKING_OFF):
        adapter.drop("effort", because="Messages has no effort `none`; thinking is turned off instead.")
        adapter.set("thinking", "disabled", "This is how Messages says effort `none`.")
    adapter.nearest_effort()
    if wanted := settings.thinking:
        if nearest := constraints.nearest_thinking(facts, wanted):
            adapter.set("thinking", nearest, f"{adapter.model} has no `{wanted}` thinking; `{nearest}` is the nearest.")
        else:
            adapter.drop("thinking", because=f"{adapter.model} cannot stop thinking.")
    if settings.thinking == "enabled":
        _budget(adapter)
    else:
        adapter.drop("thinking_budget", because="Only `enabled` thinking takes a budget.")
    if settings.thinking in (None, *THINKING_OFF):
        adapter.drop("thinking_display", because="There is no thinking to display with these settings.")
    if reason := constraints.effort_refusal(adapter.model, facts, settings.thinking, settings.effort):
        adapter.set("effort", constraints.MAX_EFFORT_WITHOUT_THINKING, reason)


def _budget(adapter: Adapter) -> None:
    budget = constraints.nearest_budget(adapter.settings.thinking_budget, adapter.settings.max_tokens or 0)
    if budget is None:
        adapter.drop("thinking", "thinking_budget", because=f"Thinking needs a token limit above {MIN_BUDGET:,}.")
    else:
        adapter.set("thinking_budget", budget, f"Thinking needs a budget from {MIN_BUDGET:,} to below the token limit.")


def _sampling_for_version(adapter: Adapter) -> None:
    """Drop the sampling settings if the model or the API version refuses them.

    The version's rule also holds for Claude models that the catalog does not know yet.
    """
    version = adapter.context.target.api_version or ANTHROPIC_VERSIONS[0]
    if adapter.facts and not adapter.facts.sampling:
        adapter.drop(*SAMPLING, because=f"{adapter.model} refuses {{name}}.")
    elif constraints.version_refuses_sampling(version) and adapter.model.startswith("claude-"):
        remedy = f"Version {ANTHROPIC_VERSIONS[-1]} takes it on Claude 4.6 and older."
        adapter.drop(*SAMPLING, because=f"API version {version} refuses {{name}}. {remedy}")


def _sampling(adapter: Adapter, facts: Model) -> None:
    if adapter.settings.thinking in THINKING_ON:
        adapter.drop(*SAMPLING, because=f"{facts.id} refuses {{name}} while it thinks.")
    if reason := constraints.top_p_refusal(facts.id, adapter.settings.temperature, adapter.settings.top_p):
        adapter.drop("top_p", because=reason)
    adapter.cap("temperature", constraints.MAX_TEMPERATURE)


def _forced_tool(adapter: Adapter, facts: Model) -> None:
    if adapter.settings.tool_choice in (None, "auto", "none"):
        return
    obstacle = constraints.forced_tool_obstacle(facts, adapter.settings.thinking)
    if obstacle == "model":
        adapter.set(
            "tool_choice", "auto", f"{adapter.model} cannot be forced to call a tool. Ask for it in the prompt."
        )
    elif obstacle == "thinking":
        adapter.set("tool_choice", "auto", "A tool cannot be forced while thinking has a budget.")


def _stops_and_user(adapter: Adapter) -> None:
    settings = adapter.settings
    stops = settings.stop or []
    for index, stop in enumerate(stops):
        if not constraints.takes_stop(stop):
            path = str(index) if len(stops) > 1 else ""
            adapter.context.dropped("stop", "Anthropic refuses a stop sequence that is only white space.", path)
    settings.stop = [stop for stop in stops if constraints.takes_stop(stop)] or None
    if settings.user_id and not takes_user_id(settings.user_id):
        refused = f"an email address or over {MAX_USER_ID_LENGTH} characters"
        adapter.set(
            "user_id", hashed(settings.user_id), f"Anthropic refuses {refused} as a user id, so its hash is sent."
        )
