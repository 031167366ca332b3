"""The simulator's reply to a conversation."""

from dataclasses import replace

from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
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


def answer(conversation: Conversation, dialect_name: DialectName, model: str) -> Reply:
    """Make up a reply. It follows from the conversation and the model alone."""
    dialect = DIALECTS[dialect_name]
    seed = "simulated_" + fingerprint((conversation.contexts()[-1] + model).encode(errors="replace"))[:12]
    seeds = [seed, *(f"{seed}_{number}" for number in range(1, min(conversation.settings.n or 1, _MAX_CHOICES)))]
    choices = [_choice(conversation, dialect, each) for each in seeds]
    usage = tokens.usage(conversation, [part for choice in choices for part in choice.message.parts])
    return Reply(choices, usage, id=dialect.simulation.reply_id_prefix + seed, model=model, created=_CREATED)


def _choice(conversation: Conversation, dialect: Dialect, seed: str) -> Choice:
    settings = conversation.settings
    turn = Turn(conversation, dialect.name)
    parts = _calls(turn, dialect, seed) if turn.calls else _words(turn, dialect, seed)
    if thinking := dialect.simulation.thinking(settings, _thought(turn), seed):
        parts.insert(0, thinking)
    choice = _limited(parts, conversation)
    said = choice.message.parts
    for index, part in enumerate(said):
        if isinstance(part, Text) and settings.voice and index == 0:
            said[index] = blocks.speech(part.text, settings.audio_format, seed)
        elif isinstance(part, Text) and settings.logprobs:
            said[index] = replace(part, logprobs=tokens.logprobs(part.text, settings.top_logprobs or 0))
    return choice


def _thought(turn: Turn) -> str:
    if turn.line and turn.line.thinking:
        return f"{SCRIPTED} {turn.line.thinking}"
    return f"Simulated thinking about: {_excerpt(turn.question)}"


def _calls(turn: Turn, dialect: Dialect, seed: str) -> list[Part]:
    parts: list[Part] = []
    opening = _announcement(turn)
    if opening and turn.conversation.settings.output_format not in _JSON:
        parts.append(Text(opening))
    for number, (name, arguments) in enumerate(turn.calls, 1):
        call_id = dialect.simulation.call_id_prefix + (seed if number == 1 else f"{seed}_{number}")
        parts.append(ToolCall(call_id, name, arguments, freeform=isinstance(arguments, str)))
    return parts


def _words(turn: Turn, dialect: Dialect, seed: str) -> list[Part]:
    """Return a reply with no calls: JSON if that is asked for, or the script's line, or else a recital."""
    conversation = turn.conversation
    question = _excerpt(turn.question)
    line = turn.line
    if conversation.settings.output_format in _JSON:
        schema = conversation.settings.output_schema or {"const": {"simulated": True, "question": question}}
        if line and not faults(line.text, schema):
            return [Text(line.text)]
        return [Text(encode(sample(schema, turn.question)).decode())]
    if line:
        return [Text(f"{SCRIPTED} {line.text}", citations=blocks.citations_of(conversation, line.quote))]
    work = blocks.vendor_work(conversation, dialect, question, seed)
    return [*work, Text(_recital(turn)), *blocks.citing_sentences(conversation, seed)]


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 300 else text[:300] + "…"


def _announcement(turn: Turn) -> str:
    """Return what is said before the calls."""
    if turn.line:
        return f"{SCRIPTED} {turn.line.text}" if turn.line.text else ""
    names = ", ".join(dict.fromkeys(f"`{name}`" for name, _ in turn.calls))
    return f"{LABEL} I will call {names} to answer that."


def _recital(turn: Turn) -> str:
    """Return a text that repeats the question and whatever came with it."""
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
    if turn.has_withheld_tools and not any(isinstance(part, ToolCall) for part in turn.parts):
        paragraphs.append("I call a tool that may change something only if you name it in backticks, or force it.")
    paragraphs.append("No model wrote this. Add a key to hear from a real one.")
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
        budget -= tokens.count([part])
        if budget < 0:
            return ended("length")
    return ended("tool_calls" if isinstance(kept[-1], ToolCall) else "end")
