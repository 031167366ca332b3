"""The envelopes in which both vendors' batch APIs wrap a request."""

from dataclasses import replace
from typing import Any

from playground.dialects.api import convert
from playground.dialects.registry import dialect_at, dialect_named
from playground.dialects.shared.names import NameFormat
from playground.model.changes import Change, Conversion
from playground.model.conversation import DialectName
from playground.model.jsontext import Json, step

_ANTHROPIC_IDS = NameFormat(64)


def unwrap(line: Any) -> tuple[str, DialectName | None] | None:
    """The field of an envelope that holds its request, and that request's dialect if the envelope says."""
    match line:
        case {"custom_id": _, "params": dict()}:
            return "params", "anthropic"
        case {"custom_id": _, "body": dict()}:
            return "body", dialect_at(str(line.get("url")))
    return None


def new_envelope(custom_id: Any, dialect_name: str) -> Json:
    """Return the envelope for a request in this dialect, with an empty body."""
    dialect = dialect_named(dialect_name)
    if dialect.vendor == "anthropic":
        return {"custom_id": custom_id, "params": {}}
    return {"custom_id": custom_id, "method": "POST", "url": f"/v1{dialect.endpoint}", "body": {}}


def rewrapped(envelope: Json, body: Any) -> Json:
    """Return an envelope with another body in it."""
    field = "params" if isinstance(envelope.get("params"), dict) else "body"
    return envelope | {field: body}


def convert_line(line: Json, to: str, *, source: str | None, model: str | None, api_version: str | None) -> Conversion:
    """Convert a body, or an envelope with the body in it. Pointers lead through the envelope."""
    wrapped = unwrap(line)
    dialect = dialect_named(to)
    if wrapped is None:
        return convert(line, to, source=source, model=model, api_version=api_version)
    old, named_source = wrapped
    new = "params" if dialect.vendor == "anthropic" else "body"
    inner = convert(line[old], to, source=source or named_source, model=model, api_version=api_version)
    changes = [replace(c, source=_under(old, c.source), target=_under(new, c.target)) for c in inner.changes]
    envelope = new_envelope(line["custom_id"], to)
    del envelope[new]  # the body comes last
    if new == "params" and not (isinstance(line["custom_id"], str) and _ANTHROPIC_IDS.fits(line["custom_id"])):
        envelope["custom_id"] = _ANTHROPIC_IDS.repaired(str(line["custom_id"]))
        changes.append(
            Change("changed", "/custom_id", "/custom_id", "Rewrote a `custom_id` to fit Anthropic's batches.")
        )
    for name in [name for name in line if name not in ("custom_id", "method", "url", old)]:
        if old == new:
            envelope[name] = line[name]
        else:
            changes.append(Change("dropped", step(name), None, f"The envelope's `{name}` has no counterpart."))
    return Conversion(envelope | {new: inner.body}, changes, inner.problems)


def _under(name: str, pointer: str | None) -> str | None:
    return None if pointer is None else f"/{name}{pointer}"
