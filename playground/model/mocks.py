"""Stand-ins for a tool's results. They are data: nothing is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from playground.model import conditions
from playground.model.conversation import new_key
from playground.model.jsontext import Json, encode

_SLOT = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")
_SLOT_OR_STRING = re.compile(rf'{_SLOT.pattern}|"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True, slots=True)
class Mock:
    """A result for the calls whose arguments meet a condition."""

    result: str = ""
    """`{{city}}` stands for that argument, and `{{stops.0.name}}` for one inside another."""
    when: Json = field(default_factory=dict)
    """The arguments that it answers. Those that it does not name may be anything."""
    is_error: bool = False
    key: str = field(default_factory=new_key)

    @property
    def condition(self) -> str:
        """The condition as text, such as `city = "Paris"`. It is empty if there is none."""
        return conditions.written(self.when)

    def filled(self, arguments: Json) -> str:
        """Return the result with the arguments in its slots. One that is JSON stays JSON, whatever they hold."""

        def plain(slot: re.Match[str]) -> str:
            value = conditions.argument(arguments, slot[1])
            return value if isinstance(value, str) else encode(value).decode()

        def in_json(piece: re.Match[str]) -> str:
            if piece[1]:
                return encode(conditions.argument(arguments, piece[1])).decode()
            return _SLOT.sub(lambda slot: encode(plain(slot)).decode()[1:-1], piece[0])

        is_json = re.match(r'\s*(\{\s*"|\[\s*["{\[\d])', self.result)
        return _SLOT_OR_STRING.sub(in_json, self.result) if is_json else _SLOT.sub(plain, self.result)


def choose(mocks: Sequence[Mock], arguments: Json) -> Mock | None:
    """The first whose conditions hold. One with no conditions comes last, wherever it stands."""
    fitting = (mock for mock in mocks if conditions.holds(mock.when, arguments))
    return min(fitting, key=lambda mock: not mock.when, default=None)
