"""The connections that exist, and the endpoint and credentials that each one stands for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Protocol

from playground.connections import urls
from playground.connections.connection import (
    SIMULATOR,
    SIMULATOR_PACE_HEADER,
    Connection,
    Credentials,
    Endpoint,
    header_value,
)
from playground.dialects.shared.dialect import Dialect
from playground.model.errors import InputError
from playground.providers.provider import Provider
from playground.providers.registry import PROVIDERS

_READABLE_PACE_MS = "25"


class Keys(Protocol):
    """Where credentials are kept, by a connection's name and the origin that they are for."""

    def get(self, name: str, origin: str) -> Credentials: ...

    def put(self, name: str, origin: str, credentials: Credentials) -> None: ...

    def delete(self, name: str, origin: str) -> None: ...


class ConnectionRegistry:
    """The vendors' connections, the simulator, and the servers that the user has added."""

    def __init__(
        self,
        saved: Iterable[Connection],
        save: Callable[[str, Connection | None], None],
        keys: Keys,
        environ: Mapping[str, str],
        simulator_url: Callable[[], str],
    ) -> None:
        built_in = [*(Connection(vendor, vendor) for vendor in PROVIDERS), Connection(SIMULATOR)]
        self._all = {connection.name: connection for connection in (*built_in, *saved)}
        self._save = save
        self._keys = keys
        self._environ = environ
        self._simulator_url = simulator_url

    @property
    def active(self) -> dict[str, Connection]:
        """The connections that have not been removed, by name."""
        return {name: connection for name, connection in self._all.items() if not connection.is_removed}

    @property
    def removed(self) -> list[Connection]:
        return [connection for connection in self._all.values() if connection.is_removed]

    def get(self, name: str) -> Connection:
        if name not in self.active:
            raise InputError(f"The connection `{name}` has been removed.")
        return self._all[name]

    def titles(self, dialect: Dialect) -> dict[str, str]:
        """Return the titles of the connections that speak a dialect, by name."""
        return {name: found.title for name, found in self.active.items() if found.speaks(dialect)}

    def choose(self, name: str | None, dialect: Dialect) -> Connection:
        """Return a pane's connection. With no name, it is the vendor if there is a key, and else the simulator."""
        if name is None:
            vendor = self.active[dialect.vendor]
            return vendor if self.credentials(vendor) else self.active[SIMULATOR]
        if name not in self.active:
            raise InputError(f"The connection `{name}` has been removed. Restore it, or choose another for this pane.")
        return self.active[name]

    def endpoint(self, connection: Connection, dialect: Dialect) -> Endpoint:
        provider = connection.provider or PROVIDERS[dialect.vendor]
        base_url = self.base_url(connection)
        credentials = self.credentials(connection)
        return Endpoint(
            connection,
            provider,
            provider.api_root(base_url, as_sdk=_is_set_up_by_environment(connection)),
            self._headers(connection, provider),
            credentials,
            is_vendor=urls.origin(base_url) == urls.origin(provider.base_url),
            key_variable=self.key_variable(connection),
            has_lost_key=not credentials and self.has_lost_key(connection),
        )

    def has_lost_key(self, connection: Connection) -> bool:
        """Return whether credentials were saved for the connection's origin, but are no longer to be had."""
        was_saved = connection.secret_origin == urls.origin(self.base_url(connection))
        return was_saved and not self.saved_credentials(connection)

    def base_url(self, connection: Connection) -> str:
        if connection.is_simulator:
            return self._simulator_url()
        return connection.base_url or self._default_url(connection)

    def credentials(self, connection: Connection) -> Credentials:
        """Return the saved credentials, or else the environment's key, for the origin that it points to now."""
        saved = self.saved_credentials(connection)
        variable = self.key_variable(connection)
        if saved.key or variable is None:
            return saved
        return replace(saved, key=header_value(self._environ[variable], variable))

    def saved_credentials(self, connection: Connection) -> Credentials:
        origin = connection.secret_origin
        is_current = origin and origin == urls.origin(self.base_url(connection))
        return self._keys.get(connection.name, origin) if is_current else Credentials()

    def key_variable(self, connection: Connection) -> str | None:
        """Return the environment variable that holds its key. That key belongs to the URL that the SDK would use."""
        if connection.provider is None:
            return None
        variable = next((name for name in connection.provider.key_variables if self._environ.get(name)), None)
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
        elif connection.is_compatible:
            raise InputError("A compatible server needs a base URL.")
        values = {field: header_value(value, f"The {field.replace('_', ' ')}") for field, value in fields.items()}
        models = connection.models if url == connection.base_url else ()
        self._keep(replace(connection, base_url=url, models=models, **values))  # type: ignore[arg-type]

    def note_models(self, name: str, models: list[str]) -> None:
        self._keep(replace(self.get(name), models=tuple(models)))

    def save_credentials(self, name: str, given: Credentials, base_url: str) -> None:
        """Save a key or headers for `base_url`, the URL that the user sees. What is not given stays as it was."""
        connection = self.get(name)
        if (base_url.strip() and urls.checked(base_url)) != connection.base_url:
            raise InputError("The base URL has changed, so the key was not saved. Check it, and save again.")
        origin = urls.origin(self.base_url(connection))
        kept = self.saved_credentials(connection)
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
        provider = connection.provider
        if provider is None:
            return connection.base_url
        try:
            return urls.checked(self._environ.get(provider.url_variable) or provider.base_url)
        except InputError as error:
            raise InputError(f"{provider.url_variable} cannot be used. {error}") from None

    def _headers(self, connection: Connection, provider: Provider) -> dict[str, str]:
        """Return the headers that the connection's options stand for."""
        default_version = provider.default_version(is_compatible=connection.is_compatible)
        headers = {
            provider.version_header: connection.api_version or default_version,
            provider.beta_header: connection.betas,
        }
        variables = self._environ if _is_set_up_by_environment(connection) else {}
        for option in provider.options:
            headers[option.header] = getattr(connection, option.field) or variables.get(option.variable, "")
        if connection.is_simulator:
            headers[SIMULATOR_PACE_HEADER] = _READABLE_PACE_MS
        return {name: header_value(value, name) for name, value in headers.items() if name and value}


def _is_set_up_by_environment(connection: Connection) -> bool:
    """Return whether it is a vendor's connection with no URL of its own, which then behaves as the SDK would."""
    return connection.vendor is not None and not connection.base_url
