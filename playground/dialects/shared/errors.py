"""Error bodies, read from any server and written as OpenAI has them."""

from playground.model.jsontext import Json, encode
from playground.model.reply import ProviderError


def read_error(body: Json) -> ProviderError:
    """Read an error body. Both vendors nest the details under `error`; others put a string there, or nest nothing."""
    details = body["error"] if isinstance(body.get("error"), dict) else body
    message = details.get("message") or details.get("detail") or details.get("error") or body
    code = details.get("code")
    if isinstance(details.get("details"), dict):
        code = details["details"].get("error_code", code)
    kind = None if details.get("type") == "error" else details.get("type")
    kind = kind or details.get("status")
    text = message if isinstance(message, str) else encode(message).decode()[:2000]
    return ProviderError(text, _text(kind), _text(code), _text(details.get("param")), _text(body.get("request_id")))


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def write_openai_error(error: ProviderError) -> Json:
    return {"error": {"message": error.message, "type": error.type, "param": error.param, "code": error.code}}
