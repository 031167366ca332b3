"""Scenarios, and the Differences page."""

import pytest

from playground.guide import exhibits
from playground.guide.checklist import checklist
from playground.guide.markdown import as_markdown
from playground.guide.topics import TOPICS
from playground.model import edits
from playground.runs import retries
from playground.scenarios.library import SCENARIOS
from playground.server.services import services
from playground.workspaces.importing import with_body
from tests.support.pages import fields, labelled, open_menu, open_page, open_row, panes, pick, press, shown, workspace


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    usual = retries.delay
    monkeypatch.setattr(retries, "delay", lambda *facts: usual(*facts) and 0.01)


def last_replies():
    return [workspace().pane_runner.runs(pane)[-1].reply for pane in panes()]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.title)
def test_a_scenario_runs_to_its_scripted_end_with_no_key(simulator, scenario):
    page = press(pick(open_page(), "Scenarios", scenario.title), "Run")
    assert [reply.text.removeprefix("(Simulated) ") for reply in last_replies()] == [scenario.script[-1].text] * len(
        panes()
    )
    assert shown(page).count("Simulated") >= len(panes())
    assert not [finding for pane in panes() for finding in workspace().pane_runner.prepared(pane).findings]


def test_loading_a_scenario_never_destroys_work():
    app = services()
    title = SCENARIOS[0].title
    page = pick(pick(open_page(), "Scenarios", title), "Scenarios", title)
    assert sorted(app.workspaces.names.values()) == [title, "Workspace"]
    workspace().edit(edits.add_message, "user")
    edited = workspace().id
    pick(page.run(), "Scenarios", title)
    assert (workspace().name, len(workspace().conversation.messages)) == (f"{title} 2", 2)
    app.workspaces.open(edited)
    assert len(workspace().conversation.messages) == 3


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.title)
def test_a_topic_shows_every_dialect_and_its_try_it_runs(simulator, topic):
    page = press(open_page("differences"), topic.title)
    assert all(title in shown(page) for title in ("Chat Completions", "Messages", "Responses"))
    press(page, "Try it")
    assert workspace().name == topic.title
    press(open_page(), "Run" if topic.title != "Tool choice" else "First step")
    assert {reply.outcome for reply in last_replies()} == {"error" if topic.title == "Errors" else "complete"}


def test_the_checklist_is_worked_out_for_the_conversation():
    app = services()
    workspace().edit(edits.update_settings, temperature=0.3)
    workspace().edit(edits.update_part, workspace().conversation.messages[0].parts[0].key, text="```\n# <b>Mine")
    text = shown(press(open_page("differences"), "Migration checklist"))
    assert "/temperature: 0.3" in text and "claude-haiku-5-5 refuses temperature" in text
    sides = [exhibits.to_vendor(workspace().conversation, pane, app.vault) for pane in panes()]
    report = as_markdown(checklist("Workspace", *sides))
    assert "- [ ] **Token limit**" in report and "Added at `/max_tokens`" in report
    assert '  + /system: "```\\n# <b>Mine"' in report and "Bearer ********" in report


def test_a_late_system_message_is_traced_in_the_checklist_and_reached_from_the_changes():
    app = services()
    turns = [{"role": role, "content": "Hi"} for role in ("user", "assistant") * 15]
    turns.insert(12, {"role": "system", "content": "Be brief."})
    workspace().update(lambda now: with_body(now, {"model": "gpt-5.4", "messages": turns[:-1]}))
    sides = [exhibits.to_vendor(workspace().conversation, pane, app.vault) for pane in panes()]
    report = as_markdown(checklist("Workspace", *sides))
    assert "at `/messages/12` → `/system`" in report and '- /messages/12: {"role":"system"' in report

    page = open_page()
    page.session_state[f"tabs-request-{panes()[1].key}"] = "Changes"
    press(open_row(page.run(), 1), "Edit message #13")
    assert "Be brief." in [field.value for field in fields(page)]


def test_the_api_version_is_chosen_in_a_panes_menu():
    page = open_menu(open_page(), 1)
    labelled(page.selectbox, "API version of Simulator").set_value("2023-06-01").run()
    assert workspace().pane_runner.prepared(panes()[1]).endpoint.headers["anthropic-version"] == "2023-06-01"


def test_a_checklist_holds_no_secret_even_if_the_workspace_does():
    server = {"type": "mcp", "server_label": "a", "server_url": "https://mcp.example/?token=madeUp0123456789"}
    body = {"model": "gpt-5.4", "input": "My key is sk-proj-madeUp0123456789abcdef", "tools": [server]}
    workspace().update(lambda now: with_body(now, body))
    source, target = (workspace().pane_runner.prepared(pane) for pane in panes()[:2])
    text = as_markdown(checklist("A", source, target))
    assert "mcp.example/?token=********" in text
    assert "madeUp" not in text
