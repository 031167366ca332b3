"""Short questions to a server: which models it has, which also tests the connection, and how long a prompt is."""

from concurrent.futures import Future
from urllib.parse import urlencode

from playground.connections import urls
from playground.connections.registry import Endpoint
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError, NetworkError
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import ProviderError
from playground.model.secret_text import filled_in
from playground.runs.advice import advice
from playground.runs.background_loop import BackgroundLoop
from playground.runs.parsed_run import ParsedAttempt
from playground.runs.redaction import Redactor
from playground.runs.request import PreparedRequest, headers

_MAX_PAGES = 50
_SECONDS = 15


def list_models(background: BackgroundLoop, endpoint: Endpoint) -> list[str]:
    first = url = urls.below(endpoint.root, "/models")
    models: dict[str, None] = {}
    for _ in range(_MAX_PAGES):
        page = _ask(background, endpoint, url, None, Redactor(endpoint.credentials.secrets), "data")
        known = len(models)
        listed = page["data"] if isinstance(page["data"], list) else []  # Ollama says null for none
        models |= {str(model["id"]): None for model in listed if isinstance(model, dict) and "id" in model}
        if not page.get("has_more") or len(models) == known:
            break
        url = first + ("&" if "?" in first else "?") + urlencode({"after_id": page.get("last_id") or [*models][-1]})
    return list(models)


def count_tokens(background: BackgroundLoop, prepared: PreparedRequest) -> Future[int]:
    """Start asking the server how many input tokens a request has."""
    return background.in_background(lambda: _count_tokens(background, prepared))


def _count_tokens(background: BackgroundLoop, prepared: PreparedRequest) -> int:
    dialect = DIALECTS[prepared.dialect]
    if dialect.counting is None:
        raise InputError(f"{dialect.title} has no way to count tokens.")
    path, fields = dialect.counting
    body = encode({name: value for name, value in prepared.conversion.body.items() if name in fields})
    url = urls.below(prepared.endpoint.root, path)
    outgoing = prepared.outgoing()
    outgoing.check()
    answer = _ask(
        background, prepared.endpoint, url, filled_in(body, outgoing.secrets), outgoing.redactor(), "input_tokens"
    )
    if not isinstance(count := answer["input_tokens"], int):
        raise NetworkError(f"POST {url}\nThe count is not a number.")
    return count


def _ask(
    background: BackgroundLoop, endpoint: Endpoint, url: str, body: bytes | None, redactor: Redactor, wanted: str
) -> Json:
    attempt = background.fetch(url, headers(endpoint, url, body), body, redactor, _SECONDS)
    answer = parse_object(attempt.text)
    if attempt.is_success and answer is not None and wanted in answer:
        return answer
    parsed_attempt = ParsedAttempt(attempt, "openai-chat")  # errors are read alike in every dialect
    parsed_attempt.catch_up()
    error = parsed_attempt.reply.error or ProviderError(f"The answer has no `{wanted}`.")
    status = f"HTTP {attempt.status}: " if attempt.status else ""
    remedy = advice(error, 404 if attempt.is_success else attempt.status)
    raise NetworkError(f"{'GET' if body is None else 'POST'} {url}\n{status}{error.message}\n{remedy}")
