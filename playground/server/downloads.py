"""Bytes that a page fetches by itself: exact bodies for its copy and download buttons, and news of its streams."""

from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from playground.model.conversation import new_key


@dataclass
class Download:
    """Bytes at a URL of their own. They are served for as long as a page holds on to this object."""

    data: bytes | Callable[[], bytes]
    key: str = field(default_factory=new_key)

    def __post_init__(self) -> None:
        _downloads[self.key] = self

    def withdraw(self) -> None:
        _downloads.pop(self.key, None)

    @property
    def url(self) -> str:
        return f"/downloads/{self.key}"


_downloads: WeakValueDictionary[str, Download] = WeakValueDictionary()


def _serve(request: Request) -> Response:
    download = _downloads.get(request.path_params["key"])
    if download is None:
        return PlainTextResponse("The page has changed since. Try again.", 404)
    data = download.data() if callable(download.data) else download.data
    return Response(data, media_type="application/octet-stream", headers={"cache-control": "no-store"})


ROUTES = [Route("/downloads/{key}", _serve)]
