"""The simulator's reply to a conversation."""

from dataclasses import replace

from playground.dialects.shared.schema_check import faults
from playground.dialects.shared.sse import pieces
from playground.model.conversation import (
    Audio,
    Blob,
    Conversation,
    DialectName,
    Document,
    Image,
    Message,
    Part,
    Text,
    ToolCall,
    ToolResult,
    fingerprint,
)
from playground.model.jsontext import encode
from playground.model.reply import Choice, Reply, Stop
from playground.simulator import blocks, tokens
from playground.simulator.calls import Turn, text_of
from playground.simulator.sampling import sample

LABEL = "**Simulated reply.**"
SCRIPTED = "(Simulated)"
_MAX_QUOTED = 24
_CREATED = 1_798_761_600  # fixed, so that the same request gives the same bytes
_MAX_CHOICES = 128
_JSON = ("json_schema", "json_object")
_ID_PREFIXES = {
    "openai-chat": ("chatcmpl-", "call_"),
    "anthropic": ("msg_", "toolu_"),
    "openai-responses": ("resp_", "call_"),
}


def answer(conversation: Conversation, dialect: DialectName, model: str) -> Reply:
    seed = "simulated_" + fingerprint((conversation.contexts()[-1] + model).encode(errors="replace"))[:12]
    seeds = [seed, *(f"{seed}_{number}" for number in range(1, min(conversation.settings.n or 1, _MAX_CHOICES)))]
    choices = [_choice(conversation, dialect, each) for each in seeds]
    usage = tokens.usage(conversation, [part for choice in choices for part in choice.message.parts])
    return Reply(choices, usage, id=_ID_PREFIXES[dialect][0] + seed, model=model, created=_CREATED)


def _choice(conversation: Conversation, dialect: DialectName, seed: str) -> Choice:
    settings = conversation.settings
    turn = Turn(conversation, dialect)
    line, question = turn.line, _excerpt(turn.question)
    thought = f"{SCRIPTED} {line.thinking}" if line and line.thinking else f"Simulated thinking about: {question}"
    parts = blocks.thinking(conversation, dialect, thought, seed)
    if turn.calls:
        if (opening := _announcement(turn)) and settings.output_format not in _JSON:
            parts.append(Text(opening))
        for number, (name, given) in enumerate(turn.calls, 1):
            call_id = _ID_PREFIXES[dialect][1] + (seed if number == 1 else f"{seed}_{number}")
            parts.append(ToolCall(call_id, name, given, freeform=isinstance(given, str)))
    elif settings.output_format in _JSON:
        schema = settings.output_schema or {"const": {"simulated": True, "question": question}}
        is_scripted = line and not faults(line.text, schema)
        parts.append(Text(line.text if line and is_scripted else encode(sample(schema, turn.question)).decode()))
    elif line:
        parts.append(Text(f"{SCRIPTED} {line.text}", citations=blocks.quoted(conversation, line.quote)))
    else:
        parts += blocks.vendor_work(conversation, dialect, question, seed)
        parts += [Text(_recital(turn)), *blocks.cited(conversation, dialect, seed)]
    choice = _limited(parts, conversation)
    said = choice.message.parts
    for index, part in enumerate(said):
        if isinstance(part, Text) and settings.voice and index == 0:
            said[index] = blocks.speech(part.text, settings.audio_format, seed)
        elif isinstance(part, Text) and settings.logprobs:
            said[index] = replace(part, logprobs=tokens.logprobs(part.text, settings.top_logprobs or 0))
    return choice


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 300 else text[:300] + "…"


def _announcement(turn: Turn) -> str:
    """What is said before the calls."""
    if turn.line:
        return f"{SCRIPTED} {turn.line.text}" if turn.line.text else ""
    names = ", ".join(dict.fromkeys(f"`{name}`" for name, _ in turn.calls))
    return f"{LABEL} I will call {names} to answer that."


def _recital(turn: Turn) -> str:
    messages = turn.conversation.messages
    names = {part.id: part.name for message in messages for part in message.parts if isinstance(part, ToolCall)}
    paragraphs = [f"{LABEL} You asked:", f"> {_excerpt(turn.question)}"] if turn.question else [LABEL]
    for part in turn.parts[-_MAX_QUOTED:]:
        if isinstance(part, ToolResult):
            outcome = "failed with" if part.is_error else "returned"
            paragraphs += [f"`{names.get(part.call_id, 'A tool')}` {outcome}:", f"> {_excerpt(text_of(part.content))}"]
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
            if stops := [stop for stop in settings.stop or () if stop and stop in text]:
                sequence = min(stops, key=text.find)
                kept.append(replace(part, text=text.partition(sequence)[0]))
                return ended("stop_sequence", sequence)
            kept.append(replace(part, text=text))
        elif tokens.count([part]) <= budget:
            kept.append(part)
        if (budget := budget - tokens.count([part])) < 0:
            return ended("length")
    return ended("tool_calls" if isinstance(kept[-1], ToolCall) else "end")
