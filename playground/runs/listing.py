"""Asking a server for its models, which also tests the connection."""

from urllib.parse import urlencode

from playground.model.errors import NetworkError
from playground.model.jsontext import Json, parse_object
from playground.model.reply import ProviderError
from playground.runs import urls
from playground.runs.advice import advice
from playground.runs.client import Client
from playground.runs.directory import Endpoint
from playground.runs.progress import Reading
from playground.runs.redaction import Redactor
from playground.runs.request import headers

_MOST_PAGES = 50
_SECONDS = 15


def list_models(client: Client, endpoint: Endpoint) -> list[str]:
    first = url = urls.below(endpoint.root, "/models")
    models: dict[str, None] = {}
    for _ in range(_MOST_PAGES):
        page = _page(client, endpoint, url)
        known = len(models)
        models |= {str(model["id"]): None for model in page["data"] if isinstance(model, dict) and "id" in model}
        if not page.get("has_more") or len(models) == known:
            break
        url = first + ("&" if "?" in first else "?") + urlencode({"after_id": page.get("last_id") or [*models][-1]})
    return list(models)


def _page(client: Client, endpoint: Endpoint, url: str) -> Json:
    attempt = client.get(url, headers(endpoint, url, None), Redactor(endpoint.credentials.secrets), _SECONDS)
    page = parse_object(attempt.body.decode(errors="replace"))
    if attempt.is_success and page is not None and "data" in page:
        return page | {"data": page["data"] if isinstance(page["data"], list) else []}  # Ollama says null for none
    reading = Reading(attempt, "openai-chat")  # errors are read alike in every dialect
    reading.catch_up()
    error = reading.reply.error or ProviderError("The answer is not a list of models.")
    status = f"HTTP {attempt.status}: " if attempt.status else ""
    remedy = advice(error, 404 if attempt.is_success else attempt.status)
    raise NetworkError(f"GET {url}\n{status}{error.message}\n{remedy}")
