"""A pane's thread is never lost, and goes on by itself where it should."""

import json
import threading

import pytest

from playground.agent.loop import MAX_RESUMPTIONS
from playground.model import edits
from tests.support.launch import wait_until
from tests.support.pages import (
    fields,
    follow_up,
    labelled,
    open_menu,
    open_page,
    panes,
    press,
    send_follow_up,
    settled,
    shown,
    workspace,
)
from tests.support.provider import Answer, stream_for


def said(request):
    return [message["content"] for message in request.json["messages"][2:]]


def test_every_pane_goes_on_from_a_kept_reply_and_undo_brings_its_own_back(provider):
    provider.script = lambda request: Answer(stream_for(request, request.path))
    own = press(open_page(), "Run")
    threads = [pane.thread for pane in panes()]
    page = follow_up(press(own, "Add to conversation", 1), "More")
    assert said(provider.at("/chat/completions")[-1]) == ["/v1/messages", "More"]
    press(page, "Undo")
    assert [pane.thread for pane in panes()] == threads


def test_a_thread_outlasts_a_message_added_after_it(provider):
    page = follow_up(press(press(open_page(), "Run"), "Add message"), "More")
    assert said(provider.at("/chat/completions")[-1]) == ["", "Hello there.", "More"]
    assert shown(page).count("Hello there.") == 4


def test_a_reply_can_be_kept_twice(provider):
    page = press(press(open_page(), "Run"), "Add to conversation")
    opened = workspace()
    opened.edit(edits.move_message, opened.conversation.messages[-1].key, -1)
    workspace().pane_runner.keep(panes()[0].key)
    assert len({message.key for message in opened.conversation.messages}) == 4
    assert not page.run().exception


def test_a_follow_up_typed_in_mid_stream_waits_for_the_reply(provider):
    go_on = threading.Event()
    provider.script = lambda request: Answer([go_on, *stream_for(request, "Whole")])
    page = open_page()
    labelled(page.button, "Run").click().run()
    assert "More Not sent yet" in shown(send_follow_up(page, "More"))
    go_on.set()
    assert "Not sent yet" not in shown(settled(page))
    assert said(provider.at("/chat/completions")[1]) == ["Whole", "More"]


def test_asking_again_keeps_a_held_follow_up_back_and_can_be_undone(provider):
    provider.script = lambda request: Answer(stream_for(request, "Good one", call=("get_weather", {})))
    page = follow_up(press(open_page(), "First step"), "Held")
    provider.script = lambda request: Answer([b"Broken"], 400)
    page = press(page, "Ask again")
    assert said(provider.at("/chat/completions")[1]) == []
    assert shown(page).count("Good one") == 1 and shown(page).count("Held") == 2
    assert shown(press(page, "Undo")).count("Good one") == 2


def test_a_removed_pane_comes_back_with_its_thread(provider):
    page = press(open_menu(press(open_page(), "Run")), "Remove this pane")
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
    assert len(provider.at("/messages")) == MAX_RESUMPTIONS + 1
    press(page, "Continue")
    assert wait_until(lambda: len(provider.at("/messages")) == MAX_RESUMPTIONS + 2)


def add_messages(page, *texts):
    for text in texts:
        fields(press(page, "Add message"))[-1].set_value(text).run()
    return page


@pytest.mark.parametrize(
    ("go_on", "tail"), [(lambda page: press(page, "Ask again"), []), (lambda page: follow_up(page, "More"), ["More"])]
)
def test_messages_added_after_a_run_are_sent_with_the_next_request(provider, go_on, tail):
    page = add_messages(press(open_page(), "Run"), "My own answer", "A second question")
    assert shown(page).count("Stale") == 2
    go_on(page)
    assert said(provider.at("/chat/completions")[-1]) == ["My own answer", "A second question", *tail]
    assert shown(page).count("Stale") == (0 if tail else 1)


def test_redo_restores_what_was_added_after_the_undone_step(provider):
    page = follow_up(press(open_page(), "Run"), "First follow-up")
    fields(page)[1].set_value("Another question").run()
    follow_up(press(page, "Run"), "Second follow-up")
    before = workspace().value
    assert "First follow-up" in shown(press(page, "Undo"))
    assert "Second follow-up" in shown(press(page, "Redo"))
    assert workspace().value == before


def test_undoing_an_edit_leaves_the_later_replies(provider):
    page = open_page()
    fields(page)[1].set_value("Another question").run()
    text = shown(press(press(page, "Run"), "Undo"))
    assert text.count("Hello there.") == text.count("Stale") == 2


def test_counting_tokens_holds_up_neither_a_stream_nor_the_page(provider):
    counted = threading.Event()

    def script(request):
        if request.path.endswith("count_tokens"):
            return Answer([counted, b'{"input_tokens": 77}'])
        return Answer(stream_for(request, "Meanwhile"))

    provider.script = script
    page = press(open_page(), "Count tokens")
    assert "Counting the tokens" in shown(page)
    assert shown(press(page, "Run")).count("Meanwhile") == 2
    counted.set()
    wait_until(lambda: "77 input tokens" in shown(page.run()))
