"""Streams whose deltas and snapshots disagree, or that take something back."""

import json

import pytest

from playground import read_reply, write_reply
from tests.support.provider import chunk, typed

CALL = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "fare", "arguments": ""}
MESSAGE = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
USE = {"type": "tool_use", "id": "toolu_1", "name": "fare", "input": {}}


def messages(*events):
    start = typed("message_start", message={"role": "assistant", "content": [], "usage": {"input_tokens": 1}})
    ending = typed("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 1})
    return read_reply([start, *events, ending, typed("message_stop")], "anthropic")


def block(opening, delta, **stop):
    return [
        typed("content_block_start", index=0, content_block=opening),
        typed("content_block_delta", index=0, delta=delta),
        typed("content_block_stop", index=0, **stop),
    ]


@pytest.mark.parametrize("output", [[], [MESSAGE, CALL]])
def test_an_empty_snapshot_does_not_wipe_what_was_streamed(output):
    events = [
        typed("response.output_item.added", output_index=0, item=MESSAGE),
        typed("response.output_text.delta", output_index=0, delta="One moment."),
        typed("response.output_item.done", output_index=0, item=MESSAGE),
        typed("response.output_item.added", output_index=1, item=CALL),
        typed("response.function_call_arguments.delta", output_index=1, delta='{"to": "Oban"}'),
        typed("response.output_item.done", output_index=1, item=CALL),
        typed("response.completed", response={"status": "completed", "output": output}),
    ]
    reply = read_reply(events, "openai-responses")
    assert (reply.text, [call.input for call in reply.tool_calls]) == ("One moment.", [{"to": "Oban"}])


@pytest.mark.parametrize(
    ("pieces", "given"),
    [(["{}", '{"to": ', "{}", "}"], {"to": {}}), (["{}"], {}), (['{"to": 1}', '{"to": 2}'], None), (["{}", "x"], None)],
)
def test_only_an_empty_opening_gives_way_to_later_arguments(pieces, given):
    calls = [{"index": 0, "id": "call_1", "function": {"name": "fare", "arguments": piece}} for piece in pieces]
    reply = read_reply([*(chunk({"tool_calls": [call]}) for call in calls), chunk({}, "tool_calls")], "openai-chat")
    assert [call.input for call in reply.tool_calls] == [given]


def test_arguments_that_do_not_parse_are_not_passed_off_as_those_of_the_opening():
    reply = messages(*block(USE | {"input": {"to": "Oban"}}, {"type": "input_json_delta", "partial_json": '{"to": "M'}))
    assert [call.input for call in reply.tool_calls] == [None]


def test_a_block_that_is_marked_incomplete_is_left_out():
    cut = block(USE, {"type": "input_json_delta", "partial_json": '{"to": "Oban"}'}, incomplete=True)
    assert not messages(*cut).parts
    whole = block({"type": "text", "text": ""}, {"type": "text_delta", "text": "Hi"}, incomplete=False)
    assert [part.kind for part in messages(*cut, *whole).parts] == ["text"]


def test_a_compaction_keeps_its_encrypted_content():
    fields = {"content": "So far: fares.", "encrypted_content": "c2VhbGVk"}
    reply = messages(*block({"type": "compaction", "content": None}, {"type": "compaction_delta", **fields}))
    assert write_reply(reply, "anthropic").body["content"] == [{"type": "compaction", **fields}]


def test_content_that_is_an_object_is_read_as_its_json():
    whole = {"choices": [{"message": {"content": {"fare": 19}}, "finish_reason": "stop"}]}
    for chunks in ([json.dumps(whole).encode()], [chunk({"content": {"fare": 19}}), chunk({}, "stop")]):
        assert json.loads(read_reply(chunks, "openai-chat").text) == {"fare": 19}
