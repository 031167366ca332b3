"""Connections, and where a key may go."""

import json
import re

import pytest

from playground.server.services import services
from tests.support.pages import fields, labelled, open_page, press, shown, workspace
from tests.support.provider import Answer, Provider, stream_for

KEY = "sk-typed-into-the-page"


def urls():
    return [workspace().pane_runner.prepared(pane).url for pane in workspace().value.panes]


def save_key(page, key=KEY):
    labelled(page.text_input, "API key").set_value(key)
    return press(page, "Save")


@pytest.fixture
def other():
    other = Provider()
    yield other
    other.close()


def test_a_pane_uses_its_vendor_once_there_is_a_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-made-up")
    assert urls()[0].endswith("/simulator/v1/chat/completions")
    assert urls()[1] == "https://api.anthropic.com/v1/messages"


def test_base_url_variables_mean_what_they_mean_to_the_sdks(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/gateway/")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9/gateway/")
    assert urls() == ["http://127.0.0.1:9/gateway/chat/completions", "http://127.0.0.1:9/gateway/v1/messages"]


@pytest.mark.parametrize(
    ("typed", "root"),
    [
        ("localhost:11434", "http://localhost:11434/v1"),
        (" http://localhost:8080/v1/ ", "http://localhost:8080/v1"),
        ("openrouter.ai/api", "https://openrouter.ai/api/v1"),
        ("https://api.deepseek.com/v1/chat/completions", "https://api.deepseek.com/v1"),
        ("https://example.com/v1beta/openai/", "https://example.com/v1beta/openai"),
    ],
)
def test_a_base_url_works_however_it_is_typed(typed, root):
    app = services()
    app.registry.add("Mine", typed)
    workspace().update_pane(workspace().value.panes[0].key, connection="Mine")
    assert urls()[0] == f"{root}/chat/completions"


@pytest.mark.parametrize(
    "typed", ["https://me:hunter2@example.com", "example.com/v1?key=hunter2", "ftp://hunter2", "http://[hunter2"]
)
def test_a_url_that_is_unusable_or_holds_a_secret_is_refused(typed, home):
    page = open_page("connections")
    labelled(page.text_input, "Base URL").set_value(typed).run()
    assert "A base URL" in shown(page) and "hunter2" not in shown(page)
    assert labelled(page.text_input, "Base URL").value == re.sub(r"me:hunter2@|\?key=hunter2", "", typed)
    assert "base URL" in save_key(page).toast[0].value, "a key meant for that URL must not go to the one before"
    assert "/simulator/" in urls()[0]
    assert not any(b"hunter2" in file.read_bytes() for file in home.iterdir())


def test_vendor_headers_are_sent(provider):
    page = open_page("connections")
    labelled(page.text_input, "Organization").set_value("org-1").run()
    labelled(page.text_input, "Project").set_value("proj_1").run()
    page = press(page, "Anthropic")
    labelled(page.selectbox, "API version").set_value("2023-06-01").run()
    labelled(page.text_input, "Beta headers").set_value("one,two").run()
    press(open_page(), "Run")
    chat = provider.at("/chat/completions")[0].headers
    messages = provider.at("/messages")[0].headers
    assert (chat["openai-organization"], chat["openai-project"]) == ("org-1", "proj_1")
    assert (messages["anthropic-version"], messages["anthropic-beta"]) == ("2023-06-01", "one,two")
    assert messages["authorization"] == "Bearer sk-made-up-anthropic-key"


def test_a_key_goes_into_the_keyring_and_nowhere_else(provider, os_keyring, home, restart):
    page = save_key(open_page("connections"), f" {KEY}\n")
    assert "kept in the OS keyring" in shown(page) and labelled(page.text_input, "API key").value == ""
    restart()
    assert KEY not in shown(press(open_page(), "Run"))
    assert provider.at("/chat/completions")[0].headers["authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in file.read_bytes() for file in home.iterdir())
    press(open_page("connections"), "Forget")
    assert not os_keyring.entries


@pytest.mark.parametrize("has_keyring", [False, True])
def test_without_a_usable_keyring_a_key_lasts_until_the_app_stops(request, has_keyring, restart):
    if has_keyring:
        request.getfixturevalue("os_keyring").is_locked = True
    assert "lasts only until the app stops" in shown(save_key(open_page("connections")))
    assert urls()[0] == "https://api.openai.com/v1/chat/completions"
    restart()
    assert "/simulator/" in urls()[0]


def test_neither_a_saved_key_nor_the_environments_follows_a_changed_url(provider, other, os_keyring):
    page = save_key(open_page("connections"))
    labelled(page.text_input, "Base URL").set_value(other.url).run()
    assert "so it is not sent to" in shown(press(page, "Test"))
    assert "authorization" not in other.received[0].headers


def test_a_key_does_not_follow_a_redirect(provider, other):
    provider.script = lambda request: Answer([], 307, {"location": other.url + request.path})
    press(open_page(), "Run")
    assert "Redirects are not followed" in shown(press(open_page("connections"), "Test"))
    assert not other.received


def test_a_key_that_no_header_can_carry_is_refused_without_being_repeated():
    page = save_key(open_page("connections"), "sk-with-a-“quote”")
    assert "outside ASCII" in page.toast[0].value and "quote" not in page.toast[0].value


def test_test_lists_the_models_of_every_page(provider):
    def script(request):
        is_first = "after_id=first" not in request.path
        name = "first" if is_first else "second"
        return Answer([json.dumps({"data": [{"id": name}], "has_more": is_first, "last_id": name}).encode()])

    provider.script = script
    assert "lists 2 models" in shown(press(press(open_page("connections"), "Anthropic"), "Test"))
    assert {"first", "second"} <= set(labelled(open_page().selectbox, "Model", 1).options)


def test_a_compatible_server_gets_the_field_names_that_it_knows(provider):
    page = press(open_page("connections"), "Add a compatible server")
    labelled(page.text_input, "Base URL").set_value(provider.url)
    page = press(page, "Add")
    labelled(fields(page), "Extra headers").set_value("X-Token: a-secret-header")
    press(page, "Save")
    workspace().update_pane(workspace().value.panes[0].key, connection="Ollama", model="llama")
    page = open_page()
    page.session_state["tabs-sidebar"] = "Settings"
    labelled(page.run().number_input, "Token limit").set_value(9).run()
    labelled(page.number_input, "Top k").set_value(5).run()
    press(page, "Run")
    (received,) = provider.at("/chat/completions")
    assert (received.json["max_tokens"], received.json["top_k"]) == (9, 5)
    assert received.headers["x-token"] == "a-secret-header" and "authorization" not in received.headers


def test_a_key_is_not_saved_for_a_url_that_another_tab_put_in(other):
    page = open_page("connections")
    services().registry.update("openai", base_url=other.url)
    assert "has changed" in save_key(page).toast[0].value
    assert not services().registry.active["openai"].secret_origin


def test_test_uses_a_key_that_was_only_pasted_and_its_models_outlast_a_restart(provider, restart):
    provider.script = lambda request: Answer([b'{"data": [{"id": "mine"}]}'])
    page = open_page("connections")
    labelled(page.text_input, "API key").set_value(KEY)
    assert "lists 1 model" in shown(press(page, "Test"))
    assert provider.received[0].headers["authorization"] == f"Bearer {KEY}"
    restart()
    assert "mine" in labelled(open_page().selectbox, "Model").options


def test_a_locked_keyring_loses_nothing_and_can_be_tried_again(os_keyring, restart):
    save_key(open_page("connections"))
    saved = dict(os_keyring.entries)
    os_keyring.is_locked = True
    restart()
    page = open_page("connections")
    assert "still there" in press(page, "Forget").toast[0].value.replace("\u2060", "")
    os_keyring.is_locked = False
    labelled(fields(page), "Extra headers").set_value("X-Team: blue")
    assert os_keyring.entries == saved
    assert "Key saved" in shown(press(page, "Save")) and "x-team" in shown(page)
    assert KEY in next(iter(os_keyring.entries.values()))


def test_a_reply_keeps_words_that_were_given_as_a_key_or_a_header(provider):
    page = open_page("connections")
    labelled(fields(page), "Extra headers").set_value("X-Title: My little playground")
    save_key(page, "anything")
    provider.script = lambda request: Answer(stream_for(request, "Ask anything in My little playground"))
    assert shown(press(open_page(), "Run")).count("Ask anything in My little playground") == 2


def test_a_connection_whose_key_did_not_outlast_a_restart_says_so_and_sends_nothing(provider, restart):
    services().registry.add("Mine", provider.url)
    save_key(press(open_page("connections"), "Mine"))
    workspace().update_pane(workspace().value.panes[0].key, connection="Mine")
    restart()
    assert "The key that was saved for Mine is missing" in shown(press(open_page(), "Run"))
    assert not provider.at("/chat/completions")
    page = press(open_page("connections"), "Mine")
    assert "Key missing" in shown(page)
    press(page, "Forget")
    press(open_page(), "Run")
    assert provider.at("/chat/completions")
