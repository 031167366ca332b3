"""A request as a Python program."""

from typing import Any
from urllib.parse import parse_qsl

from playground.export.call import Call, Secret
from playground.export.literals import Syntax, string

_PYTHON = Syntax("    ", repr, string, 'os.environ["{}"]')
_SECONDS = 900  # given outright, since an SDK may refuse a high token limit under its default


def sdk(call: Call) -> str:
    """Write a program on the provider's SDK, or on httpx if it has none."""
    library = call.provider.sdk
    if library is None:
        return httpx(call)
    arguments = {name: value for name, value in call.body.items() if name in call.dialect.fields}
    unknown = {name: value for name, value in call.body.items() if name not in call.dialect.fields}
    if unknown:
        arguments["extra_body"] = unknown
    method = f"client{call.dialect.endpoint.replace('/', '.')}.create"
    code = f"client = {_call(library.client, _client_options(call))}\nresponse = {_call(method, arguments)}\n"
    if call.is_stream:
        code += "for event in response:\n    print(event.to_json(indent=None))"
    else:
        code += "print(response.to_json())"
    return _program(call, f"from {library.module} import {library.client}", code)


def _client_options(call: Call) -> dict[str, Any]:
    """Return the arguments of the SDK's client.

    A key is always given, or the SDK would send its vendor's key from the environment to whatever server this is.
    """
    provider = call.provider
    headers = {name: value for name, value in call.headers.items() if name != "content-type"}
    api_key: Secret | str = "none"
    key = headers.get(provider.key_header)
    if isinstance(key, Secret) and key.prefix == provider.key_prefix:
        api_key = Secret(key.variable)
        del headers[provider.key_header]
    address, _, query = call.url.partition("?")
    options = {
        "api_key": api_key,
        "base_url": provider.sdk_base_url(address.removesuffix(call.dialect.endpoint)),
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
