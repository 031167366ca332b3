import os
from contextlib import ExitStack

import keyring
import keyring.backend
import keyring.backends.fail
import pytest
from hypothesis import HealthCheck, settings

from playground.connections import registry
from playground.server import services
from tests.support.launch import VENDOR_VARIABLES, App, launch_browser
from tests.support.provider import Provider

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=5000, derandomize=False)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--real-server", metavar="URL", help="also run against a real model server at this base URL")
    parser.addoption("--real-key", default="test-key")
    parser.addoption("--real-model", default="smol")
    parser.addoption("--secret-service", action="store_true", help="also run against gnome-keyring, on a private bus")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's data folder, keyring or keys."""
    for name in list(filter(VENDOR_VARIABLES.match, os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    keyring.set_keyring(keyring.backends.fail.Keyring())
    launched = []

    def launch(*args, make=services.Services):
        launched.append(make(*args))
        return launched[-1]

    monkeypatch.setattr(services, "Services", launch)
    services.start.cache_clear()
    yield tmp_path / "home"
    for app in launched:
        app.close()


@pytest.fixture
def os_keyring():
    class Memory(keyring.backend.KeyringBackend):
        priority = 5

        def __init__(self):
            self.entries = {}
            self.is_locked = False

        def _open(self):
            if self.is_locked:
                raise keyring.errors.KeyringLocked
            return self.entries

        def get_password(self, service, username):
            return self._open().get(username)

        def set_password(self, service, username, password):
            self._open()[username] = password

        def delete_password(self, service, username):
            del self._open()[username]

    backend = Memory()
    keyring.set_keyring(backend)
    return backend


@pytest.fixture
def provider(monkeypatch):
    """Both vendors' variables point at it."""
    provider = Provider()
    for name, value in provider.environment.items():
        monkeypatch.setenv(name, value)
    yield provider
    provider.close()


@pytest.fixture
def restart():
    """Returns the services of a new launch on the same data folder."""

    def restart():
        services.start.cache_clear()
        return services.services()

    return restart


@pytest.fixture(scope="session")
def keyless_app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("keyless")) as app:
        yield app


@pytest.fixture
def simulator(keyless_app, monkeypatch):
    """Pages under AppTest have no server of their own, so they borrow a running app's simulator, at full speed."""
    monkeypatch.setattr(services, "app_url", lambda: keyless_app.url)
    monkeypatch.setattr(registry, "_READABLE_PACE_MS", "0")
    return keyless_app


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture
def open_app(browser, home):
    """Start the app and open its link."""
    from tests.support.screen import Screen

    apps = []
    with ExitStack() as stack:

        def open_app(environment=None, **options):
            app = stack.enter_context(App(home, environment, **options))
            apps.append(app)
            screen = Screen(browser, app.link)
            screen.app = app
            stack.callback(screen.context.close)
            return screen

        yield open_app
    assert not [line for app in apps for line in app.output if "Traceback" in line], "".join(apps[-1].output)
