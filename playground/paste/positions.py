"""From a place in a body to where it stands in the text."""

import json
import re
from bisect import bisect
from functools import cache
from itertools import accumulate

from playground.model.jsontext import steps

_BETWEEN = re.compile(r"[\s,:]*")
_skip = json.JSONDecoder().raw_decode


class Positions:
    """Where values start in a JSON text, which itself starts at some line and column of a file."""

    def __init__(self, text: str, line: int, column: int) -> None:
        self._text = text
        self._line = line
        self._column = column
        self._line_starts = [0, *accumulate(len(each) + 1 for each in text.split("\n"))]
        self._members = cache(self._read_members)

    def of(self, pointer: str) -> tuple[int, int]:
        """The line and the column in the file."""
        offset = self._offset(pointer)
        down = bisect(self._line_starts, offset) - 1
        return self._line + down, offset - self._line_starts[down] + (1 if down else self._column)

    def _offset(self, pointer: str) -> int:
        shown = start = 0
        for name in steps(pointer):
            shown, start = self._members(start).get(name, (shown, start))
        return shown

    def _read_members(self, start: int) -> dict[str, tuple[int, int]]:
        """Where each member's key starts, and where its value does."""
        text, members = self._text, dict[str, tuple[int, int]]()
        position = self._next(start + 1)
        while text[start] in "[{" and text[position] not in "]}":
            name, after = _skip(text, position) if text[start] == "{" else (str(len(members)), position)
            members[name] = position, (value := self._next(after))
            position = self._next(_skip(text, value)[1])
        return members

    def _next(self, position: int) -> int:
        return found.end() if (found := _BETWEEN.match(self._text, position)) else position
