"""The simulator's reply to a conversation."""

import re
from dataclasses import replace

from playground.dialects.shared.sse import pieces
from playground.model.conversation import (
    Conversation,
    Dialect,
    Document,
    Image,
    Message,
    NamedTool,
    Part,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
    fingerprint,
)
from playground.model.jsontext import encode
from playground.model.reply import Choice, Reply, Stop, Usage
from playground.simulator.sampling import sample

LABEL = "**Simulated reply.**"
_CREATED = 1_798_761_600  # fixed, so that the same request gives the same bytes
_TOKENS_PER_ATTACHMENT = 800
_ID_PREFIXES = {"openai-chat": ("chatcmpl-", "call_"), "anthropic": ("msg_", "toolu_")}


def answer(conversation: Conversation, dialect: Dialect, model: str) -> Reply:
    seed = "simulated_" + fingerprint((conversation.contexts()[-1] + model).encode(errors="replace"))[:12]
    reply_prefix, call_prefix = _ID_PREFIXES[dialect]
    question = _question(conversation)
    parts: list[Part] = [*_thinking(conversation, dialect, question, seed)]
    if tool := _tool_to_call(conversation, question):
        arguments = sample(tool.parameters or {"type": "object"}, question)
        call = ToolCall(call_prefix + seed, tool.name, arguments if isinstance(arguments, dict) else {})
        parts += [Text(f"{LABEL} I will call `{tool.name}` to answer that."), call]
    else:
        parts.append(Text(_speech(conversation, question)))
    choice = _limited(parts, conversation)
    usage = Usage(_prompt_tokens(conversation), _tokens(choice.message.parts))
    return Reply([choice], usage, id=reply_prefix + seed, model=model, created=_CREATED)


def _text(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts if isinstance(part, Text))


def _question(conversation: Conversation) -> str:
    asked = (_text(message.parts) for message in reversed(conversation.messages) if message.role == "user")
    return next(filter(None, asked), "")


def _latest_parts(conversation: Conversation) -> list[Part]:
    """All that was said since the assistant last spoke."""
    parts: list[Part] = []
    for message in reversed(conversation.messages):
        if message.role == "assistant":
            break
        parts[:0] = message.parts
    return parts


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{4,}", text.lower()))


def _tool_to_call(conversation: Conversation, question: str) -> Tool | None:
    """Left to itself it opens with a call, and later calls again only for a question in a tool's own words."""
    tools = [tool for tool in conversation.tools if isinstance(tool, Tool)]
    choice = conversation.settings.tool_choice
    if not tools or choice == "none":
        return None
    if isinstance(choice, NamedTool):
        return next((tool for tool in tools if tool.name == choice.name), None)
    asked = _words(question)
    fit = {tool.key: len(asked & _words(f"{tool.name} {tool.description or ''}")) for tool in tools}
    best = max(tools, key=lambda tool: fit[tool.key])
    if choice == "required":
        return best
    if any(isinstance(part, ToolResult) for part in _latest_parts(conversation)):
        return None
    has_called = any(isinstance(part, ToolCall) for message in conversation.messages for part in message.parts)
    return best if fit[best.key] or not has_called else None


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 300 else text[:300] + "…"


def _speech(conversation: Conversation, question: str) -> str:
    latest = _latest_parts(conversation)
    names = {p.id: p.name for message in conversation.messages for p in message.parts if isinstance(p, ToolCall)}
    paragraphs = [f"{LABEL} You asked:" if question else LABEL]
    if question:
        paragraphs.append(f"> {_excerpt(question)}")
    for part in latest:
        if isinstance(part, ToolResult):
            outcome = "failed with" if part.is_error else "returned"
            paragraphs += [f"`{names.get(part.call_id, 'A tool')}` {outcome}:", f"> {_excerpt(_text(part.content))}"]
        elif isinstance(part, Image | Document):
            form = "a URL" if isinstance(part.source, str) else part.source.media_type
            paragraphs.append(f"I received the {part.kind} ({form}).")
    paragraphs.append("No model wrote this. Add a key on the Connections page to hear from a real one.")
    return "\n\n".join(paragraphs)


def _thinking(conversation: Conversation, dialect: Dialect, question: str, seed: str) -> list[Part]:
    settings = conversation.settings
    if dialect != "anthropic" or settings.thinking not in ("adaptive", "enabled"):
        return []
    text = "" if settings.thinking_display == "omitted" else f"Simulated thinking about: {_excerpt(question)}"
    return [Thinking(text, dialect, {"type": "thinking", "thinking": text, "signature": seed})]


def _limited(parts: list[Part], conversation: Conversation) -> Choice:
    """End the reply at a stop sequence or at the token limit."""
    settings = conversation.settings
    budget = _tokens(parts) if settings.max_tokens is None else settings.max_tokens
    kept: list[Part] = []

    def ended(stop: Stop, sequence: str | None = None) -> Choice:
        return Choice(Message("assistant", kept), stop, stop_sequence=sequence)

    for part in parts:
        if isinstance(part, Text):
            text = "".join(pieces(part.text)[: max(budget, 0)])
            if sequence := min(
                (stop for stop in settings.stop or () if stop and stop in text), key=text.find, default=""
            ):
                kept.append(replace(part, text=text.partition(sequence)[0]))
                return ended("stop_sequence", sequence)
            kept.append(replace(part, text=text))
        elif _tokens([part]) <= budget:
            kept.append(part)
        if (budget := budget - _tokens([part])) < 0:
            return ended("length")
    return ended("tool_calls" if isinstance(kept[-1], ToolCall) else "end")


def _tokens(parts: list[Part]) -> int:
    """A streamed piece counts as a token."""
    total = 0
    for part in parts:
        if isinstance(part, Text | Thinking):
            total += len(pieces(part.text))
        elif isinstance(part, ToolCall):
            total += 1 + len(pieces(part.arguments_text))
        elif isinstance(part, ToolResult):
            total += _tokens(part.content)
        elif isinstance(part, Image | Document):
            total += _TOKENS_PER_ATTACHMENT
    return total


def _prompt_tokens(conversation: Conversation) -> int:
    tools = [(tool.name, tool.description, tool.parameters) for tool in conversation.tools if isinstance(tool, Tool)]
    return len(encode(tools)) // 4 + sum(3 + _tokens(message.parts) for message in conversation.messages)
