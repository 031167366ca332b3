"""The providers that exist."""

import re
from urllib.parse import urlsplit

from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.gaps import has_gap
from playground.model.jsontext import Json
from playground.providers.anthropic import Anthropic
from playground.providers.openai import OpenAI
from playground.providers.provider import Provider

PROVIDERS: dict[str, Provider] = {provider.name: provider for provider in (OpenAI(), Anthropic())}

PRESETS = {
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "vLLM": "http://localhost:8000/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "DeepSeek": "https://api.deepseek.com/v1",
    "Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
}
"""The base URLs of compatible servers. These are reached in the way of each dialect's vendor."""


def register(provider: Provider) -> None:
    """Add a provider, with any dialect that it brings. Call this before the app starts."""
    PROVIDERS[provider.name] = provider
    DIALECTS.update({dialect.name: dialect for dialect in provider.dialects})


def vendor_of(dialect: DialectName) -> Provider:
    """Return the provider that defines a dialect."""
    return PROVIDERS[DIALECTS[dialect].vendor]


def sdk_variables(root: str, vendor: str | None = None) -> list[str]:
    """Return the `NAME=value` settings that point one provider's SDK at an API root, or every provider's."""
    chosen = [provider for provider in PROVIDERS.values() if vendor in (None, provider.name)]
    return [f"{provider.url_variable}={provider.sdk_base_url(root)}" for provider in chosen]


def is_vendors_host(host: str) -> bool:
    return any(provider.domain and host.lower().endswith(f".{provider.domain}") for provider in PROVIDERS.values())


def is_for_another_server(body: Json, dialect: DialectName, host: str | None) -> bool:
    """Return whether a request is for a compatible server. Its host tells, or else the name of its model."""
    if "anthropic_version" in body:  # a cloud's own endpoint
        return True
    if host is not None:
        return not is_vendors_host(host)
    model = body.get("model")
    vendor = PROVIDERS.get(DIALECTS[dialect].vendor)
    if not isinstance(model, str) or not model.strip() or has_gap(model) or not (vendor and vendor.model_names):
        return False
    patterns = [each.model_names for each in PROVIDERS.values() if each.model_names]
    return not re.match("|".join(patterns), model.strip(), re.IGNORECASE)


def host_of(url: str) -> str:
    """Return the host of a URL, which may lack its scheme."""
    try:
        host = urlsplit(url if "://" in url else f"//{url}").hostname
    except ValueError:
        host = None
    if not host:
        raise InputError("The URL has no host. Give one such as https://api.openai.com/v1/responses.")
    return host
