"""A body under lint, with all that rules may ask about it."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from playground import catalog
from playground.dialects.shared.body_index import BodyIndex, ToolRef
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.request_schema import Mismatch, mismatches
from playground.model import gaps
from playground.model.jsontext import Json, Path, at, leaves, steps

_MAX_ALIKE = 256


@dataclass
class Pairing:
    """How a body's tool results match its calls."""

    unanswered: list[ToolRef]
    orphans: list[ToolRef]
    misplaced: list[tuple[ToolRef, ToolRef]]
    """Each call with the result that stands apart from it."""
    repeats: list[ToolRef]
    answers: dict[Path, ToolRef]
    """The result of each call, by the call's path."""


@dataclass
class LintContext:
    """A body under lint, with what rules ask about it. Each answer is worked out once."""

    body: Json
    dialect: Dialect
    api_version: str | None = None
    betas: list[str] | None = None

    @cached_property
    def model(self) -> str:
        model = self.body.get("model")
        return model if isinstance(model, str) else ""

    @cached_property
    def facts(self) -> catalog.Model | None:
        return catalog.find_at(self.dialect.vendor, self.model)

    @cached_property
    def index(self) -> BodyIndex:
        return self.dialect.index(self.body)

    @cached_property
    def mismatches(self) -> list[Mismatch]:
        return [found for found in mismatches(self.body, self.dialect.request_schema) if found.kind != "tolerated"]

    @cached_property
    def encoded(self) -> bytes:
        """The body as JSON text, without its large media."""
        return self.index.abridged(lambda _: "")

    @cached_property
    def gaps(self) -> list[tuple[Path, str]]:
        """The places at which the paste left something out, each with the text that marks it."""
        if gaps.MARK.encode() not in self.encoded:
            return []
        texts = ((path, path[-1] if gaps.has_gap(path[-1]) else value) for path, value in leaves(self.body))
        return [(path, str(text)) for path, text in texts if gaps.has_gap(text)]

    @cached_property
    def shows_every_turn(self) -> bool:
        """Whether no gap hides a message, its content, or an id that pairs a call with its result."""
        history = self.dialect.messages_field
        pairing_fields = ("id", "call_id", "tool_call_id", "tool_use_id", "content", "tool_calls")
        return not any(
            path[0] == history and (isinstance(path[-1], int) or path[-1] in pairing_fields or gaps.has_gap(path[-1]))
            for path, _ in self.gaps
        )

    def get(self, *path: str | int) -> Any:
        return at(self.body, *path)

    def setting(self, name: str) -> tuple[Path, Any]:
        """Return the path of a neutral setting in this dialect, and its value. None means unset."""
        if name not in self.dialect.settings:
            return (), None
        pointer, _ = self.dialect.settings[name]
        path = tuple(steps(pointer))
        return path, self.get(*path)

    @cached_property
    def pairing(self) -> Pairing:
        pairing = Pairing([], [], [], [], {})
        calls: defaultdict[str, list[ToolRef]] = defaultdict(list)
        for made in self.index.calls:
            calls[made.id].append(made)
        answers = pairing.answers
        for result in self.index.results:
            earlier = calls.get(result.id, [])
            call = _call_of(result, earlier, answers)
            if call is None:
                pairing.orphans.append(result)
            elif call.path not in answers:
                answers[call.path] = result
                if call.round != result.round:
                    pairing.misplaced.append((call, result))
            elif answers[call.path].value.get("status") != "running":
                pairing.repeats.append(result)
        pairing.unanswered = [call for call in self.index.calls if call.path not in answers]
        return pairing


def _call_of(result: ToolRef, calls: list[ToolRef], answers: dict[Path, ToolRef]) -> ToolRef | None:
    """Return the call that a result answers, among the calls with its id.

    It is in the last round before the result: the first there that still waits, or else the first.
    """
    end = bisect(calls, result.path, key=lambda call: call.path)
    if end == 0:
        return None
    recent = calls[max(end - _MAX_ALIKE, 0) : end]
    in_last_round = [call for call in recent if call.round == recent[-1].round]
    return next((call for call in in_last_round if call.path not in answers), in_last_round[0])
