"""Panes and Capture over real TLS, to a provider on a loopback socket."""

import ssl
import threading
from contextlib import ExitStack, closing

import anthropic
import openai
import pytest
import trustme
from playwright.sync_api import expect

from tests.support.launch import App, free_port
from tests.support.pages import open_page, press, shown
from tests.support.provider import Answer, Provider, stream_for, typed

OWN_KEY = "sk-the-callers-own-made-up-key"
QUESTION = [{"role": "user", "content": "Hi"}]
TRUSTED = trustme.CA()
bad_certificates = pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        pytest.param(trustme.CA().issue_cert("127.0.0.1"), "unable to get local issuer certificate", id="untrusted"),
        pytest.param(TRUSTED.issue_cert("other.test"), "certificate is not valid for '127.0.0.1'", id="other-host"),
    ],
)


@pytest.fixture
def trust():
    """The variable that makes the app trust one authority."""
    with TRUSTED.cert_pem.tempfile() as path:
        yield {"SSL_CERT_FILE": path}


@pytest.fixture
def serve():
    """Start a provider that presents the given certificate."""
    with ExitStack() as stack:

        def serve(certificate):
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            return stack.enter_context(closing(Provider(context)))

        yield serve


def responses_stream(*words):
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
    part = {"type": "output_text", "text": "", "annotations": []}
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    response = {"id": "resp_1", "object": "response", "model": "m", "status": "in_progress", "output": []}
    whole = item | {"content": [part | {"text": "".join(words)}]}
    return [
        typed("response.created", response=response),
        typed("response.output_item.added", output_index=0, item=item),
        typed("response.content_part.added", part=part, **place),
        *(typed("response.output_text.delta", delta=word, **place) for word in words),
        typed("response.completed", response=response | {"status": "completed", "output": [whole]}),
    ]


def events_for(request, *words):
    return responses_stream(*words) if request.path.endswith("/responses") else stream_for(request, *words)


def ask_openai(app):
    """Return the text that OpenAI's SDK streams through Capture."""
    with openai.OpenAI(base_url=f"{app.url}/capture/openai/v1", api_key=OWN_KEY, max_retries=0) as client:
        stream = client.chat.completions.create(model="gpt-5.4", messages=QUESTION, stream=True)
        return "".join(choice.delta.content or "" for chunk in stream for choice in chunk.choices)


def ask_anthropic(app):
    """Return the text that Anthropic's SDK streams through Capture."""
    with anthropic.Anthropic(base_url=f"{app.url}/capture/anthropic", api_key=OWN_KEY, max_retries=0) as client:
        stream = client.messages.create(model="claude-haiku-5-5", max_tokens=99, messages=QUESTION, stream=True)
        return "".join(event.delta.text for event in stream if event.type == "content_block_delta")


def test_panes_stream_in_every_dialect_with_their_keys(open_app, serve, trust):
    go_on = threading.Event()

    def script(request):
        events = events_for(request, "First half, ", "second half.")
        middle = next(index for index, event in enumerate(events) if b"second" in event)
        return Answer([*events[:middle], go_on, *events[middle:]])

    provider = serve(TRUSTED.issue_cert("127.0.0.1"))
    provider.script = script
    screen = open_app(provider.environment | trust)
    screen.menu("Add pane", "Responses")
    expect(screen.request(3)).to_be_visible()
    screen.settle()
    screen.run()
    endings = {1: "200 stop", 2: "200 end_turn", 3: "200 completed"}
    for pane in endings:
        expect(screen.response(pane)).to_contain_text("First half,")
        expect(screen.status(pane)).to_contain_text("Streaming")
    go_on.set()
    for pane, ending in endings.items():
        expect(screen.status(pane)).to_contain_text(ending)
        expect(screen.response(pane)).to_contain_text("First half, second half.")
    assert {request.path: request.headers["authorization"] for request in provider.received} == {
        "/v1/chat/completions": "Bearer sk-made-up-openai-key",
        "/v1/messages": "Bearer sk-made-up-anthropic-key",
        "/v1/responses": "Bearer sk-made-up-openai-key",
    }


def test_both_sdks_stream_through_capture_with_their_own_key(serve, trust, home):
    provider = serve(TRUSTED.issue_cert("127.0.0.1"))
    with App(home, provider.environment | trust) as app:
        assert ask_openai(app) == "Hello there."
        assert ask_anthropic(app) == "Hello there."
    assert [OWN_KEY in repr(request.headers) for request in provider.received] == [True, True]


@bad_certificates
def test_a_pane_sends_nothing_past_a_bad_certificate_and_says_why(open_app, serve, trust, certificate, reason):
    provider = serve(certificate)
    screen = open_app(provider.environment | trust)
    screen.run()
    for pane in (1, 2):
        expect(screen.response(pane)).to_contain_text("certificate verify failed")
        expect(screen.response(pane)).to_contain_text(reason)
        expect(screen.response(pane)).to_contain_text("add that authority to the OS")
        expect(screen.response(pane)).not_to_contain_text("was sent again")
    assert not provider.received


@bad_certificates
def test_capture_sends_nothing_past_a_bad_certificate_and_says_why(serve, trust, home, certificate, reason):
    provider = serve(certificate)
    with App(home, provider.environment | trust) as app:
        for ask in (ask_openai, ask_anthropic):
            with pytest.raises((openai.APIStatusError, anthropic.APIStatusError)) as refusal:
                ask(app)
            assert refusal.value.status_code == 502
            message = refusal.value.response.json()["error"]["message"]
            assert "certificate verify failed" in message
            assert reason in message
    assert not provider.received


def test_https_to_a_plain_server_is_named_as_a_tls_failure(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url.replace("http:", "https:"))
    text = shown(press(open_page(), "Run"))
    assert "TLS with 127.0.0.1" in text and "start its base URL with http://" in text


def test_a_socks_proxy_in_the_environment_is_passed_by_on_loopback(provider, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{free_port()}")
    assert shown(press(open_page(), "Run")).count("Hello there.") == 2
