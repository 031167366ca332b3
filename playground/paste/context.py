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
_UNESCAPED_NEWLINE = re.compile(r"(?<![\\^`])\n")
_HEADER_LINE = re.compile(r"\s*|[\w-]+: .*")
_HOST = re.compile(r"https?://(?:[^\s/@]{0,200}@)?([\w.-]+)[^\s\"']*$")
_HOST_HEADER = re.compile(r"^host: *([\w.-]+)", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(r"anthropic-version\W{1,12}(?:value\W{1,8})?(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_BETAS = re.compile(r"anthropic-beta\W{1,12}(?:value\W{1,8})?((?:[a-z\d-]+-\d{4}-?\d\d-?\d\d[, ]*)+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Context:
    """The API, host, version and betas that a body was sent with. None means that the text does not say."""

    dialect: DialectName | None = None
    host: str | None = None
    api_version: str | None = None
    betas: list[str] | None = None
    is_other_api: bool = False


def own_command(before: str) -> str:
    """Cut the text before a body down to what belongs to it: its command, its HTTP head, or else its own line."""
    lines = _UNESCAPED_NEWLINE.split(before)
    start = len(lines) - 1
    while start and _HEADER_LINE.fullmatch(lines[start]) and not _ENDPOINT.search(lines[start]):
        start -= 1
    if re.search(r"\b(POST|curl)\b", lines[start]):
        return "\n".join(lines[start:])
    return lines[-1]


def read_context(before: str, after: str = "") -> Context:
    """Read the context from the text before and after a body."""
    text = f"{before}\n{after}"
    endpoint = _nearest_endpoint(text, len(before))
    dialect = dialect_at(endpoint[0].replace(".", "/")) if endpoint else None
    url = _HOST.search(text, max(endpoint.start() - 300, 0), endpoint.end()) if endpoint else None
    host = url or _HOST_HEADER.search(text)
    versions = _VERSION.findall(text)
    betas = [beta for names in _BETAS.findall(text) for beta in names.replace(",", " ").split()]
    # Where the version header is shown, the beta header would be too.
    is_known = betas or (versions and "anthropic-beta" not in text.lower())
    return Context(
        dialect,
        host=host[1] if host else None,
        api_version=versions[-1] if versions else None,
        betas=betas if is_known else None,
        is_other_api=endpoint is not None and dialect is None,
    )


def _nearest_endpoint(text: str, body_start: int) -> re.Match[str] | None:
    """Find the last endpoint before the body, or else the first after it."""
    endpoints = list(_ENDPOINT.finditer(text))
    earlier = [endpoint for endpoint in endpoints if endpoint.start() < body_start]
    if earlier:
        return earlier[-1]
    return endpoints[0] if endpoints else None
