"""A request as a curl command, for any POSIX shell."""

from shlex import quote

from playground.export.call import Call, Secret
from playground.model.jsontext import encode
from playground.model.secret_text import PLACEHOLDER

_MAX_ARGUMENT_LENGTH = 100_000  # Linux allows one argument 128 KB


def curl(call: Call) -> str:
    body = encode(call.body, indent=2)
    lines = [f"curl{' --no-buffer' if call.is_stream else ''} {quote(call.url)}"]
    lines += [f"-H {_header(name, value)}" for name, value in call.headers.items()]
    if len(body) <= _MAX_ARGUMENT_LENGTH:
        lines.append(f"--data-binary {_quoted(body.decode())}")
    else:
        lines = [f"printf %s {_quoted(body.decode())} | {lines[0]}", *lines[1:], "--data-binary @-"]
    return call.comment("#") + " \\\n  ".join(lines) + "\n"


def _header(name: str, value: str | Secret) -> str:
    if isinstance(value, Secret):
        return f'{quote(f"{name}: {value.prefix}")}"${value.variable}"'
    return quote(f"{name}: {value}")


def _quoted(body: str) -> str:
    """Quote a body. At each placeholder the single quotes break off, so that the shell fills in its variable."""
    return PLACEHOLDER.sub(lambda secret: f"'\"${secret[1]}\"'", quote(body))
