"""Removing colours and margins: the prefixes that terminals, logs and quotations put before each line."""

import re

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TIMESTAMP = r"\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:[\d.,]+(?:Z|[+-][\d:]+)?\]?(?: +\[?[A-Z]{4,7}\]?:?)?"
_MARGIN = rf"(?:[\w.-]++ *+\| ?|[│┃] ?|>++ ?|{_TIMESTAMP} |\[[\w.:-]++\] )"
_HAS_MARGIN = re.compile(rf"^{_MARGIN}", re.MULTILINE)
_MARGINS = re.compile(rf"^{_MARGIN}|[│┃]$", re.MULTILINE)
_LONG_STRING = (
    r"[=:(,\[+]\s*+[rRbBuUfF]{0,2}(?s:"
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r"|`(?:[^`\\]++|\\.)++`)"
)
_LINES_OR_STRING = re.compile(rf"(?P<lines>^(?:{_MARGIN}.*+\n?)++)|{_LONG_STRING}", re.MULTILINE)
_GOES_ON = re.compile(r"""(?:[{(\[\\]|["'\]}],) *+[│┃]?$|\bdata: \{""", re.MULTILINE)
_MAX_MARGINS = 8


def with_plain_lines(text: str) -> str:
    """The text without a byte order mark, and with a line feed at the end of each line."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def without_margins(text: str) -> str:
    """The text without colours, and without the prefixes of its lines. A string in source code keeps its own lines."""
    text = _COLOURS.sub("", text)
    # One margin at a time, since removing the outer one may reveal a string.
    for _ in range(_MAX_MARGINS):
        if not _HAS_MARGIN.search(text):
            break
        cleared = _LINES_OR_STRING.sub(_cleared, text)
        if cleared == text:
            break
        text = cleared
    return text


def _cleared(match: re.Match[str]) -> str:
    """Remove the margins from a run of lines, but only if a literal or a stream spans several of them."""
    if match["lines"] and _GOES_ON.search(match[0]):
        return _MARGINS.sub("", match[0])
    return match[0]
