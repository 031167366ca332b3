"""What both of OpenAI's APIs refuse. The writers keep within these constraints, and lint checks them."""

from playground.catalog import Model
from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.schemas import FORMATS, StrictSubset

MAX_USER_ID_LENGTH = 128
NAMES = NameFormat(64)
ANY_ID = NameFormat(4096, r"\s\S")  # some compatible servers carry a signature in a call's id
STRICT = StrictSubset(
    lambda keyword, value: keyword in ("allOf", "default") or (keyword == "format" and value not in FORMATS),
    optional_properties=False,
    recursion=True,
    any_root=False,
    bare_references=True,
)

WHILE_NOT_REASONING = ("temperature", "top_p", "frequency_penalty", "presence_penalty", "logprobs", "top_logprobs")


def is_reasoning(facts: Model, effort: object) -> bool:
    """Whether the model reasons at this effort. None means that no effort is set."""
    return bool(facts.efforts) and (facts.reasons_by_default if effort is None else effort != "none")


def takes_user_id(user_id: str) -> bool:
    return len(user_id) <= MAX_USER_ID_LENGTH


def mentions_json(text: str) -> bool:
    """Whether a text has the word that JSON mode needs somewhere in the messages."""
    return "json" in text.lower()


def refuses_retention(facts: Model, retention: object) -> bool:
    """Whether the model refuses this `prompt_cache_retention`. Those with breakpoints have no `in_memory` cache."""
    return facts.cache_marks and retention == "in_memory"
