"""What the Summary, the status line, the flow and History say of a reply."""

import json
import re

import pytest

from playground.dialects.api import write_stream
from playground.dialects.shared.schema_check import check, faults
from playground.model import edits
from playground.model.conversation import Message, Text, ToolCall
from playground.model.reply import Choice, Reply, Usage
from tests.support.components import markup
from tests.support.pages import open_page, pick, press, shown, workspace
from tests.support.provider import Answer, chat_stream, messages_stream, stream_for, typed


def markup_of(page):
    assert not page.exception
    return " ".join(markup(page))


def green(page):
    """The green labels, but for those that name a pane's connection."""
    labels = re.findall(r'class="chip good"[^>]*>([^<]*)', markup_of(page))
    return [label for label in labels if label not in ("OpenAI", "Anthropic")]


def view(page, name):
    page.session_state["view"] = name
    return page.run()


def is_messages(request):
    return request.path.endswith("/messages")


def answer(request, parts, stop):
    reply = Reply([Choice(Message("assistant", parts), stop)], Usage(11, 7), id="r1", model="m", created=1)
    return Answer(list(write_stream(reply, "anthropic" if is_messages(request) else "openai-chat")))


def calling(in_chat, in_messages):
    """A script that asks for the weather in some cities."""

    def script(request):
        cities = in_messages if is_messages(request) else in_chat
        calls = [ToolCall(f"call_{city}", "get_weather", {"city": city}) for city in cities]
        return answer(request, calls, "tool_calls")

    return script


def summary(button="First step"):
    return view(press(open_page(), button), "Summary")


def test_parallel_calls_in_another_order_are_the_same(provider):
    provider.script = calling(["Paris", "Oslo"], ["Oslo", "Paris"])
    assert "the same" in green(summary())


@pytest.mark.parametrize(
    ("in_messages", "verdict"), [(["Paris", "Rome"], "they differ"), (["Paris"], "still waiting for results")]
)
def test_other_calls_differ_unless_a_pane_may_yet_make_them(provider, in_messages, verdict):
    provider.script = calling(["Paris", "Oslo"], in_messages)
    assert verdict in shown(summary())


def test_failed_panes_are_not_compared(provider):
    provider.script = lambda request: Answer([b'{"error": {"message": "No"}}'], 400)
    page = summary()
    assert "not compared" in shown(page) and "A reply failed" in shown(page)
    assert green(page) == []


def test_a_pane_that_never_ran_is_not_compared(provider):
    page = summary()
    assert "the same" in green(page)
    pick(page, "Add pane", "Responses")
    assert "A pane has not run" in shown(page) and "the same" not in shown(page)


@pytest.mark.parametrize(
    ("part", "stop", "is_green"),
    [
        (Text("Sunny."), "end", True),
        (Text("Sun"), "length", False),
        (Text("No."), "refusal", False),
        (Text("No.", refusal=True), "end", False),
    ],
)
def test_only_a_reply_that_ended_well_is_green(provider, part, stop, is_green):
    provider.script = lambda request: answer(request, [part], stop)
    page = press(open_page(), "Run")
    assert len(green(page)) == (2 if is_green else 0)
    assert ("node answer" in markup_of(view(page, "Flow"))) == is_green
    assert bool(green(view(page, "Summary"))) == is_green
    assert bool(green(open_page("history"))) == is_green


def test_a_cut_messages_stream_shows_no_count_of_its_output(provider):
    start = {"id": "m1", "role": "assistant", "content": [], "usage": {"input_tokens": 11, "output_tokens": 1}}
    cut = [typed("message_start", message=start), *messages_stream("A long", " answer")[1:-3]]
    provider.script = lambda request: Answer(cut if is_messages(request) else chat_stream("Hi"))
    page = press(open_page(), "Run")
    assert "11 in, output not counted" in shown(page) and "1 out" not in shown(page)
    assert "Tokens out 7Not given" in shown(view(page, "Summary"))


@pytest.mark.parametrize("headers", [{}, {"x-simulated": "true"}])
def test_only_a_real_reply_has_a_rate(provider, headers):
    provider.script = lambda request: Answer(stream_for(request, *["word "] * 3000), headers=headers)
    assert ("tok/s" in shown(press(open_page(), "Run"))) == (not headers)


def test_the_simulators_replies_have_no_rate(simulator):
    text = shown(press(open_page(), "Run"))
    assert "Simulated" in text and "tok/s" not in text


def run_with_schema(provider, described, value):
    schema = {"type": "object", "properties": {"code": described}}
    workspace().edit(edits.update_settings, output_format="json_schema", output_schema=schema)
    provider.script = lambda request: Answer(stream_for(request, json.dumps({"code": value})))
    return press(open_page(), "Run")


@pytest.mark.parametrize(
    ("described", "value", "skipped"),
    [
        ({"type": "string", "pattern": "^(?=B)"}, "A", "the pattern ^(?=B)"),
        ({"patternProperties": {"^a": {"type": "string"}}}, {"a": 1}, "patternProperties"),
        ({"unevaluatedProperties": False}, {"a": 1}, "unevaluatedProperties"),
        ({"type": "string", "format": "duration"}, "soon", "the format duration"),
    ],
)
def test_what_was_not_checked_is_named(provider, described, value, skipped):
    text = shown(run_with_schema(provider, described, value))
    assert f"Not checked: {skipped}." in text and "Fits the schema" not in text


def test_a_reply_that_was_checked_in_full_fits(provider):
    assert "Fits the schema" in green(run_with_schema(provider, {"type": "string", "pattern": "^A"}, "A"))


def test_a_reply_that_does_not_fit_is_not_green(provider):
    page = run_with_schema(provider, {"type": "string", "format": "date"}, "tomorrow")
    assert "The reply does not fit" in shown(page)
    assert green(page) == []
    assert green(open_page("history")) == []


def test_a_keyword_that_no_value_meets_is_not_named():
    schema = {"properties": {"absent": {"pattern": "(?=B)"}, "number": {"patternProperties": {}}}}
    assert check('{"number": 1}', schema).skipped == []
    assert faults('"A"', {"pattern": "(?=B)"}) == []


def test_a_reply_that_was_cut_off_is_not_said_to_have_failed(provider):
    provider.script = lambda request: answer(request, [Text("Sun")], "length")
    assert "cut off at the token limit" in shown(summary())


def test_the_flow_says_which_mock_gave_each_result(simulator):
    page = view(press(open_page(), "Run"), "Flow")
    assert "node answer" in markup_of(page)
    assert shown(page).count("from its mock") >= 2
