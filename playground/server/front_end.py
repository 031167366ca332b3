"""Streamlit's page and scripts. They are served without Streamlit, so that a browser can load them while it loads."""

import re
from importlib.util import find_spec
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

_FOLDER = Path(str(getattr(find_spec("streamlit"), "origin", ""))).with_name("static")
_FILES = {file.relative_to(_FOLDER).as_posix(): file for file in _FOLDER.glob("static/*/*")}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml"}
_FIRST_WIDGETS = re.compile(r"static/js/(Html|Button|ButtonGroup|MenuButton|Selectbox|TextArea|ChatInput)\..*\.js")
_IMPORT = re.compile(r'from"\./(?!index\.)([\w.-]+\.js)"')


def _first_scripts() -> list[str]:
    """Those of the first page's widgets, which the browser would otherwise ask for only once it has to draw them."""
    scripts = list(filter(_FIRST_WIDGETS.fullmatch, _FILES))
    for script in scripts:
        imported = {f"static/js/{name}" for name in _IMPORT.findall(_FILES[script].read_text(encoding="utf-8"))}
        scripts += imported.difference(scripts)
    return scripts


async def _page(_: Request) -> Response:
    links = "".join(f'<link rel="modulepreload" crossorigin href="./{script}">' for script in _first_scripts())
    page = (_FOLDER / "index.html").read_text(encoding="utf-8").replace("</head>", f"{links}</head>")
    return HTMLResponse(page, headers={"cache-control": "no-cache"})


async def _file(request: Request) -> Response:
    """Read on the loop: a worker thread would wait for the interpreter at every block."""
    file = _FILES.get(request.scope["path"][1:])
    if file is None:
        return Response(status_code=404)
    forever = {"cache-control": "public, immutable, max-age=31536000"}  # its name holds a hash of it
    return Response(file.read_bytes(), headers=forever, media_type=_TYPES.get(file.suffix))


ROUTES = [Route("/", _page), Route("/static/{path:path}", _file)]
