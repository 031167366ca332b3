"""Starting the app, and who gets in."""

import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from playground.server import launch
from tests.support.launch import PLAYGROUND, ROOT, App, wait_until


def test_only_the_link_lets_a_browser_in(keyless_app):
    assert httpx.get(keyless_app.url).status_code == 403
    assert httpx.get(f"{keyless_app.url}/?token=wröng").status_code == 403
    with httpx.Client(follow_redirects=True) as client:
        page = client.get(keyless_app.link)
        assert (page.status_code, page.url.query) == (200, b"")
        assert "img-src 'self'" in page.headers["content-security-policy"]
        assert "HttpOnly" in page.history[0].headers["set-cookie"]
        assert list(client.cookies) == [f"playground-{keyless_app.port}"]
        assert client.get(f"{keyless_app.url}/resources/none").status_code == 404
        assert client.get(keyless_app.url, headers={"origin": "http://127.0.0.1:1"}).status_code == 403


@pytest.mark.parametrize("path", ["/", "/simulator/v1/models"])
@pytest.mark.parametrize(
    "headers", [{"host": "rebound.example"}, {"origin": "http://evil.example"}, {"origin": "null"}]
)
def test_foreign_hosts_and_origins_are_refused(keyless_app, path, headers):
    token = keyless_app.link.partition("?")[2]
    assert httpx.get(f"{keyless_app.url}{path}?{token}", headers=headers).status_code == 403


def test_the_websocket_needs_the_cookie(keyless_app):
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{keyless_app.port}/_stcore/stream", origin=keyless_app.url)


def test_streamlit_run_is_guarded_alike(home):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port=0"]
    with App(home, {"PLAYGROUND_NO_BROWSER": "1"}, command, cwd=ROOT) as app:
        assert httpx.get(app.url).status_code == 403
        assert httpx.get(app.link).status_code == 303


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_it_takes_a_free_port_and_opens_the_browser_on_a_link_that_works_once(home, tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    with socket.socket() as squatter:
        with suppress(OSError):  # something else is there already, which serves as well
            squatter.bind(("127.0.0.1", 8501))
            squatter.listen()
        with App(home, {"BROWSER": str(browser)}, PLAYGROUND) as app:
            assert app.port != 8501
            link = wait_until(lambda: opened.exists() and opened.read_text().strip())
            assert [httpx.get(link).status_code for _ in range(2)] == [303, 403]


def test_a_small_response_does_not_wait_for_an_acknowledgement():
    with launch.listen(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as served:
        assert served.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_in_use_is_named(keyless_app):
    done = subprocess.run([*PLAYGROUND, f"--port={keyless_app.port}", "--no-browser"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"Error: Port {keyless_app.port} is in use. Choose another with --port.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize("has_loaded", [False, True])
def test_ctrl_c_ends_it_quietly(home, has_loaded):
    # A shell's background jobs ignore the signal, and so would their children.
    heeding = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {PLAYGROUND[-1]}"
    with App(home, command=[*PLAYGROUND[:-1], heeding, "--port=0", "--no-browser"]) as app:
        if has_loaded:
            assert httpx.get(f"{app.url}/simulator/v1/models", timeout=60).is_success
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(30) == 0
        wait_until(lambda: app.output[-1] == "Stopped.\n")
        assert "Traceback" not in "".join(app.output)


def test_the_pages_scripts_are_served_and_no_other_file(keyless_app):
    with httpx.Client(base_url=keyless_app.url, follow_redirects=True) as client:
        scripts = re.findall(r'src="\.(/static/js/[^"]+)"', client.get(keyless_app.link).text)
        assert all("javascript" in client.get(script).headers["content-type"] for script in scripts)
        assert client.get("/static/js/%2e%2e/%2e%2e/%2e%2e/__init__.py").is_client_error
    assert httpx.get(keyless_app.url + scripts[0]).status_code == 403


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_starts_from_any_folder(source, open_app, tmp_path):
    copy = tmp_path / "copy"
    site = tmp_path / "site"
    elsewhere = tmp_path / "elsewhere"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv", "*cache*"))
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    if source == "git":
        for command in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -q --no-gpg-sign -m t"):
            subprocess.run(["git", *command.split()], cwd=copy, check=True)
        package = f"git+{copy.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, copy], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--target", site, package], check=True)
    (elsewhere / ".streamlit").mkdir(parents=True)
    (elsewhere / ".streamlit" / "config.toml").write_text('[server]\nbaseUrlPath = "theirs"')
    frame = site / "playground" / "_app" / "pages" / "tools.py"
    frame.write_text(frame.read_text() + '\nst.text("the installed copy")')

    command = [sys.executable, site / "bin" / "playground", "--port=0", "--no-browser"]
    screen = open_app({"PYTHONPATH": str(site)}, command=command, cwd=elsewhere)
    expect(screen.page.locator(".st-key-run button").first).to_have_css("background-color", "rgb(79, 70, 229)")
    screen.page.goto(f"{screen.app.url}/tools")
    expect(screen.page.get_by_text("the installed copy")).to_be_visible()
