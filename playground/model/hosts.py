"""The names of this machine."""

import re

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")
"""As they stand in a URL."""

_LOOPBACK = re.compile(r"localhost\.?|127\.[\d.]+|0\.0\.0\.0|::1?|::ffff:127\.[\d.]+")


def is_loopback(host: str) -> bool:
    """Return whether a host name or an address, with no brackets, leads to this machine."""
    return bool(_LOOPBACK.fullmatch(host))
