"""Reading the body of a request to one of the open routes."""

from starlette.requests import Request

from playground.model.errors import InputError
from playground.runs.capture import MAX_BODY_BYTES


async def read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise InputError(f"The body is over the limit of {MAX_BODY_BYTES // 10**6} MB.")
    return bytes(body)
