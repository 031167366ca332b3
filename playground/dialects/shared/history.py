"""Fitting a message history to a provider: the steps that are the same in every dialect."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from playground.dialects.shared.ledger import Ledger
from playground.model.conversation import Conversation, Message, Part, Thinking, ToolCall, ToolResult, fingerprint


class Names:
    """What a dialect allows as a tool's name or a call's id."""

    def __init__(self, longest: int, characters: str = "a-zA-Z0-9_-") -> None:
        self._longest = longest
        self._stray = re.compile(f"[^{characters}]")
        self.fits = re.compile(f"[{characters}]{{1,{longest}}}").fullmatch

    def substitutes(self, name: str) -> Iterator[str]:
        """Each ends in a hash of the name, so names that differ only in stray characters stay distinct."""
        stem = self._stray.sub("_", name)[: self._longest - 9]
        return (f"{stem}_{fingerprint(ascii((name, attempt)).encode())[:8]}" for attempt in count())

    def fitted(self, name: str) -> str:
        return name if self.fits(name) else next(self.substitutes(name))


def fit_history(conversation: Conversation, ledger: Ledger, *, ids: Names, names: Names) -> list[Message]:
    """Give calls ids and names that fit, put results straight after their calls, and drop foreign thinking."""
    history = _History(conversation, ledger, ids, names)
    for position, message in enumerate(conversation.messages):
        history.add(position, message)
    return history.close()


class _History:
    def __init__(self, conversation: Conversation, ledger: Ledger, ids: Names, names: Names) -> None:
        self._conversation = conversation
        self._ledger = ledger
        self._ids = ids
        self._names = names
        self._contexts: list[str] = []
        self._used_ids: set[str] = set()
        self._waiting: dict[str, deque[ToolCall]] = {}
        """Calls with no result yet, by the id that they came with."""
        self._fitted: list[Message] = []
        self._held: list[Message] = []
        """Messages that stand between calls and their results."""

    def add(self, position: int, message: Message) -> None:
        was_waiting = bool(self._waiting)
        if was_waiting and message.role == "assistant" and (self._held or self._fitted[-1].role != "assistant"):
            self._abandon_calls()
            was_waiting = False
        parts: list[Part] = []
        for part in message.parts:
            if type(part) is ToolCall:
                parts.append(self._call(part))
            elif type(part) is ToolResult:
                parts.append(self._result(part))
            elif type(part) is not Thinking or self._keeps(part, position):
                parts.append(part)
        if parts != message.parts:
            message = replace(message, parts=parts)
        if was_waiting:
            self._add_while_waiting(message)
        else:
            self._fitted.append(message)

    def close(self) -> list[Message]:
        self._abandon_calls()
        return self._fitted

    def _add_while_waiting(self, message: Message) -> None:
        if message.role == "assistant":
            calling = self._fitted.pop()
            self._fitted.append(replace(calling, parts=[*calling.parts, *message.parts]))
            self._ledger.changed(message.key, "Joined to the message before it, so that results follow their calls.")
            return
        results = [part for part in message.parts if type(part) is ToolResult]
        if len(results) == len(message.parts) and results:
            self._fitted.append(message)
        elif not results:
            self._held.append(message)
        elif self._waiting or self._held or message.parts[: len(results)] != results:
            self._fitted.append(Message("tool", list(results), key=message.key))
            others: list[Part] = [part for part in message.parts if type(part) is not ToolResult]
            self._held.append(replace(message, parts=others))
        else:
            self._fitted.append(message)
        if not self._waiting and self._held:
            for held in self._held:
                self._ledger.changed(held.key, "Moved after the tool results, which must directly follow their calls.")
            self._release()

    def _release(self) -> None:
        self._fitted += self._held
        self._held.clear()

    def _abandon_calls(self) -> None:
        for calls in self._waiting.values():
            self._ledger.problem(f"The call to `{calls[0].name}` has no result. Add a tool result after it.")
        self._waiting.clear()
        self._release()

    def _call(self, call: ToolCall) -> ToolCall:
        given_id = call.id
        if given_id in self._used_ids or not self._ids.fits(given_id):
            fault = "is used twice" if given_id in self._used_ids else f"does not fit {self._ledger.target.title}"
            call = replace(call, id=next(new for new in self._ids.substitutes(given_id) if new not in self._used_ids))
            self._ledger.changed(call.key, f"Rewrote a tool call id that {fault}.", "id")
        if not self._names.fits(call.name):
            call = replace(call, name=self._names.fitted(call.name))
            self._ledger.changed(call.key, f"Rewrote a tool name to fit {self._ledger.target.title}.", "name")
        self._used_ids.add(call.id)
        self._waiting.setdefault(given_id, deque()).append(call)
        return call

    def _result(self, result: ToolResult) -> ToolResult:
        calls = self._waiting.get(result.call_id)
        if not calls:
            self._ledger.problem(f"The tool result for `{result.call_id}` answers no call in the turn before it.")
            return result
        call = calls.popleft()
        if not calls:
            del self._waiting[result.call_id]
        if call.id == result.call_id:
            return result
        self._ledger.changed(result.key, "Rewrote a tool result's id to match its call.", "call_id")
        return replace(result, call_id=call.id)

    def _keeps(self, thinking: Thinking, position: int) -> bool:
        target = self._ledger.target
        if thinking.dialect != target.dialect or thinking.model not in (None, target.model):
            self._ledger.dropped(thinking.key, "Thinking returns only to the model that wrote it.")
            return False
        if thinking.context and target.facts and target.facts.binds_thinking:
            self._contexts = self._contexts or self._conversation.contexts()
            if thinking.context != self._contexts[position]:
                reason = f"{target.model} refuses its earlier thinking once anything before it has been edited."
                self._ledger.dropped(thinking.key, reason)
                return False
        return True
