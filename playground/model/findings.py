"""What lint expects a provider to refuse, and how to fix it."""

from dataclasses import dataclass
from typing import Any, Literal

from playground.model.jsontext import Json, Path, pointer_to

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Fix:
    """An edit to a body that removes a finding."""

    title: str
    patch: list[Json]
    """JSON Patch operations. Each pointer leads into the body as it was, before any of them."""
    safe: bool
    """It neither invents nor deletes content."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem that lint found, and its place in the body."""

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
    """Return the JSON Patch operation that sets a field, or replaces an item of an array."""
    return {"op": "add" if path and isinstance(path[-1], str) else "replace", "path": pointer_to(path), "value": value}


def inserting(path: Path, value: Any) -> Json:
    """Return the JSON Patch operation that inserts an item into an array."""
    return {"op": "add", "path": pointer_to(path), "value": value}


def removing(path: Path) -> Json:
    """Return the JSON Patch operation that removes a field or an item."""
    return {"op": "remove", "path": pointer_to(path)}
