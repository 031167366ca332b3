"""A signal that something has happened to some run, so that a page can wait for news instead of asking for it."""

import threading


class Activity:
    """Counts events. Any thread may report one, or wait for one."""

    def __init__(self) -> None:
        self.count = 0
        self._condition = threading.Condition()

    def report(self) -> None:
        with self._condition:
            self.count += 1
            self._condition.notify_all()

    def wait(self, seen: int, seconds: float) -> None:
        """Wait until there is an event after the first `seen`, for at most this long."""
        with self._condition:
            self._condition.wait_for(lambda: self.count > seen, seconds)


ACTIVITY = Activity()
