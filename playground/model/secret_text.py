"""Secrets in plain text, and the placeholders and masks that stand in for them."""

import re
import secrets
from collections.abc import Callable, Iterable

from playground.model.jsontext import encode, parse_object

StandIn = Callable[[str], str]
"""A function that takes a secret, and returns what goes in its place."""

MASK = "********"
MIN_MASKED_LENGTH = 8
"""The shortest key that is masked. A shorter one is a dummy such as `ollama`, and masking it would damage text."""
PLACEHOLDER = re.compile(r"\$(PLAYGROUND_SECRET_[0-9A-F]{12})")
"""Stands for a secret that is filled in on sending. An environment variable of that name may hold the secret."""

_PLAIN_KINDS = ("page", "next", "continuation", "bos", "eos", "pad", "unk", "stop", "start", "end", "per", "first")
"""The kinds of `…_token` that are cursors or pieces of text."""
_NOT_AFTER_PLAIN_KIND = "".join(f"(?<!(?<![a-z]){kind}[_-])" for kind in _PLAIN_KINDS)
SECRET_NAME = (
    r"(?:authorization|password|passwd|secret|connection_?string"
    r"|(?:api|access|secret|private|subscription|embedding|account)[_-]?key(?:[_-]?id)?"
    r"|(?:authorization|auth|access|api|bearer|refresh|session|security|oauth)token|credentials?"
    rf"|(?<![a-z]){_NOT_AFTER_PLAIN_KIND}token)"
)
"""How the name of a secret ends."""
URL_NAME = r"server_?url|base_?url|api_?base|endpoint"
PUBLIC_HEADER = re.compile(
    r"accept.*|content-.*|user-agent|anthropic-(version|beta)|openai-beta|x-stainless-.*|x-simulator-.*", re.IGNORECASE
)

_ALONE_MASK = re.compile(r"\*(?<!\*\*)\*{7}(?!\*)")
_KEY_LIKE = re.compile(r"sk-(?:(?<![\w-]sk-)|(?<=\\[nrt]sk-))[\w-]{20,}", re.ASCII)
_VENDORS_PREFIX = re.compile(r"sk-(?:ant|proj|svcacct|admin|or)-")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{16}")
_SCHEME = re.compile(r"(?:bearer|basic|token) +", re.IGNORECASE)
_URL = re.compile(r"(\w+://)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(.*)", re.DOTALL)
_CUT_LOGIN = re.compile(r"[^:\[]*:\d*\D.*")  # no port looks like this, so the text ends before the `@`
_PARAMETER = re.compile(r"([?&#;]([^=&#]*)=)([^&#]*)")
_SECRET_PARAMETER = re.compile(r"key|token|secret|pass|pwd|auth|sig|code", re.IGNORECASE)

_QUOTED = r"""(?P<quote>\\?["'])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\\n]))*+)"""
"""A quoted value. It may lack its closing quote, as in a body that was cut off."""
_AFTER_NAME = r"""\\*["']?(?:,\s*\\?"value\\?")?\s*[:=]\s*"""
"""What stands between a name and its value. The optional part is how a HAR lists a header."""
_NAMED = re.compile(
    rf"{SECRET_NAME}{_AFTER_NAME}"
    rf"""(?:{_QUOTED}|(?:{_SCHEME.pattern})?(?P<bare>[^\s"'\\,&{{}}\[\]()]{{6,}}+))""",
    re.IGNORECASE,
)
_SERVERS_KEY = re.compile(rf"""["']key["']\s*:\s*{_QUOTED}""")
_HEADERS = re.compile(r"""(headers\\*["']?\s*[:=]\s*(?:\{|(?="[\w-]+"\s*:)))([^{}]*)""", re.IGNORECASE)
_SCHEMA_KEYWORDS = ("type", "description", "title")
_HEADER = re.compile(rf"""(?<![\w-])(?P<name>[\w-]++)\\*["']?\s*:\s*{_QUOTED}""")
_NAMED_URL = re.compile(rf"""(?P<name>{URL_NAME}|\burl){_AFTER_NAME}{_QUOTED}""", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"""://[^\s/:@"']*:(?P<value>[^\s/@"']+)@""")


def new_placeholder() -> str:
    return f"$PLAYGROUND_SECRET_{secrets.token_hex(6).upper()}"


def placeholder_names(body: bytes) -> list[str]:
    """List the names of the placeholders in a body, each once."""
    if b"$PLAYGROUND_SECRET_" not in body:
        return []
    return list(dict.fromkeys(PLACEHOLDER.findall(body.decode(errors="replace"))))


def filled_in(body: bytes, values: dict[str, str]) -> bytes:
    """Return a body with each placeholder replaced by its secret, escaped for the JSON string that it stands in."""
    for name, secret in values.items():
        body = body.replace(f"${name}".encode(), encode(secret)[1:-1])
    return body


def has_mask(text: str) -> bool:
    return bool(_ALONE_MASK.search(text))


def mask(_secret: str) -> str:
    return MASK


def without_keys(text: str) -> str:
    """Mask whatever has the form of an API key."""
    return replace_keys(text, mask)


def masked_text(text: str, known: Iterable[str] = ()) -> str:
    """Mask the secrets in any text, such as an error. `known` are the secrets of the request that it may quote."""
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= MIN_MASKED_LENGTH:
            text = text.replace(secret, MASK)
    return without_keys(replace_in_text(text, mask))


def secrets_in(text: str) -> list[str]:
    """List the secrets in any text."""
    found: list[str] = []

    def note(secret: str) -> str:
        found.append(secret)
        return MASK

    replace_keys(replace_in_text(text, note), note)
    return found


def replace_keys(text: str, stand_in: StandIn) -> str:
    """Replace what has the form of an API key: `sk-` and random characters, unlike the CSS class `sk-label-arrow`."""
    return _KEY_LIKE.sub(lambda found: stand_in(found[0]) if _is_key(found[0]) else found[0], text)


def _is_key(word: str) -> bool:
    return bool(_VENDORS_PREFIX.match(word) or _UNBROKEN.search(word)) or not word.islower()


def without_scheme(value: str) -> str:
    """Return a header's value without a leading `Bearer` or the like."""
    scheme = _SCHEME.match(value)
    return value[scheme.end() :] if scheme else value


def replace_secret(value: str, stand_in: StandIn) -> str:
    """Replace a value that is a secret as a whole. A scheme such as `Bearer` stays, and so does a stand-in."""
    secret = without_scheme(value)
    if not secret or secret == MASK or PLACEHOLDER.search(secret):
        return value
    return value.removesuffix(secret) + stand_in(secret)


def replace_in_url(url: str, stand_in: StandIn) -> str:
    """Replace a URL's password, any long random step of its path, and the values in its query that may be secret."""

    def step(text: str) -> str:
        return replace_secret(text, stand_in) if _is_random(text) else text

    def parameter(found: re.Match[str]) -> str:
        is_secret = _SECRET_PARAMETER.search(found[2]) or _is_random(found[3])
        return found[1] + replace_secret(found[3], stand_in) if is_secret else found[0]

    parts = _URL.fullmatch(url)
    if parts is None:
        return url
    scheme, login, host, path, query = parts.groups()
    if login is not None:
        host = f"{_replace_in_login(login, stand_in)}@{host}"
    elif _CUT_LOGIN.fullmatch(host):
        host = _replace_in_login(host, stand_in)
    path = "/".join(map(step, path.split("/")))
    query = _PARAMETER.sub(parameter, query)
    return scheme + host + path + query


def _replace_in_login(login: str, stand_in: StandIn) -> str:
    user, colon, password = login.partition(":")
    return f"{user}:{replace_secret(password, stand_in)}" if colon else replace_secret(user, stand_in)


def _is_random(text: str) -> bool:
    return len(text) >= 16 and (any(map(str.isdigit, text)) or not text.islower())


def replace_in_text(text: str, stand_in: StandIn) -> str:
    """Replace the secrets in text that is not JSON, where only the name before one can show what it is."""

    def secret(found: re.Match[str]) -> str:
        return _with_value(found, replace_secret, stand_in)

    def header(found: re.Match[str]) -> str:
        is_public = PUBLIC_HEADER.fullmatch(found["name"]) or found["name"] in _SCHEMA_KEYWORDS
        return found[0] if is_public else secret(found)

    def url(found: re.Match[str]) -> str:
        is_server = found["name"].lower() != "url" or has_servers
        return _with_value(found, replace_in_url, stand_in) if is_server else found[0]

    has_servers = re.search(r"mcp_?servers|data_?sources", text, re.IGNORECASE)
    text = _NAMED_URL.sub(url, text)
    text = _PASSWORD_IN_URL.sub(secret, text)
    text = _HEADERS.sub(lambda found: found[1] + _HEADER.sub(header, found[2]), text)
    text = _NAMED.sub(secret, text)
    return _SERVERS_KEY.sub(secret, text) if has_servers else text


def _with_value(found: re.Match[str], replace: Callable[[str, StandIn], str], stand_in: StandIn) -> str:
    """Return a match with its value replaced. The secret is unescaped, since filling it in escapes it again."""
    group = "bare" if found["value"] is None else "value"
    value = replace(found[group], lambda secret: stand_in(_unescaped(secret)))
    before = found.string[found.start() : found.start(group)]
    after = found.string[found.end(group) : found.end()]
    return before + value + after


def _unescaped(text: str) -> str:
    holder = parse_object(f'{{"text": "{text}"}}')
    return str(holder["text"]) if holder else text
