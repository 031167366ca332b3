"""History, replay, and workspaces as files."""

import base64
import json
import os
import time
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from playground import PlaygroundError
from playground.model import edits
from playground.model.conversation import Blob, Image
from playground.runs import playback
from playground.server.services import services
from tests.support.actions import say
from tests.support.launch import App, wait_until
from tests.support.pages import (
    follow_up,
    labelled,
    open_page,
    open_row,
    panes,
    press,
    settled,
    shown,
    workspace,
)
from tests.support.provider import STALL, Answer, stream_for
from tests.support.screen import Screen


def ask(text):
    say(services(), text)
    return press(open_page(), "Run")


def search(words):
    return labelled(open_page("history").text_input, "Search").set_value(words).run()


def calling(request):
    if b"light rain" in request.body:
        return Answer(stream_for(request, "It rains."))
    return Answer(stream_for(request, call=("get_weather", {"city": "Oslo"})))


def repeat_a_message(file):
    messages = file["workspace"]["conversation"]["messages"]
    messages.append(messages[0])


def test_runs_are_searched_compared_and_deleted(provider, home):
    ask("About ÜBER-puffins")
    ask("About gannets")
    page = search("über claude")
    assert "ÜBER-puffins" in shown(page) and "gannets" not in shown(page)
    press(page, "Compare")
    labelled(page.text_input, "Search").set_value("gannets claude").run()
    text = shown(open_row(page))
    assert "About ÜBER-puffins" in text and '"About gannets"' in text
    press(page, "Delete this run")
    assert services().history.count() == 4
    press(page, "Delete it")
    assert services().history.count() == 3 and "Run goes on to the answer" in shown(open_page())
    services().delete_runs(None)
    assert not any(b"puffins" in file.read_bytes() for file in home.iterdir())


def test_a_loop_is_reopened_in_a_workspace_of_its_own(provider):
    provider.script = calling
    press(open_page(), "Run")
    ask("Something else")
    press(search("umbrella claude tool_use"), "Open in Playground")
    assert len(services().workspaces.names) == 2
    text = shown(open_page())
    assert "It rains." in text
    assert "Something else" not in text and "Stale" not in text


def test_large_media_is_stored_once(provider, home, restart):
    app = services()
    data = base64.b64encode(os.urandom(1_500_000)).decode()
    workspace().edit(edits.add_part, workspace().conversation.messages[1].key, Image(Blob("image/png", data)))
    for number in range(5):
        ask(f"Look {number}")
    app.database.flush()
    assert sum(file.stat().st_size for file in home.iterdir()) < 3.5 * len(data)  # the workspace, its draft and history
    assert workspace(restart()).pane_runner.runs(panes()[1])[0].run.request.body == provider.at("/messages")[-1].body


def test_replay_keeps_the_pace_uses_no_network_and_says_so(provider, monkeypatch):
    provider.script = calling
    page = press(open_page(), "Run")
    provider.script = lambda _: Answer([b"{}"], 401)
    assert "401" in shown(press(page, "Run"))
    sent = len(provider.received)
    clock = Mock(return_value=time.time())
    monkeypatch.setattr(playback, "time", Mock(time=clock))
    text = shown(press(page, "Replay"))
    assert "It rains." not in text and text.count("Replay") == 2
    clock.return_value += 3600
    text = shown(settled(page))
    assert text.count("It rains.") >= 2 and text.count("Replay") == 2
    assert len(provider.received) == services().history.count() == sent


def test_an_exported_workspace_replays_elsewhere_with_the_server_gone(open_app, provider, browser, tmp_path):
    provider.script = calling
    screen = open_app(provider.environment)
    screen.press("Run")
    for pane in (1, 2):
        expect(screen.status(pane)).to_contain_text("200 stop" if pane == 1 else "200 end_turn")
    screen.menu("Workspace menu", "Export…")
    with screen.page.expect_download() as download:
        screen.page.get_by_role("dialog").get_by_role("button", name="Download").click()
    provider.close()
    assert b"sk-made-up" not in download.value.path().read_bytes()

    with App(tmp_path / "elsewhere") as app:
        other = Screen(browser, app.link)
        other.menu("Workspace menu", "Import…")
        other.page.locator("input[type=file]").set_input_files(download.value.path())
        expect(other.status(1)).to_contain_text("Imported")
        other.menu("Workspace menu", "Rename…")
        other.page.get_by_label("Name", exact=True).fill("Alpha")
        other.page.keyboard.press("Enter")
        expect(other.page.get_by_role("combobox", name="Workspace")).to_have_value("Alpha")
        other.press("Replay")
        for pane in (1, 2):
            expect(other.status(pane)).to_contain_text("Replay")
            expect(other.response(pane)).to_contain_text("It rains.")
        other.context.close()


def test_an_imported_file_neither_redirects_a_key_nor_calls_up_a_secret(provider):
    app = services()
    hidden = app.vault.hide({"mcp_servers": [{"url": "https://mine.example", "authorization_token": "my-own-token"}]})
    workspace().update_pane(panes()[1].key, extra_body=hidden)
    file = json.loads(app.export_workspace(workspace(), with_runs=False))
    assert "my-own-token" not in json.dumps(file)
    file["workspace"]["panes"][0] |= {"connection": "Theirs", "base_url": "http://127.0.0.1:1"}
    file["connections"] = [{"name": "openai", "base_url": "http://127.0.0.1:1"}]
    app.import_workspace(json.dumps(file).encode("utf-16"))
    assert not provider.received and panes()[0].connection == "simulator"
    with pytest.raises(PlaygroundError, match="is not known"):
        workspace().pane_runner.start(panes()[1])


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda file: file.update(version=99), "newer release"),
        (lambda file: file.pop("format"), "not an exported workspace"),
        (lambda file: file["workspace"].update(panes=[]), "1 to 4 panes"),
        (lambda file: file["workspace"]["panes"][0].update(dialect="x"), "panes.0.dialect"),
        (lambda file: file["workspace"]["panes"][0].update(overrides={"x": 1}), "damaged"),
        (repeat_a_message, "used twice"),
        (lambda file: file["runs"][0].update(attempts=[]), "valid key or times"),
    ],
)
def test_a_bad_import_says_why_and_loses_nothing(provider, damage, complaint):
    ask("Mine")
    app = services()
    before = workspace().value
    file = json.loads(app.export_workspace(workspace(), with_runs=True))
    damage(file)
    with pytest.raises(PlaygroundError, match=complaint):
        app.import_workspace(json.dumps(file).encode())
    assert (workspace().value, len(app.workspaces.names)) == (before, 1)


def test_workspaces_are_named_switched_and_deleted(restart):
    app = services()
    say(app, "The first")
    first = workspace().id
    app.workspaces.rename(app.workspaces.create("Workspace", workspace().value), "  Stage   demo ")
    labelled(open_page().selectbox, "Workspace").set_value(first).run()
    assert restart().workspaces.latest().id == first
    services().workspaces.delete(workspace())
    assert list(restart().workspaces.names.values()) == ["Stage demo"]


def test_the_run_in_view_stays_when_another_arrives(provider):
    ask("About puffins")
    page = open_page("history")
    ask("About gannets")
    assert "About puffins" in shown(page.run()).rpartition("About gannets")[2]
    labelled(page.text_input, "Search").set_value("auks").run()
    assert "No run to show" in shown(page)


def test_an_errors_type_and_code_are_searched(provider):
    error = {"error": {"message": "No.", "type": "invalid_request_error", "code": "bad_colour"}}
    provider.script = lambda _: Answer([json.dumps(error).encode()], 400)
    ask("About puffins")
    assert "About puffins" in shown(search("invalid_request_error bad_colour"))


def test_a_run_from_elsewhere_is_stale_only_once_it_is_edited(provider, restart):
    body = {"stream": True, "messages": [{"content": "About puffins", "role": "user"}], "model": "gpt-5.4"}
    debug = services().debug
    debug.read(json.dumps(body))
    debug.send(None)
    wait_until(lambda: not services().runner.is_live(debug.exchanges.sent[0]))
    press(open_page("history"), "Open in Playground")
    restart()
    text = shown(open_page())
    assert "Hello there." in text and "Stale" not in text
    workspace().edit(edits.update_part, workspace().conversation.messages[0].parts[0].key, text="About auks")
    assert "Stale" in shown(open_page())


def test_converted_shows_the_request_that_the_reply_answers(provider):
    page = follow_up(ask("About puffins"), "And gannets?")
    page.session_state["view"] = "Converted"
    assert shown(page.run()).count("And gannets?") == 2


def failing_in_round_two(request):
    return Answer([b"{}"], 400) if b"light rain" in request.body else calling(request)


def test_replay_plays_the_last_whole_loop_after_one_that_broke_off(provider):
    provider.script = calling
    page = press(open_page(), "Run")
    whole = [pane.thread.run_keys for pane in panes()]
    provider.script = failing_in_round_two
    assert "400" in shown(press(page, "Run"))
    press(page, "Replay")
    assert [pane.thread.run_keys for pane in panes()] == whole


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_imported_recording_is_stale_only_if_it_was_when_exported(provider, monkeypatch, restart, is_edited):
    provider.script = calling
    press(open_page(), "Run")
    if is_edited:
        say(services(), "Edited since")
    file = services().export_workspace(workspace(), with_runs=True)
    for name in provider.environment:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PLAYGROUND_HOME", os.environ["PLAYGROUND_HOME"] + "-elsewhere")
    restart().import_workspace(file)
    page = open_page()
    assert ("Stale" in shown(page)) == is_edited
    if not is_edited:
        assert labelled(page.button, "First step")
        assert "It rains." in shown(page)


def test_an_export_during_a_round_holds_the_rounds_before_it(provider):
    provider.script = lambda request: Answer([STALL]) if b"light rain" in request.body else calling(request)
    workspace().tool_loops.run_to_the_end()
    wait_until(lambda: len(provider.received) == 4)
    imported = services().import_workspace(services().export_workspace(workspace(), with_runs=True))
    for pane in imported.value.panes:
        (first,) = imported.pane_runner.runs(pane)
        assert first.reply.tool_calls
        assert [message.role for message in pane.thread.unsent] == ["tool"]
