"""Where requests can go."""

import re
from dataclasses import dataclass, field

from playground.catalog import Vendor
from playground.model.errors import InputError
from playground.model.secret_text import without_scheme

SIMULATOR = "simulator"

PRESETS = {
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "vLLM": "http://localhost:8000/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "DeepSeek": "https://api.deepseek.com/v1",
    "Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
}

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_OWNED_HEADERS = ("host", "content-length", "transfer-encoding", "connection")


@dataclass(frozen=True, slots=True)
class VendorSetup:
    title: str
    base_url: str
    url_variable: str
    key_variables: tuple[str, ...]


VENDORS: dict[Vendor, VendorSetup] = {
    "openai": VendorSetup("OpenAI", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": VendorSetup(
        "Anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    ),
}


@dataclass(frozen=True, slots=True)
class Connection:
    """Holds no secret, so it may be stored and shown."""

    name: str
    vendor: Vendor | None = None
    """None for a compatible server."""
    base_url: str = ""
    """Empty for a vendor's own, or the one that its environment variable names."""
    organization: str = ""
    project: str = ""
    api_version: str = ""
    betas: str = ""
    secret_origin: str = ""
    """The origin that its credentials were saved for, if any were."""
    models: tuple[str, ...] = ()
    """What it listed when it was last tested."""
    is_removed: bool = False
    """A removed connection keeps its settings and its key, so that it can be restored."""

    @property
    def title(self) -> str:
        return VENDORS[self.vendor].title if self.vendor else "Simulator" if self.name == SIMULATOR else self.name


@dataclass(frozen=True, slots=True)
class Credentials:
    key: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Extra headers are treated as secrets, since they often are."""

    def __bool__(self) -> bool:
        return bool(self.key or self.headers)

    @property
    def secrets(self) -> list[str]:
        values = [value for _, value in self.headers]
        return [self.key, *values, *map(without_scheme, values)]


def header_value(value: str, what: str) -> str:
    value = value.strip()
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{what} holds a line break or a character outside ASCII, which a header cannot carry.")
    return value


def read_headers(text: str) -> tuple[tuple[str, str], ...]:
    headers = []
    for number, line in enumerate(text.splitlines(), 1):
        name, colon, value = (piece.strip() for piece in line.partition(":"))
        if not line.strip():
            continue
        if not colon or not _HEADER_NAME.fullmatch(name):
            raise InputError(f"Line {number} of the extra headers is not of the form `Name: value`.")
        if name.lower() in _OWNED_HEADERS:
            raise InputError(f"The header `{name}` belongs to HTTP itself and cannot be set.")
        headers.append((name.lower(), header_value(value, f"The header `{name}`")))
    return tuple(headers)
