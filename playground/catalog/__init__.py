"""What each model accepts. A fact about a model stands here and nowhere else."""

import re

from playground.catalog.facts import EFFORTS, Model
from playground.catalog.models import MODELS
from playground.model.conversation import Vendor

__all__ = ["ANTHROPIC_VERSIONS", "EFFORTS", "Model", "Vendor", "current_models", "find", "find_at", "is_misspelling"]

ANTHROPIC_VERSIONS = ("2026-10-21", "2023-06-01")
"""Newest first."""

_BY_ID = {model.id: model for model in MODELS}
_SNAPSHOT_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")


def find(model_id: str) -> Model | None:
    """Return a model's facts, or None if it is unknown.

    A dated snapshot counts as its model. No other prefix does: `claude-opus-5-7` is not `claude-opus-5`.
    """
    return _BY_ID.get(_SNAPSHOT_DATE.sub("", model_id))


def find_at(vendor: Vendor, model_id: str) -> Model | None:
    """Return a model's facts if it is this vendor's own. A gateway to another's models has rules of its own."""
    facts = find(model_id)
    return facts if facts and facts.vendor == vendor else None


def current_models(vendor: Vendor) -> list[str]:
    """Return the ids of a vendor's models that have no date of retirement."""
    return [model.id for model in MODELS if model.vendor == vendor and not model.retires]


def is_misspelling(given: str, model_id: str) -> bool:
    """Whether a name differs from a model's id in nothing but capitals and punctuation."""
    return _letters(given) == _letters(model_id)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name[:100].lower()))
