"""A body under lint, with all that rules may ask about it."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from playground import catalog
from playground.dialects.shared.outline import Link, Outline
from playground.dialects.shared.shapes import Mismatch, mismatches
from playground.dialects.shared.wire import Wire
from playground.model import gaps
from playground.model.jsontext import Json, Path, at, leaves, steps

_MOST_ALIKE = 256


@dataclass
class Pairing:
    unanswered: list[Link]
    orphans: list[Link]
    misplaced: list[tuple[Link, Link]]
    """Each call with the result that stands apart from it."""
    repeats: list[Link]
    answers: dict[Path, Link]
    """The result of each call, by the call's path."""


@dataclass
class Subject:
    body: Json
    wire: Wire
    api_version: str | None = None
    betas: list[str] | None = None

    @cached_property
    def model(self) -> str:
        return model if isinstance(model := self.body.get("model"), str) else ""

    @cached_property
    def facts(self) -> catalog.Model | None:
        facts = catalog.find(self.model)
        return facts if facts and facts.vendor == self.wire.vendor else None

    @cached_property
    def outline(self) -> Outline:
        return self.wire.outline(self.body)

    @cached_property
    def mismatches(self) -> list[Mismatch]:
        return [found for found in mismatches(self.body, self.wire.shape) if found.kind != "tolerated"]

    @cached_property
    def encoded(self) -> bytes:
        """Without its large media."""
        return self.outline.abridged(lambda _: "")

    @cached_property
    def gaps(self) -> list[tuple[Path, str]]:
        if gaps.MARK.encode() not in self.encoded:
            return []
        texts = ((path, path[-1] if gaps.has_gap(path[-1]) else value) for path, value in leaves(self.body))
        return [(path, str(text)) for path, text in texts if gaps.has_gap(text)]

    @cached_property
    def shows_every_turn(self) -> bool:
        history = self.wire.history
        links = ("id", "call_id", "tool_call_id", "tool_use_id", "content", "tool_calls")
        return not any(
            path[0] == history and (isinstance(path[-1], int) or path[-1] in links or gaps.has_gap(path[-1]))
            for path, _ in self.gaps
        )

    def get(self, *path: str | int) -> Any:
        return at(self.body, *path)

    def setting(self, name: str) -> tuple[Path, Any]:
        """Where this dialect has a neutral setting, and its value. None means unset."""
        spelled = self.outline.spelling.get(name)
        path = tuple(steps(spelled[0])) if spelled else ()
        return path, self.get(*path) if path else None

    @cached_property
    def pairing(self) -> Pairing:
        pairing = Pairing([], [], [], [], {})
        calls: defaultdict[str, list[Link]] = defaultdict(list)
        for made in self.outline.calls:
            calls[made.id].append(made)
        answers = pairing.answers
        for result in self.outline.results:
            earlier = calls.get(result.id, [])
            call = _call_of(result, earlier, answers)
            if call is None:
                pairing.orphans.append(result)
            elif (first := answers.setdefault(call.path, result)) is result:
                if call.round != result.round:
                    pairing.misplaced.append((call, result))
            elif first.value.get("status") != "running":
                pairing.repeats.append(result)
        pairing.unanswered = [call for call in self.outline.calls if call.path not in answers]
        return pairing


def _call_of(result: Link, calls: list[Link], answers: dict[Path, Link]) -> Link | None:
    """Of the calls that share an id, one in the last round before the result, and if possible one still waiting."""
    if len(calls) == 1:
        return calls[0] if calls[0].path < result.path else None
    end = bisect(calls, result.path, key=lambda call: call.path)
    latest = takewhile(
        lambda call: call.round == calls[end - 1].round, reversed(calls[max(end - _MOST_ALIKE, 0) : end])
    )
    return max(latest, key=lambda call: (call.path not in answers, -int(call.path[-1])), default=None)
