"""From a place in a body to where it stands in the text."""

import json
import re
from bisect import bisect
from functools import cache
from itertools import accumulate

from playground.model.jsontext import steps

_BETWEEN = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


class Positions:
    """Where values start in a JSON text, which itself starts at some line and column of a file."""

    def __init__(self, text: str, line: int, column: int) -> None:
        self._text = text
        self._line = line
        self._column = column
        self._line_starts = [0, *accumulate(len(each) + 1 for each in text.split("\n"))]
        self._members = cache(self._read_members)

    def of(self, pointer: str) -> tuple[int, int]:
        """Return the line and the column of a pointer's place in the file."""
        offset = self._offset(pointer)
        line_index = bisect(self._line_starts, offset) - 1
        first_column = self._column if line_index == 0 else 1
        return self._line + line_index, first_column + offset - self._line_starts[line_index]

    def _offset(self, pointer: str) -> int:
        """Return where the member that a pointer leads to starts. Steps that the text lacks are skipped."""
        member_start = 0
        value_start = 0
        for name in steps(pointer):
            members = self._members(value_start)
            if name in members:
                member_start, value_start = members[name]
        return member_start

    def _read_members(self, start: int) -> dict[str, tuple[int, int]]:
        """Return where each member of the object or array at `start` begins, and where its value does."""
        text = self._text
        members: dict[str, tuple[int, int]] = {}
        if text[start] not in "[{":
            return members
        position = self._next(start + 1)
        while text[position] not in "]}":
            if text[start] == "{":
                name, key_end = _read_value(text, position)
                value_start = self._next(key_end)
            else:
                name = str(len(members))
                value_start = position
            members[name] = (position, value_start)
            _, value_end = _read_value(text, value_start)
            position = self._next(value_end)
        return members

    def _next(self, position: int) -> int:
        """Skip spaces, commas and colons."""
        between = _BETWEEN.match(self._text, position)
        return between.end() if between else position
