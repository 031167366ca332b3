"""The server that `playground` starts."""

import errno
import os
import runpy
import socket
import sys
from pathlib import Path

import uvicorn

from playground.model.errors import NetworkError

_USUAL_PORTS = range(8501, 8601)
_MAX_MESSAGE_BYTES = 200_000_000  # as in Streamlit's own server


def serve(entry: Path, port: int | None) -> None:
    """Serve the `st.App` of an entry file until the process is told to stop.

    It does not use `st.App.run`, whose socket lacks TCP_NODELAY: each update of a stream would wait 40 ms.
    """
    # Streamlit would add and remove this folder at each rerun, and an import on another thread can then miss a package.
    sys.path.append(str(entry.parent))
    with listen(port) as listener:
        # The environment outranks the user's own Streamlit settings.
        os.environ["STREAMLIT_SERVER_PORT"] = str(listener.getsockname()[1])
        os.environ["STREAMLIT_SERVER_BASE_URL_PATH"] = "/"
        os.environ["STREAMLIT_BROWSER_GATHER_USAGE_STATS"] = "false"
        config = uvicorn.Config(
            runpy.run_path(str(entry))["app"],
            log_level="warning",
            ws_max_size=_MAX_MESSAGE_BYTES,
            ws_ping_interval=None,
            ws_per_message_deflate=False,
        )
        uvicorn.Server(config).run([listener])


def listen(port: int | None) -> socket.socket:
    """Listen on loopback, at the given port or else at the first free one of the usual ports."""
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", candidate))
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "may not be used"
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
            return listener
    raise NetworkError(f"Port {candidate} {cause}. Choose another with --port.")
