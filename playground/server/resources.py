"""What a page fetches by itself: exact bodies to copy and download, news of its streams, and parts of its views."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from playground.model.conversation import new_key

_resources: WeakValueDictionary[str, Resource] = WeakValueDictionary()


class Resource(ABC):
    """Bytes at a URL of their own. They are served for as long as a page holds on to this object."""

    def __init__(self) -> None:
        self._key = new_key()
        _resources[self._key] = self

    @property
    def url(self) -> str:
        return f"/resources/{self._key}"

    @abstractmethod
    def read(self, query: Mapping[str, str]) -> bytes:
        """Return the bytes. This runs on a worker thread and outside any page, so it may wait, but it cannot draw."""

    def withdraw(self) -> None:
        _resources.pop(self._key, None)


class Download(Resource):
    """A file's bytes, or a function that makes them."""

    data: bytes | Callable[[], bytes] = b""

    def read(self, query: Mapping[str, str]) -> bytes:
        return self.data() if callable(self.data) else self.data


def _serve(request: Request) -> Response:
    resource = _resources.get(request.path_params["key"])
    if resource is None:
        return PlainTextResponse("The page has changed since. Try again.", 404)
    data = resource.read(request.query_params)
    return Response(data, media_type="application/octet-stream", headers={"cache-control": "no-store"})


ROUTES = [Route("/resources/{key}", _serve)]
