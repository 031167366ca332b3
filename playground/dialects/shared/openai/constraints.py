"""What both of OpenAI's APIs refuse. The writers keep within these constraints, and lint checks them."""

from playground.catalog import Model
from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.schemas import FORMATS, StrictSubset
from playground.model.jsontext import Json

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

SAMPLING_WHILE_REASONING: Json = {"temperature": 1, "top_p": 1}
"""The only value that each of these may have while a model reasons."""
CHAT_SAMPLING_WHILE_REASONING = SAMPLING_WHILE_REASONING | {
    "frequency_penalty": 0,
    "presence_penalty": 0,
    "logit_bias": {},
    "logprobs": False,
}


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
