"""A connection, its credentials, and the endpoint that they make for a dialect."""

import re
from dataclasses import dataclass, field

from playground.dialects.shared.dialect import Dialect
from playground.model.conversation import Vendor
from playground.model.errors import InputError
from playground.model.secret_text import without_scheme
from playground.providers.provider import Provider
from playground.providers.registry import PROVIDERS

SIMULATOR = "simulator"
SIMULATOR_PACE_HEADER = "x-simulator-delay-ms"
SIMULATOR_FAULT_HEADER = "x-simulator-fault"

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_RESERVED_HEADERS = ("host", "content-length", "transfer-encoding", "connection")


@dataclass(frozen=True, slots=True)
class Connection:
    """A server that requests can go to, with its options. It holds no secret, so it may be stored and shown."""

    name: str
    vendor: Vendor | None = None
    """None for a compatible server, and for the simulator."""
    base_url: str = ""
    """Empty for a vendor's own, or the one that its environment variable names."""
    organization: str = ""
    project: str = ""
    api_version: str = ""
    betas: str = ""
    secret_origin: str = ""
    """The origin that its credentials were saved for, if any were."""
    models: tuple[str, ...] = ()
    """What it listed when it was last tested."""
    is_removed: bool = False
    """A removed connection keeps its settings and its key, so that it can be restored."""

    @property
    def provider(self) -> Provider | None:
        return PROVIDERS[self.vendor] if self.vendor else None

    @property
    def is_simulator(self) -> bool:
        return self.name == SIMULATOR

    @property
    def is_compatible(self) -> bool:
        """Whether it is a server that the user added, which speaks a vendor's dialect."""
        return self.vendor is None and not self.is_simulator

    def speaks(self, dialect: Dialect) -> bool:
        """Return whether it takes a dialect's requests. The simulator and compatible servers are offered for all."""
        return self.provider is None or any(known is dialect for known in self.provider.dialects)

    @property
    def title(self) -> str:
        if self.provider:
            return self.provider.title
        return "Simulator" if self.is_simulator else self.name


@dataclass(frozen=True, slots=True)
class Credentials:
    """A connection's key and extra headers. The headers are treated as secrets too, since they often are."""

    key: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return bool(self.key or self.headers)

    @property
    def secrets(self) -> list[str]:
        values = [value for _, value in self.headers]
        return [self.key, *values, *map(without_scheme, values)]


@dataclass(frozen=True, slots=True)
class Endpoint:
    """All that is needed to send one dialect's requests to a connection."""

    connection: Connection
    provider: Provider
    """The one whose way of forming URLs and sending keys applies."""
    root: str
    headers: dict[str, str]
    """The headers that are no secret."""
    credentials: Credentials
    is_vendor: bool
    """It is at the vendor's own address."""
    key_variable: str | None = None
    """The environment variable that holds a key for it, if one does."""
    has_lost_key: bool = False
    """Credentials were saved for it, but they are gone or cannot be read."""

    @property
    def is_simulator(self) -> bool:
        return self.connection.is_simulator

    @property
    def is_compatible(self) -> bool:
        return self.connection.is_compatible and not self.is_vendor

    @property
    def api_version(self) -> str | None:
        return self.headers.get(self.provider.version_header)


def header_value(value: str, what: str) -> str:
    """Return a typed value as a header can carry it, or refuse it. `what` names it in the message."""
    value = value.strip()
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{what} holds a line break or a character outside ASCII, which a header cannot carry.")
    return value


def read_headers(text: str) -> tuple[tuple[str, str], ...]:
    """Read headers that were typed as `Name: value`, one to a line."""
    headers = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        name, colon, value = line.partition(":")
        name = name.strip()
        if not colon or not _HEADER_NAME.fullmatch(name):
            raise InputError(f"Line {number} of the extra headers is not of the form `Name: value`.")
        if name.lower() in _RESERVED_HEADERS:
            raise InputError(f"The header `{name}` belongs to HTTP itself and cannot be set.")
        headers.append((name.lower(), header_value(value, f"The header `{name}`")))
    return tuple(headers)
