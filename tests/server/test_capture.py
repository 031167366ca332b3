"""Capture, between real clients and a scripted provider."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import anthropic
import httpx
import openai
import pytest
from playwright.sync_api import expect

from tests.support.launch import PLAYGROUND, App, free_port
from tests.support.provider import DROP, STALL, Answer, Provider, chat_stream

OWN_KEY = "sk-the-callers-own-made-up-key"
BODY = '{ "model":"gpt-5.4", "messages":[{"role":"user","content":"風"}],\r\n"max_tokens":1}'.encode()
QUESTION = [{"role": "user", "content": "Hi"}]


@pytest.fixture(scope="module")
def capturing(tmp_path_factory):
    provider = Provider()
    with App(tmp_path_factory.mktemp("capturing"), provider.environment) as app:
        yield app.url + "/capture", provider
    provider.close()


@pytest.fixture
def capture(capturing):
    url, provider = capturing
    provider.received.clear()
    return url, provider


def test_both_sdks_stream_through_it_unchanged(keyless_app):
    def replies(base):
        gpt = openai.OpenAI(base_url=f"{base}/v1", api_key=OWN_KEY)
        claude = anthropic.Anthropic(base_url=base, api_key=OWN_KEY)
        streams = (
            gpt.chat.completions.create(model="gpt-5.4", messages=QUESTION, stream=True),
            gpt.responses.create(model="gpt-5.4", input="Hi", stream=True),
            claude.messages.create(model="claude-haiku-5-5", max_tokens=99, messages=QUESTION, stream=True),
        )
        return [[event.to_dict() for event in stream] for stream in streams], len(gpt.models.list().data)

    assert replies(f"{keyless_app.url}/capture/simulator") == replies(f"{keyless_app.url}/simulator")


@pytest.mark.parametrize("path", ["openai/v1/chat/completions", "openai/chat/completions", "anthropic/v1/messages"])
def test_the_bytes_go_on_with_the_callers_credentials_alone(capture, path):
    url, provider = capture
    provider.script = lambda _: Answer([gzip.compress(b"No.")], 418, {"x-request-id": "r1", "content-encoding": "gzip"})
    response = httpx.post(f"{url}/{path}?beta=true", content=BODY, headers={"x-api-key": OWN_KEY, "cookie": "a=b"})
    (request,) = provider.received
    assert (request.body, request.path) == (BODY, f"/v1/{path.split('/', 1)[1].removeprefix('v1/')}?beta=true")
    assert request.headers["x-api-key"] == OWN_KEY and not request.headers.keys() & {"authorization", "cookie"}
    assert (response.status_code, response.text, response.headers["x-request-id"]) == (418, "No.", "r1")


def test_the_reply_is_not_buffered_and_hanging_up_ends_the_request(capture):
    url, provider = capture
    more = threading.Event()
    provider.script = lambda _: Answer([b"first", more, b"second", STALL])
    with httpx.stream("POST", f"{url}/openai/v1/responses", content=BODY) as response:
        chunks = response.iter_raw()
        assert next(chunks) == b"first"
        more.set()
        assert next(chunks) == b"second"
    assert provider.received[0].hung_up.wait(5)


def test_a_broken_connection_reaches_the_caller_as_one(capture):
    url, provider = capture
    provider.script = lambda _: Answer([b"some", DROP])
    with pytest.raises(httpx.RemoteProtocolError):
        httpx.post(f"{url}/openai/v1/responses", content=BODY)
    provider.script = lambda _: Answer([DROP], None)
    response = httpx.post(f"{url}/anthropic/v1/messages", content=BODY)
    assert (response.status_code, response.json()["error"]["type"]) == (502, "api_error")


@pytest.mark.parametrize(
    ("path", "headers"),
    [("nobody/v1/responses", {}), ("openai/v1/%2e%2e/admin", {}), ("openai/v1/models", {"sec-fetch-site": "none"})],
)
def test_it_forwards_only_a_programs_requests_below_a_known_connection(capture, path, headers):
    url, provider = capture
    assert httpx.post(f"{url}/{path}", content=BODY, headers=headers).status_code == 400 and not provider.received


def test_it_refuses_to_forward_to_itself(home):
    port = free_port()
    url = f"http://localhost:{port}/capture/openai/v1"
    with App(home, {"OPENAI_BASE_URL": url}, (*PLAYGROUND, f"--port={port}", "--no-browser")) as app:
        assert "go round in a circle" in httpx.post(f"{app.url}/capture/openai/v1/responses", content=BODY).text


def test_an_exchange_appears_linted_and_opens_with_one_click(open_app, provider, home):
    provider.script = lambda request: Answer([json.dumps({"error": {"message": str(request.headers)}}).encode()], 400)
    screen = open_app(provider.environment)
    screen.go("Debug")
    screen.tab("Capture")
    expect(screen.page.get_by_text(f"OPENAI_BASE_URL={screen.app.url}/capture/openai/v1")).to_be_visible()
    url = f"{screen.app.url}/capture/openai/v1/chat/completions?key=made-up-secret-in-a-query"
    assert OWN_KEY in httpx.post(url, content=BODY, headers={"authorization": f"Bearer {OWN_KEY}"}).text
    expect(screen.page.locator(".entry")).to_contain_text("1 lint error")
    screen.open_row()
    expect(screen.pane("findings")).to_contain_text("legacy-max-tokens")
    assert screen.download(screen.pane("body")) == BODY
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert OWN_KEY.encode() not in stored and b"made-up-secret" not in stored and OWN_KEY not in screen.page.content()


def test_stop_reaches_the_program_as_a_failure_that_it_does_not_retry(open_app, provider):
    screen = open_app(provider.environment)
    screen.go("Debug")
    screen.tab("Capture")
    client = openai.OpenAI(base_url=f"{screen.app.url}/capture/openai/v1", api_key=OWN_KEY)

    def ask():
        return list(client.chat.completions.create(model="gpt-5.4", messages=QUESTION, stream=True))

    answers = {"Waiting": Answer([STALL], None), "Streaming": Answer([*chat_stream("So far")[:2], STALL])}
    with ThreadPoolExecutor() as program:
        for number, (state, answer) in enumerate(answers.items(), 1):
            provider.script = lambda _, answer=answer: answer
            asked = program.submit(ask)
            expect(screen.page.locator(".entry").first).to_contain_text(state)
            screen.settle()
            screen.open_row()
            screen.page.get_by_role("button", name="Stop", exact=True).click()
            assert asked.exception(15) and len(provider.received) == number

    provider.script = lambda _: Answer([*chat_stream("All of it."), STALL])
    ask()  # the SDK hangs up at the last event
    expect(screen.page.locator(".entry").first).to_contain_text("200 stop")
    screen.settle()
    screen.open_row()
    expect(screen.pane("body")).to_contain_text("All of it.")
    expect(screen.pane("body")).not_to_contain_text("Stopped")
