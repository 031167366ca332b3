"""Secrets that stand inside a request body, such as an MCP server's token, and the names that stand in for them."""

import re
import secrets
from typing import Any

PLACEHOLDER = re.compile(r'"\$(PLAYGROUND_SECRET_[0-9A-F]{12})"')
"""As it stands in JSON text. The name is also that of an environment variable that may hold the secret."""

_SECRET_NAME = re.compile(r"authorization(_token)?|(x-)?api[_-]?key|access_token|client_secret|password", re.IGNORECASE)
_SAID_OR_DESCRIBED = ("parameters", "input_schema", "schema", "input_examples", "arguments")


def hidden(value: Any, found: dict[str, str], *, is_secret: bool = False) -> Any:
    """A copy with a placeholder for each secret. The secrets go into `found`, by name."""
    if isinstance(value, str) and is_secret and value and not PLACEHOLDER.fullmatch(f'"{value}"'):
        name = f"PLAYGROUND_SECRET_{secrets.token_hex(6).upper()}"
        found[name] = value
        return f"${name}"
    if isinstance(value, list):
        return [hidden(item, found) for item in value]
    if not isinstance(value, dict) or str(value.get("type")).endswith("tool_use"):
        return value
    return {name: _field(name, item, value, found, is_secret) for name, item in value.items()}


def _field(name: str, item: Any, holder: dict[str, Any], found: dict[str, str], among_secrets: bool) -> Any:
    if name in _SAID_OR_DESCRIBED:
        return item
    is_named = name == "headers" or _SECRET_NAME.fullmatch(name) or (name == "value" and "domain" in holder)
    return hidden(item, found, is_secret=among_secrets or bool(is_named))
