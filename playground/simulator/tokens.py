"""The simulator's token counts. A streamed piece counts as a token."""

import math

from playground.dialects.shared.sse import pieces
from playground.model.conversation import (
    Conversation,
    Message,
    Opaque,
    Part,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
)
from playground.model.jsontext import Json, encode
from playground.model.reply import Usage

_PER_ATTACHMENT = 800
_PER_BLOCK = 20
_RIVALS = (" the", " a", " and", ",", " to", " it", " of", ".")


def count(parts: list[Part]) -> int:
    total = 0
    for part in parts:
        if isinstance(part, Text | Thinking):
            total += len(pieces(part.text))
        elif isinstance(part, ToolCall):
            total += 1 + len(pieces(part.arguments_text))
        elif isinstance(part, ToolResult):
            total += count(part.content)
        else:
            total += _PER_BLOCK if isinstance(part, Opaque) else _PER_ATTACHMENT
    return total


def prompt(conversation: Conversation, messages: list[Message] | None = None) -> int:
    tools = [(tool.name, tool.description, tool.parameters) for tool in conversation.tools if isinstance(tool, Tool)]
    said = conversation.messages if messages is None else messages
    return len(encode(tools)) // 4 + sum(3 + count(message.parts) for message in said)


def usage(conversation: Conversation, output: list[Part]) -> Usage:
    """Make up a reply's usage. What is marked for caching counts as read if a reply followed it, else as written."""
    messages = conversation.messages
    ends = [number for number, message in enumerate(messages, 1) if any(part.cache for part in message.parts)]
    if any(tool.cache for tool in conversation.tools):
        ends.append(0)
    replies = [index for index, message in enumerate(messages) if message.role == "assistant"]
    if conversation.settings.cache_mode == "implicit":
        ends += [*replies[-1:], len(messages)]

    def cached(ends: list[int]) -> int:
        return prompt(conversation, messages[: max(ends)]) if ends else 0

    read = cached([end for end in ends if replies and end <= replies[-1]])
    thinking = count([part for part in output if isinstance(part, Thinking)])
    return Usage(prompt(conversation), count(output), read, cached(ends) - read, thinking)


def logprobs(text: str, alternatives: int) -> list[Json]:
    """Make up probabilities, in which a longer word is less likely."""

    def entry(token: str, probability: float) -> Json:
        return {"token": token, "logprob": round(math.log(probability), 4), "bytes": [*token.encode(errors="replace")]}

    tokens = []
    for token in pieces(text):
        chance = 0.99 - 0.07 * min(len(token.strip()), 9)
        rivals = [rival for rival in _RIVALS if rival != token]
        ranked = [entry(token, chance), *(entry(rival, (1 - chance) / 2**n) for n, rival in enumerate(rivals, 1))]
        tokens.append(ranked[0] | {"top_logprobs": ranked[:alternatives]})
    return tokens
