"""Knowing that the app has been told to stop. The server waits for open streams, so they must end themselves."""

import signal
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

STOPPING = threading.Event()


def when_told_to_stop(action: Callable[[], None]) -> None:
    def handle(servers_own: Any, number: int, frame: FrameType | None) -> None:
        STOPPING.set()
        threading.Thread(target=action, daemon=True).start()
        servers_own(number, frame)

    for number in (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ():
        if callable(servers_own := signal.getsignal(number)):
            signal.signal(number, partial(handle, servers_own))
