"""What lint expects a provider to refuse, and how to mend it."""

from dataclasses import dataclass
from typing import Any, Literal

from playground.model.jsontext import Json, Path, pointer_to

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    patch: list[Json]
    """JSON Patch operations. Each pointer leads into the body as it was, before any of them."""
    safe: bool
    """It neither invents nor deletes content."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    """`error` means that the vendor will refuse the request."""
    pointer: str
    message: str
    fix: Fix | None = None


def safe(title: str, *patch: Json) -> Fix:
    return Fix(title, list(patch), True)


def unsafe(title: str, *patch: Json) -> Fix:
    return Fix(title, list(patch), False)


def setting(path: Path, value: Any) -> Json:
    return {"op": "add" if path and isinstance(path[-1], str) else "replace", "path": pointer_to(path), "value": value}


def inserting(path: Path, value: Any) -> Json:
    return {"op": "add", "path": pointer_to(path), "value": value}


def removing(path: Path) -> Json:
    return {"op": "remove", "path": pointer_to(path)}
