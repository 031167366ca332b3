"""Secrets inside a body stay out of what is stored and shown, and all else in it stays as it is."""

import gzip
import json
import re
import subprocess
import sys
from compression import zstd

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from playground import find_requests, read_reply
from playground.export import LANGUAGES
from playground.runs.exporting import as_call
from playground.runs.redaction import Redactor
from playground.server.services import services
from playground.store.database import Database
from playground.store.history import History
from tests.support.actions import import_body, paste, send
from tests.support.launch import App, wait_until
from tests.support.pages import (
    fields,
    labelled,
    open_page,
    open_settings,
    panes,
    press,
    settled,
    shown,
    toast,
    workspace,
)
from tests.support.provider import Answer, chat_stream, messages_stream

SECRET = "madeUp0123456789abcdefXYZ"
KEY = f"sk-proj-{SECRET}"
QUESTION = [{"role": "user", "content": "Hi"}]
CHAT = {"model": "gpt-5.4", "messages": QUESTION}


def with_server(url):
    return {"model": "gpt-5.4", "input": "Hi", "tools": [{"type": "mcp", "server_label": "a", "server_url": url}]}


def with_search(parameters):
    return CHAT | {"data_sources": [{"type": "azure_search", "parameters": parameters}]}


BODIES = {
    "password in a URL": with_server(f"https://me:{SECRET}@mcp.example/sse"),
    "token in a query": with_server(f"https://mcp.example/sse?transport=sse&token={SECRET}"),
    "token in a path": with_server(f"https://mcp.example/s/{SECRET}/mcp"),
    "Messages server": {
        "model": "claude-haiku-5-5",
        "max_tokens": 9,
        "messages": QUESTION,
        "mcp_servers": [{"type": "url", "name": "a", "url": f"https://mcp.example/?api_key={SECRET}"}],
    },
    "any token": CHAT | {"hf_token": SECRET, "vertex_credentials": SECRET, "Credentials": SECRET},
    "AWS": CHAT | {"aws_secret_access_key": SECRET},
    "extra headers": CHAT | {"extra_headers": {"X-Gateway": SECRET}},
    "Azure": with_search({"authentication": {"type": "api_key", "key": SECRET}}),
    "Azure, older": with_search({"key": SECRET, "embeddingKey": SECRET}),
    "quotes": CHAT | {"client_secret": f'"\\{SECRET}é'},
}
bodies = pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)


def is_stored(home):
    return any(SECRET.encode() in file.read_bytes() for file in home.iterdir())


def echo(request):
    return Answer([json.dumps({"error": {"message": f"Refused: {request.body.decode()}"}}).encode()], 400)


def open_editor(page):
    page.session_state["tabs-debug-body"] = "Edit"
    return labelled(fields(page.run()), "Raw body")


@bodies
def test_an_imported_secret_reaches_the_wire_and_nothing_else(body, provider, home, os_keyring, restart):
    provider.script = lambda request: Answer([request.body], 400)
    import_body(body)
    restart()
    text = shown(press(open_page(), "Run"))
    assert body in [request.json for request in provider.received]
    assert SECRET not in text
    assert SECRET.encode() not in services().export_workspace(workspace(), with_runs=True)
    assert not is_stored(home)


@bodies
def test_find_requests_returns_no_secret(body):
    (found,) = find_requests(json.dumps(body))
    assert SECRET not in str(found.body)


@bodies
def test_a_paste_that_is_cut_anywhere_leaves_no_secret(body, home):
    text = json.dumps(body)
    page = open_page("debug")
    for end in (text.index(SECRET) + len(SECRET), len(text) - 1):
        paste(text[:end], page)
        assert "PLAYGROUND_SECRET" in services().debug.input.text
        assert not is_stored(home)


@pytest.mark.parametrize("language", ["curl", "Python httpx"])
def test_exported_code_fills_in_a_secret_inside_a_url(language, provider, monkeypatch):
    import_body(BODIES["token in a query"])
    prepared = workspace().pane_runner.prepared(panes()[0])
    code = LANGUAGES[language].write(as_call(prepared))
    (name,) = prepared.secrets
    monkeypatch.setenv(name, SECRET)
    subprocess.run(["sh", "-c", code] if language == "curl" else [sys.executable, "-c", code], check=True)
    assert SECRET not in code
    assert provider.received[0].json == BODIES["token in a query"]


def test_a_reply_that_repeats_the_servers_url_is_stored_without_its_short_password(provider, home):
    body = with_server("https://me:hunter2@mcp.example/sse")
    provider.script = lambda request: Answer(
        [json.dumps({"output": [], "status": "completed"} | request.json).encode()]
    )
    import_body(body)
    press(open_page(), "Run")
    assert not any(b"hunter2" in file.read_bytes() for file in home.iterdir())


@pytest.mark.parametrize(
    "typed",
    [
        json.dumps({"model": "m", "messages": [{"role": "user", "content": f"My key is {KEY}."}]}),
        f"curl -H 'Authorization: Bearer {SECRET}' -d '{{}}'",
        f'{{"model": "m", "api_key": "{SECRET}',
    ],
)
def test_a_key_typed_into_debug_is_sent_but_neither_stored_nor_shown(typed, provider, home):
    provider.script = echo
    page = open_editor(paste(json.dumps(CHAT))).set_value(typed).run()
    assert open_editor(page).data["revision"] == 0  # a new one would replace the text, and interrupt the typing
    page = open_page("debug")
    assert SECRET not in open_editor(page).value
    assert SECRET not in shown(send(page))
    assert provider.received[0].body == typed.encode()
    assert not is_stored(home)


def test_a_key_in_an_extra_body_is_sent_but_not_stored(provider, home):
    labelled(fields(open_settings("More")), "Extra body for pane 1").set_value(json.dumps({"mine": KEY})).run()
    press(open_page(), "Run")
    assert provider.at("/chat/completions")[0].json["mine"] == KEY
    assert not is_stored(home)


def har_with(headers, body):
    request = {"url": "https://api.openai.com/v1/chat/completions", "headers": headers, "postData": {"text": body}}
    answer = json.dumps({"error": {"message": f"Incorrect: {SECRET}."}})
    entry = {"request": request, "response": {"status": 401, "content": {"text": answer}}}
    return json.dumps({"log": {"entries": [entry]}})


@pytest.mark.parametrize(
    "pastes",
    [
        [har_with([{"value": f"Bearer {SECRET}", "name": "X-Gateway"}], json.dumps(CHAT))],
        [har_with([], json.dumps(BODIES["AWS"]))],
        [f"curl -H 'api-key: {SECRET}' -d '{json.dumps(CHAT)}'\n" + json.dumps({"error": f"Incorrect: {SECRET}."})],
        [json.dumps(BODIES["AWS"]), json.dumps({"error": f"Incorrect: {SECRET}."})],
    ],
)
def test_a_secret_that_a_pasted_error_repeats_is_masked(pastes, home):
    page = open_page("debug")
    for text in pastes:
        paste(text, page)
    assert "Incorrect: ********." in services().debug.input.error
    assert not is_stored(home)


def test_a_refused_paste_stays_in_its_field_without_its_key():
    text = f"curl https://example.com -H 'x-api-key: {SECRET}' -H 'Authorization: Bearer {KEY}'"
    page = press(open_page(), "Import a request body")
    labelled(fields(page), "Request body").set_value(text)
    refused = [labelled(fields(press(page, "Import")), "Request body"), fields(paste(text))[0]]
    for field in refused:
        assert field.value.startswith("curl https://example.com")
        assert SECRET not in field.value


def test_an_export_holds_neither_a_deleted_tools_mocks_nor_a_key_in_a_message(provider):
    provider.script = echo
    press(open_page("tools"), "Delete tool")
    fields(open_page())[1].set_value(f"My key is {KEY}").run()
    press(open_page(), "Run")
    file = services().export_workspace(workspace(), with_runs=True)
    assert b"light rain" not in file
    assert SECRET.encode() not in file
    services().import_workspace(file)
    assert "until you enter it" in shown(open_page())


def test_a_secret_that_is_lost_is_asked_for_before_anything_is_sent(provider, restart):
    import_body(BODIES["token in a query"])
    paste(json.dumps(BODIES["AWS"] | {"aws_secret_access_key": "another"}))
    restart()
    debug = press(open_page("debug"), "Send")
    assert "is not known" in toast(debug)
    playground = labelled(open_page().button, "Run").click().run()
    assert "did not run" in toast(playground)
    settled(playground)
    assert not provider.at("/responses")
    provider.received.clear()

    for page, secret in ((playground, SECRET), (debug, "another")):
        assert "Nothing is sent until you enter it" in shown(page)
        next(field for field in page.text_input if field.label.startswith("Secret at")).set_value(secret)
        assert "until you enter it" not in shown(press(page, "Use it"))
    send(debug)
    assert provider.received[0].json["aws_secret_access_key"] == "another"
    press(playground, "Run")
    assert provider.at("/responses")[0].json == BODIES["token in a query"]


def test_debug_says_that_it_sends_a_mask_as_it_is():
    body = {"model": "m", "messages": [{"role": "user", "content": f"My key is {KEY}"}]}
    assert "may stand for a secret that was removed" in shown(paste(json.dumps(body)))


@pytest.mark.parametrize("field", ["inputSchema", "input_schema", "parameters"])
def test_a_property_with_the_name_of_a_secret_is_left_alone(field):
    properties = {name: {"type": "string", "default": "x"} for name in ("password", "headers", "api_key", "token")}
    schema = {"type": "object", "properties": properties}
    page = press(open_page("tools"), "Paste definitions")
    labelled(fields(page), "Definitions").set_value(json.dumps({"name": "log_in", field: schema}))
    press(page, "Add them")
    assert workspace().conversation.tools[1].parameters == schema


@pytest.mark.parametrize(
    ("coding", "pack"), [("gzip", gzip.compress), ("zstd", zstd.compress), ("br", lambda data: data)]
)
def test_a_compressed_body_goes_on_as_it_is_and_is_recorded_without_its_token(coding, pack, provider, home):
    body = pack(json.dumps(BODIES["token in a query"]).encode())
    with App(home, provider.environment) as app:
        url = f"{app.url}/capture/openai/v1/responses"
        httpx.post(url, content=body, headers={"content-encoding": coding}, timeout=60)
    assert provider.received[0].body == body
    history = History(Database(home))
    (entry,) = history.search(limit=9)
    recorded = history.load(entry.key).request.text
    assert SECRET not in recorded
    assert ("<missing: the body" if coding == "br" else "token=$PLAYGROUND_SECRET") in recorded


def test_a_captured_request_is_sent_again_byte_for_byte(open_app, provider, home):
    session = "0199aa11-2b3c-7d4e-8f50-123456789abc"
    own_key = "callers-own-0123456789"
    words = f"<div class='sk-toggleable__label-arrow'> /sessions/{session}/log {own_key} {KEY}"
    body = json.dumps(BODIES["token in a query"] | {"input": words, "prompt_cache_key": session}).encode()
    screen = open_app(provider.environment)
    headers = {"session_id": session, "authorization": f"Bearer {own_key}"}
    httpx.post(f"{screen.app.url}/capture/openai/v1/responses", content=body, headers=headers)
    screen.go("Debug")
    screen.tab("Capture")
    screen.open_row()
    expect(screen.pane("body")).to_contain_text(f'"prompt_cache_key": "{session}"')
    screen.settle()
    assert f"sk-toggleable__label-arrow'> /sessions/{session}/log".encode() in screen.download(screen.pane("body"))
    screen.press("Send")
    wait_until(lambda: len(provider.received) == 2)
    assert provider.received[1].body == body
    assert not is_stored(home)
    assert not any(own_key.encode() in file.read_bytes() for file in home.iterdir())


def test_the_callers_key_is_masked_where_a_reply_spells_it_over_two_deltas(provider, home):
    provider.script = lambda _: Answer(chat_stream(f"It is {KEY[:18]}", f"{KEY[18:]}, I think."))
    with App(home, provider.environment) as app:
        url = f"{app.url}/capture/openai/v1/chat/completions"
        response = httpx.post(url, json=CHAT, headers={"authorization": f"Bearer {KEY}"}, timeout=60)
    assert read_reply([response.content], "openai-chat").text == f"It is {KEY}, I think."
    assert History(Database(home)).search(limit=9)[0].answer == "It is ********, I think."
    assert not any(KEY[18:].encode() in file.read_bytes() for file in home.iterdir())


def cut(data, places):
    ends = sorted(place % (len(data) + 1) for place in places)
    return [data[start:end] for start, end in zip([0, *ends], [*ends, len(data)], strict=True)]


places = st.lists(st.integers(0, 5000), max_size=40)


@given(places, places, st.sampled_from([(chat_stream, "openai-chat"), (messages_stream, "anthropic")]))
def test_at_most_a_third_of_a_key_is_recorded_however_a_stream_is_cut(delta_ends, chunk_ends, api):
    write, dialect = api
    stream = b"".join(write(*cut(f"Ask for {KEY} and {KEY}. Thanks", delta_ends)))
    redactor = Redactor([KEY])
    redactor.expect_reply()
    recorded = [*map(redactor.feed, cut(stream, chunk_ends)), redactor.close()]
    found = re.fullmatch(r"Ask for (.*)\*{8} and (.*)\*{8}\. Thanks", read_reply(recorded, dialect).text)
    assert all(KEY[: len(KEY) // 3].startswith(rest) for rest in found.groups())


def test_only_a_secret_that_was_entered_can_be_corrected(provider, restart):
    def secret_fields(page):
        return [field for field in page.text_input if field.label.startswith("Secret at")]

    assert secret_fields(paste(json.dumps(BODIES["token in a query"]))) == []
    restart()
    page = open_page("debug")
    for secret in ("mistyped", SECRET):
        secret_fields(page)[0].set_value(secret)
        send(press(page, "Use it"))
    tokens = [sent.json["tools"][0]["server_url"].rpartition("=")[2] for sent in provider.received]
    assert tokens == ["mistyped", SECRET]


@pytest.mark.parametrize("name", ["page_token", "next_page_token", "eos_token", "max_tokens", "tokenizer"])
def test_a_cursor_or_a_piece_of_text_is_no_secret(name):
    body = CHAT | {name: SECRET}
    assert find_requests(json.dumps(body))[0].body == body


def test_typing_a_secret_is_not_interrupted(open_app):
    screen = open_app()
    screen.go("Debug")
    screen.press("Try an example")
    screen.tab("Edit")
    editor = screen.page.get_by_label("Raw body")
    pieces = ['{"model": "gpt-5.4", "api_key": "', SECRET[:12], SECRET[12:], '"', "}"]
    editor.fill("")
    for piece in pieces:
        screen.page.keyboard.type(piece)
        editor.dispatch_event("focusout")  # as the page does at each pause
        screen.settle()
    expect(editor).to_have_value("".join(pieces))
    screen.tab("Body")
    expect(screen.page.locator(".st-key-pane-body")).to_contain_text('"api_key": "$PLAYGROUND_SECRET_')
