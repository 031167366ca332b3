"""Tool names, call ids and user ids, and what stands in for one that a provider would refuse."""

import re
from collections.abc import Iterator
from itertools import count

from playground.model.conversation import fingerprint


class NameFormat:
    """What a dialect allows as a tool's name or a call's id."""

    def __init__(self, max_length: int, characters: str = "a-zA-Z0-9_-") -> None:
        self.max_length = max_length
        self._stray = re.compile(f"[^{characters}]")
        self.fits = re.compile(f"[{characters}]{{1,{max_length}}}").fullmatch

    def substitutes(self, name: str, first: int = 0) -> Iterator[str]:
        """Yield valid names to use instead. Each ends in a hash, so that different names stay different."""
        stem = self._stray.sub("_", name or "call")[: self.max_length - 9]
        return (f"{stem}_{fingerprint(ascii((name, attempt)).encode())[:8]}" for attempt in count(first))

    def repaired(self, name: str) -> str:
        """Return the name itself if it is valid, or else its first substitute."""
        return name if self.fits(name) else next(self.substitutes(name))


def hashed(user_id: str) -> str:
    return fingerprint(ascii(user_id).encode())
