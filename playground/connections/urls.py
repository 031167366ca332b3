"""Base URLs as people type them."""

import re
from urllib.parse import parse_qsl, urlsplit

from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError

_LOCAL = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\]|[\w-]+(\.local)?)(:\d+)?(/|$)", re.IGNORECASE)
_DEFAULT_PORTS = {"http": 80, "https": 443}


def checked(typed: str) -> str:
    """Return a typed base URL in its plain form. A refusal never repeats the URL, which may hold a secret."""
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
    """Return a refused URL without its password and query."""
    return re.sub(r"(?<=//).*@|^[^/]*@|[?#].*", "", typed)


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port or _DEFAULT_PORTS[parts.scheme]}"
