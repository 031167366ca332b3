"""Short questions to a server: which models it has, which also tests the connection, and how long a prompt is."""

from collections.abc import Callable
from concurrent.futures import Future

from playground.connections.connection import Endpoint
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError, NetworkError
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import ProviderError
from playground.model.secret_text import filled_in
from playground.providers.provider import below
from playground.runs.advice import advice
from playground.runs.background_loop import BackgroundLoop
from playground.runs.parsed_run import ParsedAttempt
from playground.runs.prepared import PreparedRequest
from playground.runs.redaction import Redactor
from playground.runs.request import wire_headers

_MAX_PAGES = 50
_TIMEOUT_SECONDS = 15


def list_models(background: BackgroundLoop, endpoint: Endpoint) -> list[str]:
    provider = endpoint.provider
    models: list[str] = []
    after = None
    for _ in range(_MAX_PAGES):
        url = provider.models_url(endpoint.root, after)
        redactor = Redactor(endpoint.credentials.secrets)
        ids, after = _ask(background, endpoint, url, None, redactor, provider.read_models, "a list of models")
        new = [model for model in dict.fromkeys(ids) if model not in models]
        models += new
        if after is None or not new:
            break
    return models


def count_tokens(background: BackgroundLoop, prepared: PreparedRequest) -> Future[int]:
    """Start asking the server how many input tokens a request has."""
    return background.in_thread(lambda: _count_tokens(background, prepared))


def _count_tokens(background: BackgroundLoop, prepared: PreparedRequest) -> int:
    dialect = DIALECTS[prepared.dialect]
    if dialect.counting is None:
        raise InputError(f"{dialect.title} has no way to count tokens.")
    path, fields = dialect.counting
    outgoing = prepared.outgoing()
    outgoing.check()
    counted = {name: value for name, value in prepared.conversion.body.items() if name in fields}
    body = filled_in(encode(counted), outgoing.secrets)
    url = below(prepared.endpoint.root, path)
    return _ask(background, prepared.endpoint, url, body, outgoing.redactor(), _read_count, "a count of tokens")


def _read_count(answer: Json) -> int | None:
    count = answer.get("input_tokens")
    return count if isinstance(count, int) else None


def _ask[T](
    background: BackgroundLoop,
    endpoint: Endpoint,
    url: str,
    body: bytes | None,
    redactor: Redactor,
    read: Callable[[Json], T | None],
    wanted: str,
) -> T:
    """Send a request, and return what `read` finds in the answer. An error calls that `wanted`."""
    attempt = background.fetch(url, wire_headers(endpoint, url, body), body, redactor, _TIMEOUT_SECONDS)
    answer = parse_object(attempt.text) if attempt.is_success else None
    found = None if answer is None else read(answer)
    if found is not None:
        return found
    parsed = ParsedAttempt(attempt, endpoint.provider.dialects[0].name)
    parsed.catch_up()
    error = parsed.reply.error or ProviderError(f"The answer is not {wanted}.")
    method = "GET" if body is None else "POST"
    status = f"HTTP {attempt.status}: " if attempt.status else ""
    remedy = advice(error, 404 if attempt.is_success else attempt.status)
    raise NetworkError(f"{method} {url}\n{status}{error.message}\n{remedy}")
