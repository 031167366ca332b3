"""A prepared request as the code exporters need it: each secret becomes the name of an environment variable."""

import re

from playground.connections.connection import SIMULATOR_PACE_HEADER, Endpoint
from playground.dialects.registry import DIALECTS
from playground.export import Call, Secret
from playground.providers.registry import PROVIDERS
from playground.runs.prepared import PreparedRequest


def as_call(prepared: PreparedRequest) -> Call:
    endpoint = prepared.endpoint
    provider = endpoint.provider
    headers: dict[str, str | Secret] = {"content-type": "application/json"}
    headers |= {name: value for name, value in endpoint.headers.items() if name != SIMULATOR_PACE_HEADER}
    if endpoint.credentials.key or endpoint.is_vendor:
        headers[provider.key_header] = Secret(_key_variable(endpoint), provider.key_prefix)
    for name, _ in endpoint.credentials.headers:
        headers[name] = Secret(_variable(f"header {name}"))
    remark = "This goes to the playground's simulator, so the reply is simulated." if endpoint.is_simulator else ""
    return Call(DIALECTS[prepared.dialect], provider, prepared.url, headers, prepared.conversion.body, remark)


def _key_variable(endpoint: Endpoint) -> str:
    """Return the variable to read the key from. Another server never gets a vendor's, whose key is not meant for it."""
    if endpoint.key_variable:
        return endpoint.key_variable
    if endpoint.is_vendor:
        return endpoint.provider.key_variables[0]
    variable = _variable(f"{endpoint.connection.name} api key")
    is_taken = any(variable in provider.key_variables for provider in PROVIDERS.values())
    return "CUSTOM_API_KEY" if is_taken or variable[0].isdigit() else variable


def _variable(words: str) -> str:
    return "_".join(re.findall(r"[A-Z0-9]+", words.upper()))
