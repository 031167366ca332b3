"""The log file, which says what happened so that a bug report can. It holds no secret and no text of a conversation."""

import logging
import platform
import traceback
from importlib.metadata import version
from typing import Any

from playground.model.secret_text import masked_text
from playground.store.folder import create_private, data_folder

logger = logging.getLogger("playground")

_MAX_BYTES = 2_000_000


class _Formatter(logging.Formatter):
    """Masks anything that looks like a secret, and leaves out the messages of exceptions, which may quote a body."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have left the whole message there
        return masked_text(super().format(record))

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + str(kind.__name__)


def start() -> None:
    """Send the package's log to `playground.log` in the data folder. A long one is set aside first."""
    file = data_folder() / "playground.log"
    try:
        if file.exists() and file.stat().st_size > _MAX_BYTES:
            file.replace(file.with_suffix(".old.log"))
        create_private(file)
        handler: logging.Handler = logging.FileHandler(file, encoding="utf-8", errors="backslashreplace")
    except OSError:
        handler = logging.NullHandler()  # the page says that the folder cannot be used
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.info(
        "Starting %s on Python %s, Streamlit %s, %s",
        version("llm-api-playground"),
        platform.python_version(),
        version("streamlit"),
        platform.system(),
    )
