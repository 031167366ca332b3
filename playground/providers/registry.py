"""The providers that exist."""

from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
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
    return any(provider.domain and host.endswith(f".{provider.domain}") for provider in PROVIDERS.values())
