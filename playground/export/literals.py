"""JSON values as source code."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.export.call import Secret
from playground.model.secret_text import PLACEHOLDER

_WIDTH = 72


def string(text: str) -> str:
    """Write a string literal. JSON's escapes mean the same in Python and in TypeScript."""
    return json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace").decode()


@dataclass(frozen=True, slots=True)
class Syntax:
    """How a programming language writes JSON values."""

    indent: str
    constant: Callable[[Any], str]
    key: Callable[[str], str]
    variable: str
    """How an environment variable is read, with `{}` for its name."""

    def literal(self, value: Any, depth: int = 0) -> str:
        if isinstance(value, Secret):
            return (f"{string(value.prefix)} + " if value.prefix else "") + self.variable.format(value.variable)
        if isinstance(value, str):
            return self._string(value)
        if isinstance(value, dict):
            fields = [f"{self.key(name)}: {self.literal(item, depth + 1)}" for name, item in value.items()]
            return self.listed("{", fields, "}", depth)
        if isinstance(value, list):
            return self.listed("[", [self.literal(item, depth + 1) for item in value], "]", depth)
        return self.constant(value)

    def _string(self, text: str) -> str:
        """Write a string, with its environment variable in the place of each placeholder."""
        terms = []
        for number, piece in enumerate(PLACEHOLDER.split(text)):
            if piece:
                terms.append(self.variable.format(piece) if number % 2 else string(piece))
        return " + ".join(terms) or '""'

    def listed(self, opening: str, items: list[str], closing: str, depth: int = 0) -> str:
        if sum(len(item) + 2 for item in items) <= _WIDTH - len(self.indent) * depth:
            return opening + ", ".join(items) + closing
        lines = "".join(f"{self.indent * (depth + 1)}{item},\n" for item in items)
        return f"{opening}\n{lines}{self.indent * depth}{closing}"
