"""The simulator's reply to a conversation."""

import re
from dataclasses import replace

from playground.dialects.shared.sse import pieces
from playground.model.conversation import (
    Audio,
    Blob,
    Conversation,
    Dialect,
    Document,
    Image,
    Message,
    Part,
    Text,
    Tool,
    ToolCall,
    ToolResult,
    fingerprint,
)
from playground.model.jsontext import encode
from playground.model.reply import Choice, Reply, Stop
from playground.model.settings import NamedTool
from playground.simulator import blocks, tokens
from playground.simulator.sampling import sample

LABEL = "**Simulated reply.**"
_CREATED = 1_798_761_600  # fixed, so that the same request gives the same bytes
_MOST_CHOICES = 128
_JSON = ("json_schema", "json_object")
_ID_PREFIXES = {
    "openai-chat": ("chatcmpl-", "call_"),
    "anthropic": ("msg_", "toolu_"),
    "openai-responses": ("resp_", "call_"),
}


def answer(conversation: Conversation, dialect: Dialect, model: str) -> Reply:
    seed = "simulated_" + fingerprint((conversation.contexts()[-1] + model).encode(errors="replace"))[:12]
    seeds = [seed, *(f"{seed}_{number}" for number in range(1, min(conversation.settings.n or 1, _MOST_CHOICES)))]
    choices = [_choice(conversation, dialect, each) for each in seeds]
    usage = tokens.usage(conversation, [part for choice in choices for part in choice.message.parts])
    return Reply(choices, usage, id=_ID_PREFIXES[dialect][0] + seed, model=model, created=_CREATED)


def _choice(conversation: Conversation, dialect: Dialect, seed: str) -> Choice:
    settings, question = conversation.settings, _question(conversation)
    parts = blocks.thinking(conversation, dialect, _excerpt(question), seed)
    if tool := _tool_to_call(conversation, question):
        parts += [] if settings.output_format in _JSON else [Text(f"{LABEL} I will call `{tool.name}` to answer that.")]
        parts.append(_call(tool, _ID_PREFIXES[dialect][1] + seed, question))
    elif settings.output_format in _JSON:
        schema = settings.output_schema or {"const": {"simulated": True, "question": _excerpt(question)}}
        parts.append(Text(encode(sample(schema, question)).decode()))
    else:
        parts += blocks.vendor_work(conversation, dialect, _excerpt(question), seed)
        parts += [Text(_speech(conversation, question)), *blocks.cited(conversation, dialect, seed)]
    choice = _limited(parts, conversation)
    said = choice.message.parts
    for index, part in enumerate(said):
        if isinstance(part, Text) and settings.voice and index == 0:
            said[index] = blocks.speech(part.text, settings.audio_format, seed)
        elif isinstance(part, Text) and settings.logprobs:
            said[index] = replace(part, logprobs=tokens.logprobs(part.text, settings.top_logprobs or 0))
    return choice


def _call(tool: Tool, call_id: str, question: str) -> ToolCall:
    if tool.freeform is not None:
        return ToolCall(call_id, tool.name, _excerpt(question), freeform=True)
    arguments = sample(tool.parameters or {"type": "object"}, question)
    return ToolCall(call_id, tool.name, arguments if isinstance(arguments, dict) else {})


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
    allowed = conversation.settings.allowed_tools
    tools = [tool for tool in conversation.tools if isinstance(tool, Tool) and (not allowed or tool.name in allowed)]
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
        elif isinstance(part, Image | Document | Audio):
            form = part.source.media_type if isinstance(part.source, Blob) else "by reference"
            paragraphs.append(f"I received the {part.kind} ({form}).")
    paragraphs.append("No model wrote this. Add a key on the Connections page to hear from a real one.")
    return "\n\n".join(paragraphs)


def _limited(parts: list[Part], conversation: Conversation) -> Choice:
    """End the reply at a stop sequence or at the token limit."""
    settings = conversation.settings
    budget = tokens.count(parts) if settings.max_tokens is None else settings.max_tokens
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
        elif tokens.count([part]) <= budget:
            kept.append(part)
        if (budget := budget - tokens.count([part])) < 0:
            return ended("length")
    return ended("tool_calls" if isinstance(kept[-1], ToolCall) else "end")
