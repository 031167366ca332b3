"""Gaps: the `<missing: …>` strings that mark what a pasted log left out.

As a key, a gap stands for any number of fields.
"""

MARK = "<missing: "


def gap(what: str) -> str:
    """Return the gap for something that was left out, such as `<missing: [Object]>`."""
    one_line = " ".join(what.split())
    return f"{MARK}{one_line[:60]}>"


def has_gap(value: object) -> bool:
    return isinstance(value, str) and MARK in value
