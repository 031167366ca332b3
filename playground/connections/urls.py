"""Base URLs as people type them."""

import re
from urllib.parse import parse_qsl, urlsplit

from playground.dialects.registry import DIALECTS
from playground.dialects.shared.dialect import Dialect
from playground.model.errors import InputError

_LOCAL = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\]|[\w-]+(\.local)?)(:\d+)?(/|$)", re.IGNORECASE)
_VERSIONED = re.compile(r"/v\d+\w*(/|$)")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def checked(typed: str) -> str:
    """A base URL in its plain form. The message of a refusal never repeats the URL, which may hold a secret."""
    typed = typed.strip()
    if "://" not in typed:
        typed = ("http://" if _LOCAL.match(typed) else "https://") + typed
    try:
        url = urlsplit(typed)
        is_valid = url.scheme in _DEFAULT_PORTS and url.hostname and url.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"\s", typed) or not typed.isprintable():
        raise InputError("A base URL looks like https://host/v1 or http://localhost:11434.")
    if "@" in url.netloc or any(name != "api-version" for name, _ in parse_qsl(url.query, keep_blank_values=True)):
        raise InputError(
            "A base URL may hold no password, and no query other than `api-version`: "
            "it is shown and stored as plain text. Give secrets as the key or as extra headers."
        )
    path = url.path.rstrip("/")
    for dialect in DIALECTS.values():
        path = path.removesuffix(dialect.endpoint)
    return url._replace(path=path, fragment="").geturl()


def without_secrets(typed: str) -> str:
    return re.sub(r"(?<=//).*@|^[^/]*@|[?#].*", "", typed)


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port or _DEFAULT_PORTS[parts.scheme]}"


def api_root(base_url: str, dialect: Dialect, *, as_sdk: bool) -> str:
    """OpenAI's SDK never adds `/v1` and Anthropic's always does. A typed URL gets it where it is missing."""
    path = urlsplit(base_url).path
    if dialect.vendor == "anthropic":
        is_whole = path.endswith("/v1") and not as_sdk
    else:
        is_whole = as_sdk or bool(_VERSIONED.search(path))
    return base_url if is_whole else below(base_url, "/v1")


def below(url: str, path: str) -> str:
    head, mark, query = url.partition("?")
    return head + path + mark + query
