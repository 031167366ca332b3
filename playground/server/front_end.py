"""Streamlit's page and scripts. They are served without Streamlit, so that a browser can load them while it loads."""

from importlib.util import find_spec
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

_FOLDER = Path(str(getattr(find_spec("streamlit"), "origin", ""))).with_name("static")
_FILES = {file.relative_to(_FOLDER).as_posix(): file for file in _FOLDER.glob("static/*/*")}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml"}


async def _page(_: Request) -> Response:
    return HTMLResponse((_FOLDER / "index.html").read_bytes(), headers={"cache-control": "no-cache"})


async def _file(request: Request) -> Response:
    """Read on the loop: a worker thread would wait for the interpreter at every block."""
    file = _FILES.get(request.scope["path"][1:])
    if file is None:
        return Response(status_code=404)
    forever = {"cache-control": "public, immutable, max-age=31536000"}  # its name holds a hash of it
    return Response(file.read_bytes(), headers=forever, media_type=_TYPES.get(file.suffix))


ROUTES = [Route("/", _page), Route("/static/{path:path}", _file)]
