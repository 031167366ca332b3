"""A request as a Python program."""

from typing import Any
from urllib.parse import parse_qsl

from playground.export.call import Call, Secret
from playground.export.literals import Syntax, string

_PYTHON = Syntax("    ", repr, string, 'os.environ["{}"]')
_CLIENTS = {"openai": "OpenAI", "anthropic": "Anthropic"}
_SECONDS = 900  # given outright, since Anthropic's SDK refuses a high token limit under its default


def sdk(call: Call) -> str:
    dialect = call.dialect
    known = {name: value for name, value in call.body.items() if name in dialect.fields}
    unknown = {name: value for name, value in call.body.items() if name not in dialect.fields}
    method = f"client{dialect.endpoint.replace('/', '.')}.create"
    code = (
        f"client = {_call(_CLIENTS[dialect.vendor], _client_options(call))}\n"
        f"response = {_call(method, known | ({'extra_body': unknown} if unknown else {}))}\n"
    )
    code += (
        "for event in response:\n    print(event.to_json(indent=None))"
        if call.is_stream
        else "print(response.to_json())"
    )
    return _program(call, f"from {dialect.vendor} import {_CLIENTS[dialect.vendor]}", code)


def _client_options(call: Call) -> dict[str, Any]:
    """A key is always given, or the SDK would send its vendor's key from the environment to whatever server this is."""
    headers = {name: value for name, value in call.headers.items() if name != "content-type"}
    api_key: Secret | str = "none"
    if isinstance(bearer := headers.get("authorization"), Secret) and bearer.prefix:
        api_key = Secret(bearer.variable)
        del headers["authorization"]
    address, _, query = call.url.partition("?")
    root = address.removesuffix(call.dialect.endpoint)
    options = {
        "api_key": api_key,
        "base_url": root.removesuffix("/v1") if call.dialect.vendor == "anthropic" else root,
        "default_headers": headers,
        "default_query": dict(parse_qsl(query)),
        "timeout": None if call.is_stream else _SECONDS,
    }
    return {name: value for name, value in options.items() if value}


def httpx(call: Call) -> str:
    options = {"url": call.url, "headers": call.headers, "json": call.body, "timeout": _SECONDS}
    if call.is_stream:
        opening = _call("httpx.stream", {"method": "POST"} | options)
        code = f"with {opening} as response:\n    for text in response.iter_text():\n"
        code += '        print(text, end="", flush=True)'
    else:
        code = f"response = {_call('httpx.post', options)}\nprint(response.text)"
    return _program(call, "import httpx", code)


def _call(function: str, arguments: dict[str, Any]) -> str:
    return _PYTHON.listed(
        f"{function}(", [f"{name}={_PYTHON.literal(value, 1)}" for name, value in arguments.items()], ")"
    )


def _program(call: Call, imports: str, code: str) -> str:
    standard = "import os\n\n" if "os.environ[" in code else ""
    return f"{call.comment('#')}{standard}{imports}\n\n{code}\n"
