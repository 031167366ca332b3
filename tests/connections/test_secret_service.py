"""The real app with a real Secret Service keyring. Run with --secret-service."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.launch import PLAYGROUND

KEY = "made-up-key-typed-into-the-page"
TOKEN = "made-up-token-of-an-mcp-server"
# App names a backend that fails. Without that, the app looks for a keyring as it does on a desktop.
FINDING_A_KEYRING = ("env", "-u", "PYTHON_KEYRING_BACKEND", *PLAYGROUND, "--port=0", "--no-browser")


@pytest.fixture(scope="module", autouse=True)
def opted_in(pytestconfig):
    if not pytestconfig.getoption("secret_service"):
        pytest.skip("needs --secret-service")


@pytest.fixture
def gnome_keyring(tmp_path_factory):
    from tests.support.secret_service import secret_service  # its libraries are installed only on Linux

    with secret_service(tmp_path_factory.mktemp("bus")) as service:
        yield service


@pytest.fixture
def launch(gnome_keyring, provider, open_app):
    """Open the app, first stopping the one before if it is given. OpenAI's key is left out of its environment."""
    environment = provider.environment | gnome_keyring.environment
    del environment["OPENAI_API_KEY"]

    def launch(after=None):
        if after:
            after.context.close()
            after.app.process.terminate()
            after.app.process.wait(30)
        return open_app(environment, command=FINDING_A_KEYRING)

    return launch


def save_key(screen, key):
    screen.page.get_by_label("API key", exact=True).fill(key)
    screen.press("Save")


def files_holding(secret, folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [file.name for file in files if secret.encode() in file.read_bytes()]


def test_a_key_is_kept_in_the_keyring_alone_until_it_is_forgotten(launch, gnome_keyring, provider, home):
    screen = launch()
    screen.go("Connections")
    save_key(screen, KEY)
    expect(screen.page.get_by_text("It is kept in the OS keyring")).to_be_visible()
    assert KEY in gnome_keyring.secrets()
    assert not files_holding(KEY, home)

    screen = launch(after=screen)
    screen.run()
    expect(screen.status(1)).to_contain_text("200 stop")
    expect(screen.status(2)).to_contain_text("200 end_turn")
    (request,) = provider.at("/chat/completions")
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in repr(provider.at("/messages"))
    assert not files_holding(KEY, home)

    screen.go("Connections")
    screen.press("Forget")
    expect(screen.page.get_by_text("No key", exact=True)).to_be_visible()
    assert not gnome_keyring.secrets()


def test_a_secret_in_a_body_outlasts_a_restart_and_is_filled_in_on_the_wire(launch, gnome_keyring, provider, home):
    server = {"type": "url", "name": "notes", "url": f"{provider.url}/mcp", "authorization_token": TOKEN}
    question = {"role": "user", "content": "What is in my notes?"}
    body = {"model": "claude-haiku-5-5", "max_tokens": 99, "stream": True, "messages": [question]}
    screen = launch()
    screen.press("Import a request body")
    screen.page.get_by_label("Request body", exact=True).fill(json.dumps(body | {"mcp_servers": [server]}))
    screen.page.get_by_role("button", name="Import", exact=True).click()
    expect(screen.request(1)).to_contain_text("$PLAYGROUND_SECRET_")
    assert TOKEN in gnome_keyring.secrets()

    screen = launch(after=screen)
    expect(screen.request(1)).to_contain_text("$PLAYGROUND_SECRET_")
    screen.run()
    expect(screen.status(1)).to_contain_text("200 end_turn")
    (request,) = provider.at("/messages")
    assert request.json["mcp_servers"] == [server]
    assert TOKEN not in screen.page.content()
    assert not files_holding(TOKEN, home)


def test_a_locked_keyring_is_reported_and_a_key_lasts_until_the_app_stops(launch, gnome_keyring, provider, home):
    gnome_keyring.lock()
    screen = launch()
    screen.go("Connections")
    save_key(screen, KEY)
    expect(screen.page.get_by_text("The OS keyring is locked or failed (KeyringLocked)")).to_be_visible()
    expect(screen.page.get_by_text("It is kept until the app stops")).to_be_visible()
    screen.go("Playground")
    screen.run()
    expect(screen.status(1)).to_contain_text("200 stop")
    (request,) = provider.at("/chat/completions")
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert not files_holding(KEY, home)

    screen = launch(after=screen)
    screen.go("Connections")
    expect(screen.page.get_by_text("Key missing", exact=True)).to_be_visible()
    expect(screen.page.get_by_role("button", name="Try the keyring again")).to_be_visible()
    screen.press("Forget")
    expect(screen.page.get_by_text("is still there")).to_be_visible()
