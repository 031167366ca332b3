"""What Messages takes, whatever the model. The writer keeps within these limits, and lint checks them."""

import re
from typing import Any

from playground.dialects.shared.names import Names
from playground.dialects.shared.schemas import FORMATS, StrictSubset

DEFAULT_MAX_TOKENS = 4096
"""Messages requires a token limit and has no default, so this one is ours."""
MIN_BUDGET = 1024
MAX_CACHE_MARKS = 4
MAX_USER_ID_LENGTH = 512
NAMES = Names(128)
IDS = Names(4096)

FIXED_SAMPLING_SINCE = "2026-10-21"
"""From this API version on, every model refuses the sampling settings."""
STRICT_ROLES_SINCE = "2026-10-21"
"""From this API version on, only the user gives documents, and only the assistant cites."""

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems"),
}


def _refused_when_strict(keyword: str, value: Any) -> bool:
    if keyword == "format":
        return value not in (*FORMATS, "uri")
    return keyword in _BOUNDS or (keyword == "minItems" and value not in (0, 1))


STRICT = StrictSubset(
    _refused_when_strict, optional_properties=True, recursion=False, any_root=True, bare_references=False
)


def takes_user_id(user_id: str) -> bool:
    return len(user_id) <= MAX_USER_ID_LENGTH and not _EMAIL.fullmatch(user_id)
