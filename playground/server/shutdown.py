"""Knowing that the app has been told to stop. The server waits for open streams, so they must end themselves."""

import signal
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

STOPPING = threading.Event()


def when_told_to_stop(action: Callable[[], None]) -> None:
    """Run an action on Ctrl+C or SIGTERM, beside the server's own handler."""

    def handle(servers_own: Any, number: int, frame: FrameType | None) -> None:
        STOPPING.set()
        threading.Thread(target=action, daemon=True).start()
        servers_own(number, frame)

    if threading.current_thread() is not threading.main_thread():
        return  # only the main thread may handle signals
    for number in (signal.SIGINT, signal.SIGTERM):
        servers_own = signal.getsignal(number)
        if callable(servers_own):
            signal.signal(number, partial(handle, servers_own))
