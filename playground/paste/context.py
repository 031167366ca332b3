"""What the text around a body says of it: the API, its version and its betas. No credential is ever taken."""

import re
from dataclasses import dataclass

from playground.dialects.registry import dialect_at
from playground.model.conversation import DialectName

_PATHS = "messages|responses|embeddings|moderations|speech|count_tokens|input_tokens"
_ENDPOINT = re.compile(
    rf"(?:/chat/completions|(?:/v\d\w*(?:/audio|/messages|/responses)?|\$\{{?\w+\}}?|%|/openai|/anthropic)/(?:{_PATHS}))(?![\w.-]|/\w)"
    rf"|\.(?:chat\.completions|{_PATHS})(?=\.(?:create|stream|parse)\b)"
)
_NOT_GOING_ON = re.compile(r"(?<![\\^`])\n")
_HEADER_LINE = re.compile(r"\s*|[\w-]+: .*")
_HOST = re.compile(r"https?://(?:[^\s/@]{0,200}@)?([\w.-]+)[^\s\"']*$")
_HOST_HEADER = re.compile(r"^host: *([\w.-]+)", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(r"anthropic-version\W{1,12}(?:value\W{1,8})?(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_BETAS = re.compile(r"anthropic-beta\W{1,12}(?:value\W{1,8})?((?:[a-z\d-]+-\d{4}-\d\d-\d\d[, ]*)+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Context:
    dialect: DialectName | None = None
    host: str | None = None
    api_version: str | None = None
    betas: list[str] | None = None
    is_other_api: bool = False


def own_command(before: str) -> str:
    """Of the text before a body, its own line, or the command or the HTTP head that it follows."""
    lines = _NOT_GOING_ON.split(before)
    start = len(lines) - 1
    while start and _HEADER_LINE.fullmatch(lines[start]) and not _ENDPOINT.search(lines[start]):
        start -= 1
    is_own = start == len(lines) - 1 or re.search(r"\b(POST|curl)\b", lines[start])
    return "\n".join(lines[start if is_own else -1 :])


def read_context(before: str, after: str = "") -> Context:
    """The last endpoint before the body counts, or else the first after it."""
    text = f"{before}\n{after}"
    endpoints = list(_ENDPOINT.finditer(text))
    endpoint = next(
        (found for found in reversed(endpoints) if found.start() < len(before)), next(iter(endpoints), None)
    )
    dialect = dialect_at(endpoint[0].replace(".", "/")) if endpoint else None
    url = _HOST.search(text, max(endpoint.start() - 300, 0), endpoint.end()) if endpoint else None
    host = url or _HOST_HEADER.search(text)
    versions = _VERSION.findall(text)
    betas = [beta for names in _BETAS.findall(text) for beta in names.replace(",", " ").split()]
    # Where the version header is shown, the beta header would be too.
    is_known = betas or (versions and "anthropic-beta" not in text.lower())
    return Context(
        dialect,
        host and host[1],
        versions[-1] if versions else None,
        betas if is_known else None,
        bool(endpoint and not dialect),
    )
