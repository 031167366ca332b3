"""What to do about a failed run."""

from playground.model.reply import ProviderError

_BY_TYPE = {
    "connection_error": "Check that the server is running, and its base URL on the Connections page.",
    "tls_error": (
        "If the server speaks plain HTTP, start its base URL with http://. If a proxy or your company signs its "
        "certificate, add that authority to the OS, or name its file in SSL_CERT_FILE."
    ),
    "timeout": "The server may be overloaded or out of reach. Try again, and turn streaming on for long replies.",
    "interrupted": "What had been saved of it is kept. Ask again.",
    "too_long": "Set a token limit.",
    "client_error": "Check the base URL, and any proxy or certificate settings in the environment.",
    "insufficient_quota": "The account is out of credit, which waiting will not cure. Check its billing page.",
    "enforced_spend_limit_reached": "The account has reached its monthly spending limit. Raise it in the console.",
    "model_not_found": "Choose another model. Test on the Connections page lists those that this key can use.",
}
_BY_STATUS = {
    400: "The server refused the request itself. Fix the field that the message names; Sent shows the body.",
    401: "The key is missing or wrong. Set it on the Connections page.",
    402: "The account cannot pay for this request. Check its billing page.",
    403: "This key may not do that. Check its permissions, and the organization and project.",
    404: "Check the model's name and the base URL. Test on the Connections page lists the models.",
    408: "The server gave up waiting. Try again.",
    409: "The request clashed with another. Try again.",
    413: "The request is too large. Remove or shrink images, or shorten the conversation.",
    429: "A rate limit was reached. Wait for its reset, or send less.",
}
CALLERS_KEY = "The key that your program sent is missing or wrong. Capture adds none."
CUT_STREAM = "A proxy or the server closed the connection early. What came before is kept. Try again."


def advice(error: ProviderError, status: int | None) -> str:
    if status is not None and 300 <= status < 400:
        return "Redirects are not followed, so that a key stays with its server. Use the new address as the base URL."
    if error.type == "html_page" and status not in (401, 413, 429):
        return "A web page came back, so a proxy or a gateway answered, not the API. Check the base URL and the proxy."
    if status is not None and status < 300 and error.type == "connection_error":
        return CUT_STREAM
    if known := _BY_TYPE.get(error.code or "") or _BY_TYPE.get(error.type or ""):
        return known
    if status is None or status < 300:
        return "The server failed after it had accepted the request. What came before is kept. Try again."
    if status >= 500:
        return "The fault is on the server's side, or it is overloaded. Try again in a while."
    return _BY_STATUS.get(status, _BY_STATUS[400])


def silence(*, has_output: bool) -> str:
    """Return what to do about a server that sends nothing."""
    if has_output:
        return "The model may be thinking, or the server has stalled. Wait, or press Stop, which keeps what has come."
    return "A model that is loading, or a reply that is not streamed, can take minutes. Wait, or press Stop."
