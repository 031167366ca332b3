"""A pane's thread is never lost, and goes on by itself where it should."""

import json
import threading

from playground.model import edits
from playground.runs.threads import MOST_RESUMPTIONS
from playground.server.services import services
from tests.support.launch import wait_until
from tests.support.pages import follow_up, labelled, open_page, panes, press, settled, shown
from tests.support.provider import Answer, stream_for


def said(request):
    return [message["content"] for message in request.json["messages"][2:]]


def test_a_thread_goes_on_from_its_own_reply_after_another_is_kept(provider):
    provider.script = lambda request: Answer(stream_for(request, request.path))
    follow_up(press(press(open_page(), "Run"), "Keep", 1), "More")
    assert said(provider.at("/chat/completions")[-1]) == ["/v1/chat/completions", "More"]


def test_a_thread_outlasts_a_message_added_after_it(provider):
    page = follow_up(press(press(open_page(), "Run"), "Add message"), "More")
    assert said(provider.at("/chat/completions")[-1]) == ["Hello there.", "More"]
    assert shown(page).count("Hello there.") == 4


def test_a_reply_can_be_kept_twice(provider):
    page = press(press(open_page(), "Run"), "Keep")
    workspace = services().workspace
    workspace.edit(edits.move_message, workspace.conversation.messages[-1].key, -1)
    services().threads.keep(panes()[0].key)
    assert len({message.key for message in workspace.conversation.messages}) == 4
    assert not page.run().exception


def test_a_follow_up_typed_in_mid_stream_waits_for_the_reply(provider):
    go_on = threading.Event()
    provider.script = lambda request: Answer([go_on, *stream_for(request, "Whole")])
    page = open_page()
    labelled(page.button, "Run").click().run()
    assert "More Not sent yet" in shown(page.chat_input[0].set_value("More").run())
    go_on.set()
    assert "Not sent yet" not in shown(settled(page))
    assert said(provider.at("/chat/completions")[1]) == ["Whole", "More"]


def test_asking_again_keeps_a_held_follow_up_back_and_can_be_undone(provider):
    provider.script = lambda request: Answer(stream_for(request, "Good one", call=("get_weather", {})))
    page = follow_up(press(open_page(), "Run"), "Held")
    provider.script = lambda request: Answer([b"Broken"], 400)
    page = press(page, "Ask again")
    assert said(provider.at("/chat/completions")[1]) == []
    assert shown(page).count("Good one") == 1 and shown(page).count("Held") == 2
    assert shown(press(page, "Undo")).count("Good one") == 2


def test_a_removed_pane_comes_back_with_its_thread(provider):
    page = press(press(open_page(), "Run"), "Remove this pane")
    assert shown(page).count("Hello there.") == 1
    assert shown(press(page, "Undo")).count("Hello there.") == 2


def paused(request, reason="pause_turn"):
    if "chat" in request.path:
        return Answer(stream_for(request, "Fine."))
    use = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "rain in Paris"}}
    return Answer([json.dumps({"content": [use], "stop_reason": reason}).encode()])


def test_a_paused_turn_is_sent_back_unchanged(provider):
    provider.script = lambda request: paused(request, "end_turn" if b"srvtoolu" in request.body else "pause_turn")
    text = shown(press(open_page(), "Run"))
    first, second = provider.at("/messages")
    assert second.json["messages"] == [
        *first.json["messages"],
        {"role": "assistant", "content": [second.json["messages"][1]["content"][0]]},
    ]
    assert second.json["messages"][1]["content"][0]["input"] == {"query": "rain in Paris"}
    assert "paused its turn" in text and "rain in Paris" in text and "200 end_turn" in text


def test_a_turn_that_keeps_pausing_waits_for_the_user(provider):
    provider.script = paused
    page = press(open_page(), "Run")
    assert len(provider.at("/messages")) == MOST_RESUMPTIONS + 1
    press(page, "Continue")
    assert wait_until(lambda: len(provider.at("/messages")) == MOST_RESUMPTIONS + 2)
