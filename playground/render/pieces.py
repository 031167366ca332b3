"""Cutting a long text into pieces that stay the same as it grows, so that a stream sends only its last one."""

import re
from collections.abc import Iterator

LINE_END = re.compile(r"\n")

PIECE_LENGTH = 2000


def cut(
    text: str, *, cuts_lines: bool, length: int = PIECE_LENGTH, boundary: re.Pattern[str] = LINE_END
) -> Iterator[tuple[str, str]]:
    """Yield each piece, with the CSS classes that join it to its neighbours.

    A piece ends at the first `boundary` past `length`. With `cuts_lines`, one that would be twice as long ends in
    mid-line, which shows as a line break and so is only for a text that is still growing.
    """
    start = 0
    while True:
        limit = start + 2 * length if cuts_lines else len(text)
        found = boundary.search(text, start + length, limit)
        end = found.end() if found else limit
        is_last = end >= len(text)
        classes = ["continued"] if start else []
        if not is_last:
            classes.append("goes-on")
        yield text[start:end], " ".join(classes)
        if is_last:
            return
        start = end
