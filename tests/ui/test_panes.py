"""What each pane offers, and the workspace's menu."""

import time
from unittest.mock import Mock

from playground.model.workspace import Pane
from playground.render import status
from playground.server.services import services
from tests.support.actions import import_body
from tests.support.launch import wait_until
from tests.support.pages import (
    bodies,
    buttons,
    fields,
    labelled,
    open_page,
    panes,
    pick,
    press,
    shown,
    toast,
    workspace,
    workspace_of,
)
from tests.support.provider import STALL, Answer, stream_for


def stalled(provider):
    """Return a page on which both panes wait for a server that has stopped sending."""
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:2], STALL])
    page = labelled(buttons(open_page()), "Run").click().run()
    wait_until(lambda: all(workspace().pane_runner.runs(pane)[-1].run.attempt.chunks for pane in panes()))
    return page.run()


def calling(name_in_messages):
    def script(request):
        if b"Hail" in request.body:
            return Answer(stream_for(request, "Stay in."))
        name, city = (name_in_messages, "Oslo, NO") if request.path.endswith("/messages") else ("get_weather", "Oslo")
        return Answer(stream_for(request, call=(name, {"city": city})))

    return script


def send_hail_everywhere(page):
    next(field for field in fields(page) if field.label.startswith("Result of")).set_value("Hail").run()
    return labelled(buttons(page), "Send to every pane").click().run()


def test_a_pane_is_stopped_by_itself(provider):
    page = press(stalled(provider), "Stop", 1)
    assert provider.at("/messages")[0].hung_up.wait(10)
    assert workspace().pane_runner.live_runs() == set(panes()[0].thread.run_keys)
    assert [button.label for button in buttons(page)].count("Stop") == 1


def test_a_silent_pane_says_for_how_long_and_what_to_do(provider, monkeypatch):
    page = stalled(provider)
    last_byte = workspace().pane_runner.runs(panes()[0])[-1].run.attempt.started
    monkeypatch.setattr(status, "time", Mock(wraps=time, time=lambda: last_byte + 1))
    assert "Silent" not in shown(page.run())
    monkeypatch.setattr(status, "time", Mock(wraps=time, time=lambda: last_byte + 600))
    assert "Silent for 10 min" in shown(page.run()) and "or press Stop" in shown(page)
    assert "Silent" not in shown(press(page, "Stop all"))


def test_a_reply_that_was_drawn_while_it_streamed_is_sent_back_whole(provider):
    page = press(stalled(provider), "Stop all")
    press(page, "Add to conversation")
    assert bodies()[0]["messages"][-1] == {"role": "assistant", "content": "So far"}


def test_one_result_goes_to_every_pane_that_called_the_tool(provider):
    provider.script = calling("get_weather")
    page = press(open_page(), "First step")
    assert "with other arguments" in shown(page) and labelled(page.button, "Send result").proto.type == "primary"
    send_hail_everywhere(page)
    wait_until(lambda: len(provider.received) == 4)
    assert provider.at("/chat/completions")[1].json["messages"][-1]["content"] == "Hail"
    assert "Hail" in str(provider.at("/messages")[1].json["messages"][-1])


def test_a_pane_that_called_another_tool_is_not_given_the_result(provider):
    workspace().add_pane(Pane("openai-chat", "gpt-5.4"))
    provider.script = calling("get_time")
    page = send_hail_everywhere(press(open_page(), "First step"))
    assert "still wait for results: claude-haiku-5-5" in toast(page)
    wait_until(lambda: len(provider.at("/chat/completions")) == 4)
    assert len(provider.at("/messages")) == 1


def test_a_new_workspace_is_empty_and_a_duplicate_is_a_copy_of_its_own():
    page = open_page()
    original = workspace_of(page)
    pick(page, "Workspace menu", "Duplicate")
    assert (workspace_of(page).name, workspace_of(page).value) == ("Workspace copy", original.value)
    fields(page)[1].set_value("Only in the copy").run()
    assert "umbrella" in original.conversation.messages[1].parts[0].text
    pick(page, "Workspace menu", "New")
    assert [field.value for field in fields(page)] == [""]
    assert not workspace_of(page).conversation.tools and "no message" not in shown(page)


def test_a_tool_that_is_switched_off_is_kept_but_not_sent(provider, restart):
    labelled(open_page("tools").selectbox, "Tool choice").set_value("=get_weather").run()
    before = bodies()
    press(press(open_page(), "get_weather"), "Run")
    assert not any({"tools", "tool_choice"} & request.json.keys() for request in provider.received)
    restart()
    page = open_page()
    assert "0 of 1 are sent" in shown(page)
    press(page, "get_weather")
    assert bodies() == before


def test_a_simulated_pane_takes_a_key_right_there(os_keyring):
    page = press(open_page(), "Add a key", 1)
    assert "sent only to https://api.anthropic.com" in shown(page)
    assert "Paste a key first" in shown(press(page, "Save the key"))
    labelled(page.text_input, "Anthropic API key").set_value(" sk-ant-made-up ")
    press(page, "Save the key")
    assert [workspace().pane_runner.prepared(pane).endpoint.is_simulator for pane in panes()] == [True, False]
    registry = services().registry
    assert registry.credentials(registry.get("anthropic")).key == "sk-ant-made-up"
    assert [button.label for button in buttons(page)].count("Add a key") == 1


def test_switching_off_the_only_allowed_tool_allows_no_other():
    tools = [{"type": "function", "function": {"name": name}} for name in ("read", "delete")]
    choice = {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": tools[:1]}}
    messages = [{"role": "user", "content": "Hi"}]
    page = import_body({"model": "gpt-5.4", "messages": messages, "tools": tools, "tool_choice": choice})
    assert "the tool choice is none" in shown(press(page, "read"))
    assert bodies()[0]["tool_choice"] == "none"


def test_many_tools_start_folded_to_their_names():
    tools = [{"type": "function", "function": {"name": f"tool_{n}", "description": "In detail"}} for n in range(4)]
    text = shown(import_body({"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hi"}], "tools": tools}))
    assert text.count("{ tool_3 ") == 2 and "In detail" not in text
