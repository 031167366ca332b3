"""A provider and a dialect that are registered from one folder work everywhere, with no other edit."""

import json
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from playground import convert, find_requests, fix, lint
from playground.dialects.registry import DIALECTS
from playground.providers.registry import PROVIDERS, register
from tests.providers.toy import Toy
from tests.support.launch import ROOT, App
from tests.support.pages import labelled, open_menu, open_page, press
from tests.support.provider import Answer

KEY = "toy-made-up-key-0123456789"
BODY = {"turns": [{"who": "user", "says": "Hi"}], "heat": 0.5}
WITH_TOY = """
from playground.cli import main
from playground.providers.registry import register
from tests.providers.toy import Toy
register(Toy())
main()
"""
COMMAND = (sys.executable, "-c", WITH_TOY, "--port=0", "--no-browser")


@pytest.fixture
def _registered():
    register(Toy())
    yield
    del PROVIDERS["toyco"]
    del DIALECTS["toy"]


@pytest.mark.usefixtures("_registered")
def test_it_converts_both_ways():
    chat = convert(BODY, "openai-chat", model="gpt-4.1").body
    assert chat == {"model": "gpt-4.1", "messages": [{"role": "user", "content": "Hi"}], "temperature": 0.5}
    back = convert(chat | {"seed": 7}, "toy")
    assert back.body == BODY
    assert [change.source for change in back.changes if change.kind == "dropped"] == ["/seed"]


@pytest.mark.usefixtures("_registered")
def test_it_gets_the_generic_lint_rules():
    faulty = BODY | {"heat": 3, "hue": 1}
    assert lint(BODY) == []
    assert [finding.rule for finding in lint(faulty)] == ["out-of-range", "unknown-field"]
    assert fix(faulty, unsafe=True) == BODY | {"heat": 1}


@pytest.mark.usefixtures("_registered")
def test_its_body_can_be_pasted():
    (found,) = find_requests(json.dumps(BODY))
    assert (found.dialect, found.body) == ("toy", BODY)


def test_the_simulator_and_capture_speak_it(home):
    with App(home, command=COMMAND, cwd=ROOT) as app:
        url = f"{app.url}/capture/simulator/v1/models/teddy-2:talk"
        assert "You asked" in httpx.post(url, json=BODY, timeout=60).json()["said"]
        refused = httpx.post(url, json=BODY | {"heat": 3})
        assert (refused.status_code, refused.json()["error"]["message"][:5]) == (400, "heat:")


def test_a_pane_runs_on_the_simulator_and_then_with_a_key_and_exports_curl(open_app, provider):
    provider.script = lambda _: Answer([b'{"said": "Beep.", "why": "done"}'])
    screen = open_app({"TOYCO_BASE_URL": provider.url + "/v1"}, command=COMMAND, cwd=ROOT)
    screen.menu("Add pane", "Toy")
    expect(screen.request(3)).to_contain_text('"says": "Do I need an umbrella')
    screen.run()
    expect(screen.status(3)).to_contain_text("200 doneSimulated")
    expect(screen.response(3)).to_contain_text("You asked")

    screen.go("Connections")
    screen.press("Toyco")
    expect(screen.page.get_by_text("TOYCO_API_KEY")).to_be_visible()
    screen.settle()
    screen.page.get_by_label("API key", exact=True).fill(KEY)
    screen.press("Save")
    expect(screen.page.get_by_text("Key saved")).to_be_visible()
    screen.go("Playground")
    screen.ready()
    screen.run()
    expect(screen.response(3)).to_contain_text("Beep.")
    (sent,) = provider.received
    assert (sent.path, sent.headers["x-toyco-key"]) == ("/v1/models/teddy-1:talk", KEY)
    assert "authorization" not in sent.headers

    screen.tab("Code", screen.pane(3))
    expect(screen.request(3)).to_contain_text("curl")
    screen.settle()
    subprocess.run(["sh", "-c", f"CUSTOM_API_KEY={KEY}\n".encode() + screen.download(screen.pane(3))], check=True)
    again = provider.received[1]
    assert (again.path, again.headers["x-toyco-key"], again.body) == (sent.path, KEY, sent.body)


class Reseller(Toy):
    name = "reseller"
    title = "Reseller"
    dialects = (DIALECTS["openai-chat"],)


def test_a_provider_of_an_existing_dialect_can_be_chosen_for_it(provider, monkeypatch):
    monkeypatch.setitem(PROVIDERS, Reseller.name, Reseller())
    monkeypatch.setenv("TOYCO_BASE_URL", provider.url + "/resold/v1")
    monkeypatch.setenv("TOYCO_API_KEY", KEY)
    assert "Reseller" not in labelled(open_menu(open_page(), 1).selectbox, "Connection").options
    page = open_menu(open_page())
    press(labelled(page.selectbox, "Connection").select("reseller").run(), "Run")
    (sent,) = provider.at("/resold/v1/chat/completions")
    assert sent.headers["x-toyco-key"] == KEY
