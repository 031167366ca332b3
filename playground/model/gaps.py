"""How a body says that a log left something out. As a key, a gap stands for any number of fields."""

MARK = "<missing: "


def gap(what: str) -> str:
    return f"{MARK}{' '.join(what.split())[:60]}>"


def has_gap(value: object) -> bool:
    return isinstance(value, str) and MARK in value
