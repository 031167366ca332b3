"""The connections that exist, and the endpoint and credentials that each one stands for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from playground.catalog import ANTHROPIC_VERSIONS
from playground.connections import urls
from playground.connections.connection import SIMULATOR, VENDORS, Connection, Credentials, header_value
from playground.dialects.shared.dialect import Dialect
from playground.model.errors import InputError

SIMULATOR_PACE_HEADER = "x-simulator-delay-ms"
SIMULATOR_FAULT_HEADER = "x-simulator-fault"
_READABLE_PACE_MS = "25"


class Keys(Protocol):
    def get(self, name: str, origin: str) -> Credentials: ...

    def put(self, name: str, origin: str, credentials: Credentials) -> None: ...

    def delete(self, name: str, origin: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Endpoint:
    connection: Connection
    root: str
    headers: dict[str, str]
    credentials: Credentials
    is_vendor: bool
    key_variable: str | None
    """The environment variable that holds a key for it, if one does."""
    has_lost_key: bool = False
    """Credentials were saved for it, but they are gone or cannot be read."""

    @property
    def is_simulator(self) -> bool:
        return self.connection.name == SIMULATOR

    @property
    def is_compatible(self) -> bool:
        return not (self.is_vendor or self.is_simulator or self.connection.vendor)


class ConnectionRegistry:
    def __init__(
        self,
        saved: Iterable[Connection],
        save: Callable[[str, Connection | None], None],
        keys: Keys,
        environ: Mapping[str, str],
        simulator_url: Callable[[], str],
    ) -> None:
        built_in = [*(Connection(vendor, vendor) for vendor in VENDORS), Connection(SIMULATOR)]
        self._all = {connection.name: connection for connection in (*built_in, *saved)}
        self._save = save
        self._keys = keys
        self._environ = environ
        self._simulator_url = simulator_url

    @property
    def active(self) -> dict[str, Connection]:
        """Those that are in use, by name."""
        return {name: connection for name, connection in self._all.items() if not connection.is_removed}

    @property
    def removed(self) -> list[Connection]:
        return [connection for connection in self._all.values() if connection.is_removed]

    def get(self, name: str) -> Connection:
        if name not in self.active:
            raise InputError(f"The connection `{name}` has been removed.")
        return self._all[name]

    def titles(self, dialect: Dialect) -> dict[str, str]:
        """Of the connections that speak this API, by name."""
        return {name: found.title for name, found in self.active.items() if found.vendor in (None, dialect.vendor)}

    def choose(self, name: str | None, dialect: Dialect) -> Connection:
        """With no name, it is the dialect's vendor if there is a key for it, and else the simulator."""
        if name is None:
            vendor = self.active[dialect.vendor]
            return vendor if self.credentials(vendor) else self.active[SIMULATOR]
        if name not in self.active:
            raise InputError(f"The connection `{name}` has been removed. Restore it, or choose another for this pane.")
        return self.active[name]

    def endpoint(self, connection: Connection, dialect: Dialect) -> Endpoint:
        base_url, vendor = self.base_url(connection), connection.vendor
        root = urls.api_root(base_url, dialect, as_sdk=vendor == dialect.vendor and not connection.base_url)
        is_vendor = urls.origin(base_url) == urls.origin(VENDORS[dialect.vendor].base_url)
        headers, credentials = self._headers(connection, dialect), self.credentials(connection)
        has_lost_key = not credentials and self.has_lost_key(connection)
        return Endpoint(connection, root, headers, credentials, is_vendor, self.key_variable(connection), has_lost_key)

    def has_lost_key(self, connection: Connection) -> bool:
        """Return whether credentials were saved for the connection's origin, but are no longer to be had."""
        was_saved = connection.secret_origin == urls.origin(self.base_url(connection))
        return was_saved and not self.saved_credentials(connection)

    def base_url(self, connection: Connection) -> str:
        if connection.name == SIMULATOR:
            return self._simulator_url()
        return connection.base_url or self._default_url(connection)

    def credentials(self, connection: Connection) -> Credentials:
        """Only what was given for the origin that the connection points to now."""
        saved = self.saved_credentials(connection)
        if saved.key or not (variable := self.key_variable(connection)):
            return saved
        return replace(saved, key=header_value(self._environ[variable], variable))

    def saved_credentials(self, connection: Connection) -> Credentials:
        origin = connection.secret_origin
        is_current = origin and origin == urls.origin(self.base_url(connection))
        return self._keys.get(connection.name, origin) if is_current else Credentials()

    def key_variable(self, connection: Connection) -> str | None:
        """The environment variable that holds a key for it. That key belongs to the URL that the SDK would use."""
        if connection.vendor is None:
            return None
        variable = next((name for name in VENDORS[connection.vendor].key_variables if self._environ.get(name)), None)
        if variable and urls.origin(self.base_url(connection)) == urls.origin(self._default_url(connection)):
            return variable
        return None

    def add(self, name: str, base_url: str) -> Connection:
        name = " ".join(name.split())
        if not name:
            raise InputError("Give the connection a name.")
        if name.lower() in (taken.lower() for taken in self.active):
            raise InputError(f"There is already a connection named `{name}`.")
        if name.lower() in (removed.name.lower() for removed in self.removed):
            raise InputError(f"A removed connection is named `{name}`. Restore it, or delete it for good first.")
        return self._keep(Connection(name, base_url=urls.checked(base_url)))

    def update(self, name: str, **fields: str) -> None:
        connection = self.get(name)
        if url := fields.pop("base_url", connection.base_url).strip():
            url = urls.checked(url)
        elif connection.vendor is None and name != SIMULATOR:
            raise InputError("A compatible server needs a base URL.")
        values = {field: header_value(value, f"The {field.replace('_', ' ')}") for field, value in fields.items()}
        models = connection.models if url == connection.base_url else ()
        self._keep(replace(connection, base_url=url, models=models, **values))  # type: ignore[arg-type]

    def note_models(self, name: str, models: list[str]) -> None:
        self._keep(replace(self.get(name), models=tuple(models)))

    def save_credentials(self, name: str, given: Credentials, base_url: str) -> None:
        """`base_url` is the one that the user sees. What is not given stays as it was."""
        connection = self.get(name)
        if (base_url.strip() and urls.checked(base_url)) != connection.base_url:
            raise InputError("The base URL has changed, so the key was not saved. Check it, and save again.")
        origin, kept = urls.origin(self.base_url(connection)), self.saved_credentials(connection)
        key = header_value(given.key, "The key")
        self._keys.put(name, origin, Credentials(key or kept.key, given.headers or kept.headers))
        self._keep(replace(connection, secret_origin=origin))
        if connection.secret_origin not in ("", origin):
            self._keys.delete(name, connection.secret_origin)

    def forget_credentials(self, name: str) -> None:
        self._keys.delete(name, self.get(name).secret_origin)
        self._keep(replace(self.get(name), secret_origin=""))

    def remove(self, name: str) -> None:
        self._keep(replace(self.get(name), is_removed=True))

    def restore(self, name: str) -> None:
        self._keep(replace(self._get_removed(name), is_removed=False))

    def purge(self, name: str) -> None:
        """Delete a removed connection and its key for good."""
        origin = self._get_removed(name).secret_origin
        if origin:
            self._keys.delete(name, origin)
        self._all = {kept: connection for kept, connection in self._all.items() if kept != name}
        self._save(name, None)

    def _get_removed(self, name: str) -> Connection:
        if name not in self._all or name in self.active:
            raise InputError(f"`{name}` has been restored or deleted in another tab.")
        return self._all[name]

    def _keep(self, connection: Connection) -> Connection:
        self._all = self._all | {connection.name: connection}
        self._save(connection.name, connection)
        return connection

    def _default_url(self, connection: Connection) -> str:
        if connection.vendor is None:
            return connection.base_url
        setup = VENDORS[connection.vendor]
        try:
            return urls.checked(self._environ.get(setup.url_variable) or setup.base_url)
        except InputError as error:
            raise InputError(f"{setup.url_variable} cannot be used. {error}") from None

    def _headers(self, connection: Connection, dialect: Dialect) -> dict[str, str]:
        if dialect.vendor == "anthropic":
            # Compatible servers were written against the older version, which also takes sampling settings.
            is_current = connection.vendor or connection.name == SIMULATOR
            version = connection.api_version or ANTHROPIC_VERSIONS[0 if is_current else -1]
            headers = {"anthropic-version": version, "anthropic-beta": connection.betas}
        else:
            variables = self._environ if connection.vendor == "openai" and not connection.base_url else {}
            headers = {
                "openai-organization": connection.organization or variables.get("OPENAI_ORG_ID", ""),
                "openai-project": connection.project or variables.get("OPENAI_PROJECT_ID", ""),
            }
        if connection.name == SIMULATOR:
            headers[SIMULATOR_PACE_HEADER] = _READABLE_PACE_MS
        return {name: header_value(value, name) for name, value in headers.items() if value}
