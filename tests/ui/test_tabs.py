"""An action applies to what its tab showed, or it is refused."""

import json
import re
import signal

import pytest
from playwright.sync_api import expect

from playground.server.services import services
from playground.workspaces.manager import first_workspace
from tests.support.components import components
from tests.support.launch import PLAYGROUND, App, free_port
from tests.support.pages import (
    buttons,
    fields,
    follow_up,
    labelled,
    open_page,
    pick,
    press,
    send_follow_up,
    shown,
    toast,
    workspace_of,
)
from tests.support.screen import Screen


def question(workspace):
    return workspace.conversation.messages[1].parts[0].text


def rename(page, name):
    labelled(pick(page, "Workspace menu", "Rename…").text_input, "Name").set_value(name)
    return press(page, "Rename")


def delete(page):
    return press(pick(page, "Workspace menu", "Delete…"), "Delete it")


def test_delete_takes_the_workspace_that_its_dialog_names_and_can_be_taken_back(restart):
    first = rename(open_page(), "A")
    fields(first)[1].set_value("Precious").run()
    pick(first, "Workspace menu", "Delete…")
    rename(pick(open_page(), "Workspace menu", "New"), "B")
    assert "A moves to Deleted workspaces" in shown(first)
    press(first, "Delete it")
    assert list(restart().workspaces.names.values()) == ["B"]

    page = press(pick(open_page(), "Workspace menu", "Deleted workspaces…"), "Restore")
    assert (workspace_of(page).name, fields(page)[1].value) == ("A", "Precious")
    assert sorted(restart().workspaces.names.values()) == ["A", "B"]


def test_a_workspace_is_gone_only_once_it_is_deleted_for_good(home, restart):
    page = open_page()
    fields(page)[1].set_value("About puffins").run()
    gone = workspace_of(page).id
    press(pick(delete(page), "Workspace menu", "Deleted workspaces…"), "Yes, delete it for good")
    assert "No workspace has been deleted" in shown(page)
    assert not any(b"puffins" in file.read_bytes() for file in home.iterdir())
    restart()
    assert "cannot be opened" in toast(open_page(workspace_id=gone))


def test_an_edit_in_a_tab_whose_workspace_was_deleted_is_kept_with_it():
    stale = open_page()
    other = delete(open_page())
    fields(stale)[1].set_value("Typed too late").run()
    assert "has been deleted" in shown(stale)
    assert question(workspace_of(other)) != "Typed too late"
    assert "has been deleted" not in shown(press(stale, "Restore it"))
    assert (workspace_of(stale).name, question(workspace_of(stale))) == ("Workspace 2", "Typed too late")


def test_an_edit_stays_in_its_own_copy_of_a_scenario():
    first = pick(open_page(), "Scenarios", "First call")
    fields(first)[0].set_value("Edited, so that the next is a new copy with the same keys").run()
    second = pick(open_page(), "Scenarios", "First call")
    before = workspace_of(second).value
    fields(first)[1].set_value("Mine").run()
    assert question(workspace_of(first)) == "Mine"
    assert workspace_of(second).value == before


@pytest.mark.parametrize("button", ["Run", "First step", "Ask again", "Add to conversation", "Undo"])
def test_a_button_is_refused_once_if_another_tab_changed_the_workspace(provider, button):
    page = open_page()
    fields(page)[0].set_value("Mine").run()
    press(page, "Run")
    fields(open_page())[1].set_value("Theirs").run()
    before = workspace_of(page).value
    assert "nothing was done" in toast(labelled(buttons(page), button).click().run())
    assert (workspace_of(page).value, len(provider.received)) == (before, 2)
    press(page, button)
    assert workspace_of(page).value != before


def test_a_follow_up_that_is_refused_goes_back_into_its_field(provider):
    page = open_page()
    fields(open_page())[1].set_value("Theirs").run()
    send_follow_up(page, "More")
    assert components(page, "follow-up")[0].data["refused"]["text"] == "More"
    assert not provider.received
    follow_up(page, "More")
    assert b"Theirs" in provider.received[0].body


def test_a_name_in_use_is_refused():
    page = rename(pick(open_page(), "Workspace menu", "New"), "Workspace")
    assert "There is already a workspace named Workspace" in shown(page)
    assert sorted(services().workspaces.names.values()) == ["Workspace", "Workspace 2"]


def test_workspaces_that_were_saved_with_one_name_can_both_be_chosen(restart):
    twin = services().workspaces.create("Twin", first_workspace())
    services().workspaces.create("Other", first_workspace())
    with services().database.transaction() as sql:
        sql.execute("UPDATE workspaces SET name = 'Twin'")
    restart()
    choice = labelled(open_page().selectbox, "Workspace")
    assert choice.options == ["Twin", "Twin (2)"]
    assert workspace_of(choice.set_value(twin.id).run()).id == twin.id


def test_a_removed_connection_comes_back_with_its_key(provider, os_keyring, restart):
    page = press(open_page("connections"), "Add a compatible server")
    labelled(page.text_input, "Base URL").set_value(provider.url)
    labelled(press(page, "Add").text_input, "API key").set_value("made-up-key")
    press(press(page, "Save"), "Remove")
    assert "Ollama" in services().registry.active
    press(page, "Remove it")
    assert "Ollama" not in restart().registry.active

    page = press(open_page("connections"), "Restore")
    press(page, "Test")
    assert provider.received[0].headers["authorization"] == "Bearer made-up-key"
    press(press(press(page, "Remove"), "Remove it"), "Delete it and its key for good")
    assert not os_keyring.entries
    assert not restart().registry.removed


def test_a_connection_that_another_tab_removed_is_named():
    services().registry.add("Mine", "localhost:1")
    page = press(open_page("connections"), "Mine")
    services().registry.remove("Mine")
    labelled(page.text_input, "Beta headers").set_value("one").run()
    assert "Mine has been removed" in toast(page)


def test_each_tab_keeps_its_workspace_through_page_switches_and_a_reload(open_app):
    first = open_app()
    first.page.get_by_placeholder("Follow up in every pane").fill("Unsent, and meant for the first")
    first.menu("Workspace menu", "New")
    expect(first.page.get_by_role("combobox", name="Workspace")).to_have_value("Workspace 2")
    first.settle()
    expect(first.page.get_by_placeholder("Follow up in every pane")).to_have_value("")
    second = first.context.new_page()
    second.goto(first.page.url)
    expect(second.get_by_role("combobox", name="Workspace")).to_have_value("Workspace 2")

    first.page.bring_to_front()
    first.page.get_by_role("combobox", name="Workspace").click()
    first.page.get_by_role("option", name="Workspace", exact=True).click()
    expect(first.page).not_to_have_url(second.url)
    first.settle()  # until then the old field stands beside the new
    expect(first.page.get_by_placeholder("Follow up in every pane")).to_have_value("Unsent, and meant for the first")
    address = second.url.partition("?")[2]
    second.get_by_role("link", name="Tools").click()
    expect(second).to_have_url(re.compile(rf"/tools\?{address}$"))
    second.reload()
    second.get_by_role("link", name="Playground").click()
    expect(second.get_by_role("combobox", name="Workspace")).to_have_value("Workspace 2")


def test_a_tab_goes_on_after_a_restart(browser, home, provider):
    command = (*PLAYGROUND, f"--port={free_port()}", "--no-browser")
    with App(home, provider.environment, command) as app:
        screen = Screen(browser, app.link)
        screen.text(1).fill("Before the restart")
        expect(screen.request(1)).to_contain_text("Before the restart")
        before = screen.pane(1).get_by_label("Download").get_attribute("href")
        app.process.send_signal(signal.SIGTERM)
    with App(home, provider.environment, command):
        old_link = screen.page.locator(f'a[href="{before}"]')
        expect(old_link).to_have_count(0, timeout=90_000)  # the tab has drawn itself again
        screen.settle()
        expect(screen.text(1)).to_have_value("Before the restart")
        screen.text(1).fill("After the restart")
        screen.run()
        expect(screen.status(2)).to_contain_text("200")
        assert all(b"After the restart" in request.body for request in provider.received)
        screen.press("Import a request body")
        body = json.dumps({"model": "gpt-5.4", "input": "From a file"}).encode()
        screen.page.locator("input[type=file]").set_input_files({"name": "a.json", "mimeType": "", "buffer": body})
        expect(screen.page.get_by_role("dialog")).to_contain_text("a.json")
        screen.settle()
        screen.page.get_by_role("button", name="Import", exact=True).click()
        expect(screen.request(1)).to_contain_text("From a file")
        screen.context.close()


def test_the_url_names_the_workspace_from_the_start_and_back_goes_back(open_app):
    screen = open_app()
    chooser = screen.page.get_by_role("combobox", name="Workspace")
    expect(screen.page).to_have_url(re.compile(r"\?workspace=\w+$"))
    first = screen.page.url
    screen.menu("Workspace menu", "New")
    expect(screen.page).not_to_have_url(first)
    screen.settle()
    screen.page.go_back()
    expect(chooser).to_have_value("Workspace")
    expect(screen.page).to_have_url(first)


def test_a_tab_is_told_that_its_workspace_is_gone_for_good():
    other = open_page()
    press(pick(delete(open_page()), "Workspace menu", "Deleted workspaces…"), "Yes, delete it for good")
    assert "deleted for good in another tab" in toast(other.run())


def test_text_that_was_run_is_gone_once_its_runs_and_its_workspace_are(home, provider):
    page = open_page()
    fields(page)[1].set_value("About puffins").run()
    press(page, "Run")
    services().history.delete_all()
    press(pick(delete(page), "Workspace menu", "Deleted workspaces…"), "Yes, delete it for good")
    assert not any(b"puffins" in file.read_bytes() for file in home.iterdir())
