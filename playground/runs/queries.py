"""Short questions to a server: which models it has, which also tests the connection, and how long a prompt is."""

from concurrent.futures import Future
from urllib.parse import urlencode

from playground.dialects.registry import WIRES
from playground.model.errors import InputError, NetworkError
from playground.model.jsontext import Json, encode, parse_object
from playground.model.reply import ProviderError
from playground.model.secret_text import filled_in
from playground.runs import urls
from playground.runs.advice import advice
from playground.runs.client import Client
from playground.runs.directory import Endpoint
from playground.runs.progress import Reading
from playground.runs.redaction import Redactor
from playground.runs.request import Draft, headers

_MOST_PAGES = 50
_SECONDS = 15


def list_models(client: Client, endpoint: Endpoint) -> list[str]:
    first = url = urls.below(endpoint.root, "/models")
    models: dict[str, None] = {}
    for _ in range(_MOST_PAGES):
        page = _ask(client, endpoint, url, None, Redactor(endpoint.credentials.secrets), "data")
        known = len(models)
        listed = page["data"] if isinstance(page["data"], list) else []  # Ollama says null for none
        models |= {str(model["id"]): None for model in listed if isinstance(model, dict) and "id" in model}
        if not page.get("has_more") or len(models) == known:
            break
        url = first + ("&" if "?" in first else "?") + urlencode({"after_id": page.get("last_id") or [*models][-1]})
    return list(models)


def count_tokens(client: Client, draft: Draft) -> Future[int]:
    """Start asking the server how many input tokens a request has."""
    return client.in_background(lambda: _count_tokens(client, draft))


def _count_tokens(client: Client, draft: Draft) -> int:
    wire = WIRES[draft.dialect]
    if wire.counting is None:
        raise InputError(f"{wire.title} has no way to count tokens.")
    path, fields = wire.counting
    body = encode({name: value for name, value in draft.conversion.body.items() if name in fields})
    url = urls.below(draft.endpoint.root, path)
    outgoing = draft.outgoing()
    outgoing.check()
    answer = _ask(client, draft.endpoint, url, filled_in(body, outgoing.secrets), outgoing.redactor(), "input_tokens")
    if not isinstance(count := answer["input_tokens"], int):
        raise NetworkError(f"POST {url}\nThe count is not a number.")
    return count


def _ask(client: Client, endpoint: Endpoint, url: str, body: bytes | None, redactor: Redactor, wanted: str) -> Json:
    attempt = client.fetch(url, headers(endpoint, url, body), body, redactor, _SECONDS)
    answer = parse_object(attempt.text)
    if attempt.is_success and answer is not None and wanted in answer:
        return answer
    reading = Reading(attempt, "openai-chat")  # errors are read alike in every dialect
    reading.catch_up()
    error = reading.reply.error or ProviderError(f"The answer has no `{wanted}`.")
    status = f"HTTP {attempt.status}: " if attempt.status else ""
    remedy = advice(error, 404 if attempt.is_success else attempt.status)
    raise NetworkError(f"{'GET' if body is None else 'POST'} {url}\n{status}{error.message}\n{remedy}")
