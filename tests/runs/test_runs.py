"""Sending, failing, retrying and continuing, through the page."""

import json

import pytest

from playground.model import edits
from playground.runs.background_loop import BackgroundLoop
from playground.server import services as services_module
from playground.server.services import services
from tests.support.launch import free_port
from tests.support.pages import fields, labelled, open_page, press, send_follow_up, settled, shown, workspace
from tests.support.provider import DROP, STALL, Answer, chat_stream, event, messages_stream, stream_for

AT_ONCE = {"retry-after-ms": "1"}


def error(**fields):
    return [json.dumps({"error": fields}).encode()]


def test_an_error_shows_all_that_is_known_and_spares_the_other_pane(provider):
    refusal = error(message="Bad stop.", type="invalid_request_error", param="stop", code="unsupported_parameter")
    provider.script = lambda request: (
        Answer(refusal, 400, {"x-request-id": "req_7"}) if "chat" in request.path else Answer(messages_stream("Fine."))
    )
    text = shown(press(open_page(), "Run"))
    assert "Bad stop. Status 400 Type invalid_request_error Code unsupported_parameter Parameter stop" in text
    assert "Request id req_7 The server refused" in text
    assert "Fine." in text and "11 in, 7 out" in text
    assert len(provider.received) == 2


@pytest.mark.parametrize(
    ("answer", "attempts", "expected"),
    [
        (Answer(error(message="Busy"), 529, AT_ONCE), 3, "Attempt 2 failed (529)"),
        (Answer(error(message="Wait"), 429, AT_ONCE), 3, "A rate limit was reached"),
        (Answer(error(message="Wait"), 429, {"x-should-retry": "false"}), 1, "Wait"),
        (Answer(error(message="Odd"), 400, AT_ONCE | {"x-should-retry": "true"}), 3, "Odd"),
        (Answer(error(message="Who?"), 401), 1, "The key is missing or wrong"),
        (Answer([b"<html><script>x()</script><h1>Bad Gateway</h1></html>"], 502, AT_ONCE), 3, "Bad Gateway Status 502"),
        (Answer([b"<html>Sign in to the Wi-Fi</html>"]), 1, "A web page came back"),
        (Answer([], 404), 1, "Not Found"),
        (Answer([], 307, {"location": "http://127.0.0.1:1/v1"}), 1, "Redirects are not followed"),
        (Answer([*chat_stream("Part", "ly")[:2], DROP]), 1, "closed the connection early"),
        (Answer(chat_stream("Part", "ly")[:2]), 1, "Part The response was cut short"),
        (Answer([*chat_stream("Part")[:2], event({"error": {"message": "Gone"}})]), 1, "Part Gone Status 200, then"),
        (Answer([DROP], None), 3, "Could not reach"),
    ],
)
def test_failures_are_explained_and_retried_only_before_output(provider, answer, attempts, expected):
    provider.script = lambda request: answer if "chat" in request.path else Answer(messages_stream("Fine."))
    assert expected in shown(press(open_page(), "Run"))
    assert len(provider.at("/chat/completions")) == attempts


def test_a_retry_sends_the_same_bytes_and_can_succeed(provider):
    def script(request):
        is_first = len(provider.at(request.path)) == 1
        return Answer(error(message="Busy"), 503, AT_ONCE) if is_first else Answer(stream_for(request, "At last."))

    provider.script = script
    assert shown(press(open_page(), "Run")).count("At last.") == 2
    first, second = provider.at("/messages")
    assert first.body == second.body


def test_openai_is_not_waited_for_past_two_minutes(provider):
    late = Answer(error(message="Later"), 429, {"retry-after": "121"})
    provider.script = lambda request: late if "chat" in request.path else Answer(messages_stream("Fine."))
    assert "429 Error" in shown(press(open_page(), "Run"))
    assert len(provider.received) == 2


def test_a_refused_connection_names_the_server(provider, monkeypatch):
    port = free_port()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    assert f"Could not reach 127.0.0.1:{port}: the connection was refused." in shown(press(open_page(), "Run"))


def test_a_timeout_keeps_what_came(provider, monkeypatch):
    monkeypatch.setattr(services_module, "BackgroundLoop", lambda: BackgroundLoop(read_timeout=0.5))
    provider.script = lambda request: Answer([*stream_for(request, "Part", "ly")[:3], STALL])
    text = shown(press(open_page(), "Run"))
    assert "Part" in text and "did not answer in time" in text


def test_anthropics_rate_limits_read_as_remaining_and_reset(provider):
    limits = {
        "anthropic-ratelimit-input-tokens-remaining": "1999000",
        "anthropic-ratelimit-input-tokens-reset": "2020-01-01T00:00:00Z",
    }
    provider.script = lambda request: Answer(stream_for(request, "Hi"), 200, limits)
    assert "1,999,000 input tokens left, reset in 0 ms" in shown(press(open_page(), "Run"))


def test_a_key_that_a_server_echoes_is_neither_shown_nor_stored(provider, home):
    def script(request):
        body = error(message=f"Bad key {request.headers['authorization']}")[0]
        return Answer([body[:-12], body[-12:]], 401, {"x-echo": request.headers["authorization"]})

    provider.script = script
    text = shown(press(open_page(), "Run"))
    services().runner.stop()
    assert "Bad key Bearer ********" in text and "sk-made-up" not in text
    assert not any(b"sk-made-up" in file.read_bytes() for file in home.iterdir())


def test_each_pane_continues_its_own_thread_and_run_starts_afresh(provider):
    provider.script = lambda request: Answer(
        stream_for(request, f"From {request.path}", call=("get_weather", {"city": "Oslo"}))
    )
    page = press(open_page(), "First step")
    assert "Thanks Not sent yet. It goes with the tool's result" in shown(send_follow_up(page, "Thanks"))
    assert len(provider.received) == 2, "the results come first"
    labelled(page.checkbox, "It failed", 1).check().run()
    page = press(press(page, "Send result", 1), "Send result", 0)

    chat = provider.at("/chat/completions")[1].json
    messages = provider.at("/messages")[1].json
    assert [message["role"] for message in chat["messages"]] == ["system", "user", "assistant", "tool", "user"]
    assert chat["messages"][2]["content"] == "From /v1/chat/completions"
    assert messages["messages"][1]["content"][0]["text"] == "From /v1/messages"
    assert messages["messages"][2]["content"][0] | {"content": ""} == {
        "type": "tool_result", "tool_use_id": "toolu_1", "content": "", "is_error": True
    }  # fmt: skip
    press(page, "Run")
    assert provider.at("/messages")[2].body == provider.at("/messages")[0].body


def test_signed_thinking_returns_until_an_edit_invalidates_it(provider):
    provider.script = lambda request: Answer(
        messages_stream("Hi", thinking="Hmm") if "messages" in request.path else chat_stream("Hi")
    )
    page = press(open_page(), "Run")
    assert "Thinking Hmm" in shown(page)
    page = settled(send_follow_up(page, "More"))
    assert b"c2ln" in provider.at("/messages")[-1].body
    page = press(page, "Add to conversation", 1)
    page = settled(send_follow_up(page, "Again"))
    assert provider.at("/messages")[-1].body.count(b"c2ln") == 2
    assert [m["content"] for m in provider.at("/chat/completions")[-1].json["messages"][2:]] == [
        "Hi",
        "More",
        "Hi",
        "Again",
    ]

    fields(page)[0].set_value("Be verbose.").run()
    settled(send_follow_up(page, "Once more"))
    assert b"c2ln" not in provider.at("/messages")[-1].body


def test_a_reply_that_is_not_streamed_shows_too(provider):
    whole = {"choices": [{"message": {"content": "All at once"}, "finish_reason": "length"}]}
    provider.script = lambda request: Answer([json.dumps(whole).encode()])
    workspace().edit(edits.update_settings, stream=None)
    assert "All at once The reply reached the token limit." in shown(press(open_page(), "Run"))
    assert "stream" not in provider.received[0].json
