"""Fitting a message history to a provider: the steps that are the same in every dialect."""

from dataclasses import replace
from functools import cached_property

from playground.dialects.shared.names import Names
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


class Carrier:
    """Decides what goes in place of a part that came from another model or dialect."""

    def __init__(self, conversation: Conversation, context: WriteContext) -> None:
        self._conversation = conversation
        self._ledger = context

    @cached_property
    def _contexts(self) -> list[str]:
        return self._conversation.contexts()

    def carried(self, part: Part, position: int) -> list[Part]:
        """Return the part itself, its stand-ins, or nothing. `position` is the index of its message."""
        context = self._ledger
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
        elif type(part) is Audio and not context.round_trip and not self._hears(part):
            return self._transcript(part)
        return [part]

    def _refusal(self, thinking: Thinking, position: int) -> str | None:
        target = self._ledger.target
        if thinking.dialect != target.dialect or thinking.model not in (None, target.model):
            return "Thinking returns only to the model that wrote it."
        is_bound = thinking.context and target.facts and target.facts.binds_thinking
        if is_bound and thinking.context != self._contexts[position]:
            return f"{target.model} refuses its earlier thinking once anything before it has been edited."
        return None

    def _hears(self, audio: Audio) -> bool:
        target = self._ledger.target
        if audio.id:
            return target.dialect == "openai-chat" and (target.facts is None or target.facts.supports_audio_output)
        return target.facts.audio_input_api == target.dialect if target.facts else True

    def _transcript(self, audio: Audio) -> list[Part]:
        context, target = self._ledger, self._ledger.target
        reason = f"{target.model} takes no audio on {target.title}"
        if audio.transcript:
            context.changed(audio.key, f"{reason}, so its transcript is sent.")
            return [Text(audio.transcript, key=audio.key)]
        context.dropped(audio.key, f"{reason}.")
        if target.facts and target.facts.audio_input_api and not audio.id:
            context.shortfall(f"{reason}.")
        return []


def without_stale_thinking(conversation: Conversation, context: WriteContext) -> Conversation:
    """All that is done to a conversation on its way back to where it came from, since it may have been edited."""
    carrier, messages = Carrier(conversation, context), list(conversation.messages)
    for position, message in enumerate(messages):
        if any(type(part) is Thinking for part in message.parts):
            parts = [kept for part in message.parts for kept in carrier.carried(part, position)]
            messages[position] = replace(message, parts=parts)
    return conversation.replace(messages=messages)


def fit_history(conversation: Conversation, context: WriteContext, *, ids: Names, names: Names) -> list[Message]:
    """Give calls ids and names that fit, put results straight after their calls, and carry foreign parts over."""
    return _History(conversation, context, ids, names).fit(conversation.messages)


class _History:
    def __init__(self, conversation: Conversation, context: WriteContext, ids: Names, names: Names) -> None:
        self._carrier = Carrier(conversation, context)
        self._ledger = context
        self._ids = ids
        self._names = names
        self._used_ids: set[str] = set()
        self._waiting: dict[str, list[ToolCall]] = {}
        """Calls with no result yet, by the id that they came with."""
        self._opaque_calls: dict[str, Opaque] = {}
        self._fitted: list[Message] = []
        self._held: list[Message] = []
        """Messages that stand between calls and their results."""

    def fit(self, messages: list[Message]) -> list[Message]:
        for position, message in enumerate(messages):
            if self._waiting and message.role == "assistant" and not self._is_still_calling():
                self._abandon_calls()
            was_waiting = bool(self._waiting)
            parts = self._parts(message.parts, position)
            if parts != message.parts:
                message = replace(message, parts=parts)
            if not was_waiting:
                self._fitted.append(message)
            elif message.role == "assistant":
                self._join_to_calls(message)
            else:
                self._add_while_waiting(message)
        self._abandon_calls()
        return self._fitted

    def _is_still_calling(self) -> bool:
        """Whether nothing has come since the message with the calls."""
        return not self._held and self._fitted[-1].role == "assistant"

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
                adapted += self._carrier.carried(part, position)
        return adapted

    def _join_to_calls(self, message: Message) -> None:
        calling = self._fitted.pop()
        self._fitted.append(replace(calling, parts=[*calling.parts, *message.parts]))
        self._ledger.discard(message.extra, message.key)
        if message.parts:
            reason = "Joined to the message before it, so that results follow their calls."
            self._ledger.changed(message.parts[0].key, reason)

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
            self._fitted.append(message)
        else:
            if results:
                self._fitted.append(Message("tool", results, key=message.key))
            self._held.append(replace(message, parts=others))
        if not self._waiting:
            for held in self._held:
                self._ledger.changed(held.key, "Moved after the tool results, which must directly follow their calls.")
            self._release()

    def _release(self) -> None:
        self._fitted.extend(self._held)
        self._held.clear()

    def _abandon_calls(self) -> None:
        for calls in self._waiting.values():
            self._ledger.problem(f"The call to `{calls[0].name}` has no result. Add a tool result after it.")
        self._waiting.clear()
        self._release()

    def _call(self, call: ToolCall) -> ToolCall:
        given_id, used = call.id, self._used_ids
        if given_id in used or not self._ids.fits(given_id):
            fault = "is used twice" if given_id in used else f"does not fit {self._ledger.target.title}"
            call = replace(call, id=next(new for new in self._ids.substitutes(given_id, len(used)) if new not in used))
            if given_id:
                self._ledger.changed(call.key, f"Rewrote a tool call id that {fault}.", "id")
            else:
                self._ledger.added(call.key, "A tool call needs an id.", "id")
        if not self._names.fits(call.name):
            call = replace(call, name=self._names.fitted(call.name))
            self._ledger.changed(call.key, f"Rewrote a tool name to fit {self._ledger.target.title}.", "name")
        used.add(call.id)
        self._waiting.setdefault(given_id, []).append(call)
        return call

    def _result(self, result: ToolResult, position: int) -> list[Part]:
        content: list[Part] = []
        for part in result.content:
            content += self._carrier.carried(part, position)
        if content != result.content:
            result = replace(result, content=content)
        calls = self._waiting.pop(result.call_id, None)
        if not calls:
            return self._unpaired(result)
        if len(calls) > 1:
            self._waiting[result.call_id] = calls[1:]
        if calls[0].id == result.call_id:
            return [result]
        note = self._ledger.changed if result.call_id else self._ledger.added
        note(result.key, "A tool result takes the new id of its call.", "call_id")
        return [replace(result, call_id=calls[0].id)]

    def _unpaired(self, result: ToolResult) -> list[Part]:
        call = self._opaque_calls.get(result.call_id)
        if call is None:
            self._ledger.problem(f"The tool result for `{result.call_id}` answers no call in the turn before it.")
        elif call.dialect != self._ledger.target.dialect:
            self._ledger.dropped(result.key, f"This result answers a `{call.name}`, which is not sent.")
            return []
        return [result]
