"""Serving the scripts of the page's components."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

SCRIPTS_PATH = "/scripts"


def scripts_route(folder: Path) -> Route:
    """Return a route to the `.js` files in a folder. A browser asks at each load, so it never mixes two releases."""
    files = {file.name: file for file in folder.glob("*.js")}

    async def serve(request: Request) -> Response:
        file = files.get(request.path_params["name"])
        if file is None:
            return PlainTextResponse("There is no such script.", 404)
        return Response(file.read_bytes(), media_type="text/javascript", headers={"cache-control": "no-cache"})

    return Route(SCRIPTS_PATH + "/{name}", serve)
