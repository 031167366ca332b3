"""Adapting a message history to a provider."""

from dataclasses import replace
from functools import cached_property

from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import (
    Audio,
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


class PartAdapter:
    """Decides what goes in place of a part that came from another model or dialect."""

    def __init__(self, conversation: Conversation, context: WriteContext) -> None:
        self._conversation = conversation
        self._context = context

    @cached_property
    def _fingerprints(self) -> list[str]:
        return self._conversation.contexts()

    def adapt(self, part: Part, position: int) -> list[Part]:
        """Return the part itself, its stand-ins, or nothing. `position` is the index of its message."""
        context = self._context
        target = context.target
        if type(part) is Text:
            item = part.item
            if item and item.extra and item.extra.dialect != target.dialect:
                context.discard(item.extra, item.key)
                return [replace(part, item=None)]
        elif type(part) is Thinking:
            if reason := self._refusal(part, position):
                context.dropped(part.key, reason)
                return []
        elif type(part) is Opaque and part.stand_ins and part.dialect != target.dialect:
            context.dropped(part.key, f"{target.title} has no `{part.name}` block, so only its content is sent.")
            return [stand_in for stand_in in part.stand_ins if not isinstance(stand_in, Tool)]
        elif type(part) is Audio and not context.round_trip and not self._takes_audio(part):
            return self._transcript(part)
        return [part]

    def _refusal(self, thinking: Thinking, position: int) -> str | None:
        target = self._context.target
        if thinking.dialect != target.dialect or thinking.model not in (None, target.model):
            return "Thinking returns only to the model that wrote it."
        is_bound = thinking.context and target.facts and target.facts.binds_thinking
        if is_bound and thinking.context != self._fingerprints[position]:
            return f"{target.model} refuses its earlier thinking once anything before it has been edited."
        return None

    def _takes_audio(self, audio: Audio) -> bool:
        target = self._context.target
        if audio.id:
            return target.dialect == "openai-chat" and (target.facts is None or target.facts.supports_audio_output)
        return target.facts.audio_input_api == target.dialect if target.facts else True

    def _transcript(self, audio: Audio) -> list[Part]:
        context = self._context
        target = self._context.target
        reason = f"{target.model} takes no audio on {target.title}"
        if audio.transcript:
            context.changed(audio.key, f"{reason}, so its transcript is sent.")
            return [Text(audio.transcript, key=audio.key)]
        context.dropped(audio.key, f"{reason}.")
        if target.facts and target.facts.audio_input_api and not audio.id:
            context.needs_other_api(f"{reason}.")
        return []


def without_stale_thinking(conversation: Conversation, context: WriteContext) -> Conversation:
    """Drop the thinking that an edit has invalidated.

    Nothing else is done to a conversation that goes back to the dialect and model that it was read from.
    """
    part_adapter = PartAdapter(conversation, context)
    messages = list(conversation.messages)
    for position, message in enumerate(messages):
        if any(type(part) is Thinking for part in message.parts):
            parts = [kept for part in message.parts for kept in part_adapter.adapt(part, position)]
            messages[position] = replace(message, parts=parts)
    return conversation.replace(messages=messages)


def adapt_history(
    conversation: Conversation, context: WriteContext, *, ids: NameFormat, names: NameFormat
) -> list[Message]:
    """Give calls valid ids and names, put results straight after their calls, and replace foreign parts."""
    return _History(conversation, context, ids, names).adapt(conversation.messages)


class _History:
    """One pass over the messages, which pairs each tool result with its call."""

    def __init__(self, conversation: Conversation, context: WriteContext, ids: NameFormat, names: NameFormat) -> None:
        self._part_adapter = PartAdapter(conversation, context)
        self._context = context
        self._ids = ids
        self._names = names
        self._used_ids: set[str] = set()
        self._waiting: dict[str, list[ToolCall]] = {}
        """Calls with no result yet, by the id that they came with."""
        self._opaque_calls: dict[str, Opaque] = {}
        self._adapted: list[Message] = []
        self._held: list[Message] = []
        """Messages that stand between calls and their results."""

    def adapt(self, messages: list[Message]) -> list[Message]:
        for position, message in enumerate(messages):
            if self._waiting and message.role == "assistant" and not self._is_still_calling():
                self._abandon_calls()
            was_waiting = bool(self._waiting)
            parts = self._parts(message.parts, position)
            if parts != message.parts:
                message = replace(message, parts=parts)
            if not was_waiting:
                self._adapted.append(message)
            elif message.role == "assistant":
                self._join_to_calls(message)
            else:
                self._add_while_waiting(message)
        self._abandon_calls()
        return self._adapted

    def _is_still_calling(self) -> bool:
        """Whether nothing has come since the message with the calls."""
        return not self._held and self._adapted[-1].role == "assistant"

    def _parts(self, parts: list[Part], position: int) -> list[Part]:
        adapted: list[Part] = []
        for part in parts:
            if type(part) is ToolCall:
                adapted.append(self._call(part))
            elif type(part) is ToolResult:
                adapted += self._result(part, position)
            else:
                if type(part) is Opaque and isinstance(part.wire, dict) and "call_id" in part.wire:
                    self._opaque_calls[str(part.wire["call_id"])] = part
                adapted += self._part_adapter.adapt(part, position)
        return adapted

    def _join_to_calls(self, message: Message) -> None:
        calling = self._adapted.pop()
        self._adapted.append(replace(calling, parts=[*calling.parts, *message.parts]))
        self._context.discard(message.extra, message.key)
        if message.parts:
            reason = "Joined to the message before it, so that results follow their calls."
            self._context.changed(message.parts[0].key, reason)

    def _add_while_waiting(self, message: Message) -> None:
        """Add a message's results now, and hold the rest of it until every call has its result."""
        results: list[Part] = []
        others: list[Part] = []
        for part in message.parts:
            if type(part) is ToolResult:
                results.append(part)
            else:
                others.append(part)
        ends_the_wait = not self._waiting and not self._held
        if results and (not others or (ends_the_wait and message.parts[: len(results)] == results)):
            self._adapted.append(message)
        else:
            if results:
                self._adapted.append(Message("tool", results, key=message.key))
            self._held.append(replace(message, parts=others))
        if not self._waiting:
            for held in self._held:
                self._context.changed(held.key, "Moved after the tool results, which must directly follow their calls.")
            self._release()

    def _release(self) -> None:
        self._adapted.extend(self._held)
        self._held.clear()

    def _abandon_calls(self) -> None:
        for calls in self._waiting.values():
            self._context.problem(f"The call to `{calls[0].name}` has no result. Add a tool result after it.")
        self._waiting.clear()
        self._release()

    def _call(self, call: ToolCall) -> ToolCall:
        given_id = call.id
        used = self._used_ids
        if given_id in used or not self._ids.fits(given_id):
            flaw = "is used twice" if given_id in used else f"does not fit {self._context.target.title}"
            call = replace(call, id=next(new for new in self._ids.substitutes(given_id, len(used)) if new not in used))
            if given_id:
                self._context.changed(call.key, f"Rewrote a tool call id that {flaw}.", "id")
            else:
                self._context.added(call.key, "A tool call needs an id.", "id")
        if not self._names.fits(call.name):
            call = replace(call, name=self._names.repaired(call.name))
            self._context.changed(call.key, f"Rewrote a tool name to fit {self._context.target.title}.", "name")
        used.add(call.id)
        self._waiting.setdefault(given_id, []).append(call)
        return call

    def _result(self, result: ToolResult, position: int) -> list[Part]:
        content: list[Part] = []
        for part in result.content:
            content += self._part_adapter.adapt(part, position)
        if content != result.content:
            result = replace(result, content=content)
        calls = self._waiting.pop(result.call_id, None)
        if not calls:
            return self._unpaired(result)
        if len(calls) > 1:
            self._waiting[result.call_id] = calls[1:]
        if calls[0].id == result.call_id:
            return [result]
        note = self._context.changed if result.call_id else self._context.added
        note(result.key, "A tool result takes the new id of its call.", "call_id")
        return [replace(result, call_id=calls[0].id)]

    def _unpaired(self, result: ToolResult) -> list[Part]:
        call = self._opaque_calls.get(result.call_id)
        if call is None:
            self._context.problem(f"The tool result for `{result.call_id}` answers no call in the turn before it.")
        elif call.dialect != self._context.target.dialect:
            self._context.dropped(result.key, f"This result answers a `{call.name}`, which is not sent.")
            return []
        return [result]
