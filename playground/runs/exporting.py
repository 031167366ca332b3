"""A draft as the exporters need it: each secret becomes the name of an environment variable."""

import re

from playground.connections.connection import VENDORS
from playground.connections.registry import SIMULATOR_PACE_HEADER, Endpoint
from playground.dialects.registry import DIALECTS
from playground.export import Call, Secret
from playground.runs.request import PreparedRequest


def as_call(prepared: PreparedRequest) -> Call:
    endpoint, dialect = prepared.endpoint, DIALECTS[prepared.dialect]
    headers: dict[str, str | Secret] = {"content-type": "application/json"}
    headers |= {name: value for name, value in endpoint.headers.items() if name != SIMULATOR_PACE_HEADER}
    if endpoint.credentials.key or endpoint.is_vendor:
        variable = VENDORS[dialect.vendor].key_variables[0] if endpoint.is_vendor else _key_variable(endpoint)
        headers["authorization"] = Secret(endpoint.key_variable or variable, "Bearer ")
    headers |= {name: Secret(_variable(f"header {name}")) for name, _ in endpoint.credentials.headers}
    remark = "This goes to the playground's simulator, so the reply is simulated." if endpoint.is_simulator else ""
    return Call(dialect, prepared.url, headers, prepared.conversion.body, remark)


def _key_variable(endpoint: Endpoint) -> str:
    """Never a vendor's own variable, whose key is not meant for this server."""
    variable = _variable(f"{endpoint.connection.name} api key")
    is_taken = any(variable in setup.key_variables for setup in VENDORS.values())
    return "CUSTOM_API_KEY" if is_taken or variable[0].isdigit() else variable


def _variable(words: str) -> str:
    return "_".join(re.findall(r"[A-Z0-9]+", words.upper()))
