"""Reading and writing replies and streams."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.dialects.registry import DIALECTS
from tests.support.provider import chat_stream, chunk, event, messages_stream
from tests.support.strategies import json_values

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "stream.jsonl").read_bytes().splitlines()]
STREAMS = {"openai-chat": chat_stream, "anthropic": messages_stream}


def gist(reply):
    return reply.outcome, reply.text, [{"name": call.name, "input": call.input} for call in reply.tool_calls]


def read(body, dialect):
    return playground.read_reply([json.dumps(body).encode()], dialect)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reported_streams(case):
    reply = playground.read_reply((bytes([byte]) for byte in case["sse"].encode()), case["dialect"])
    assert gist(reply) == (case["outcome"], case["text"], case["tool_calls"])


@pytest.mark.parametrize("to", DIALECTS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_stream_means_the_same_in_any_dialect(case, to):
    reply = playground.read_reply([case["sse"].encode()], case["dialect"])
    assert gist(playground.read_reply(playground.write_stream(reply, to), to)) == gist(reply)


@given(st.sampled_from(list(STREAMS)), st.lists(st.text()), st.sampled_from(["\n", "\r\n", "\r"]), st.data())
def test_a_stream_reads_alike_wherever_it_is_cut(dialect, words, line_end, data):
    stream = b"".join(STREAMS[dialect](*words, call=("f", {"words": words}))).replace(b"\n", line_end.encode())
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    reply = playground.read_reply((stream[start:end] for start, end in pairwise([0, *cuts, None])), dialect)
    assert gist(reply) == ("complete", "".join(words), [{"name": "f", "input": {"words": words}}])
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (11, 7)


@pytest.mark.parametrize("dialect", STREAMS)
def test_a_stream_that_ends_early_is_truncated_at_every_byte(dialect):
    stream = b"".join(STREAMS[dialect]("Calm ", "seas."))
    for end in range(stream.index(b"seas")):
        reply = playground.read_reply([stream[:end]], dialect)
        assert reply.outcome == "truncated" and "Calm ".startswith(reply.text)


@given(st.sampled_from(list(DIALECTS)), st.lists(json_values, max_size=4), st.booleans())
def test_nonsense_is_an_outcome_and_never_an_exception(dialect, values, is_stream):
    whole = [json.dumps(values[0]).encode()] if values else []
    chunks = [event(value) for value in values] if is_stream else whole
    reply = playground.read_reply(chunks, dialect)
    assert (reply.outcome == "error") == (reply.error is not None)
    for to in DIALECTS:
        assert isinstance(b"".join(playground.write_stream(reply, to)), bytes)


def test_a_character_split_between_deltas_is_whole():
    assert playground.read_reply(chat_stream("\ud83d", "\ude00"), "openai-chat").text == "😀"


def test_only_the_call_that_the_token_limit_cut_is_unfinished():
    calls = [
        {"index": index, "id": f"c{index}", "function": {"name": "f", "arguments": text}}
        for index, text in enumerate(['{"a": 1}', '{"a": '])
    ]
    reply = playground.read_reply([chunk({"tool_calls": calls}, "length")], "openai-chat")
    assert gist(reply) == ("complete", "", [{"name": "f", "input": {"a": 1}}])


def test_cached_tokens_count_as_input_in_every_dialect():
    usage = {"input_tokens": 10, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 20, "output_tokens": 5}
    reply = read({"content": [], "stop_reason": "end_turn", "usage": usage}, "anthropic")
    chat = playground.write_reply(reply, "openai-chat").body
    assert (chat["usage"]["prompt_tokens"], chat["usage"]["total_tokens"]) == (130, 135)
    assert playground.write_reply(read(chat, "openai-chat"), "anthropic").body["usage"] == usage


def test_a_converted_reply_names_what_it_lost():
    content = [{"type": "thinking", "thinking": "Hm", "signature": "s"}, {"type": "text", "text": "Hi"}]
    reply = read({"content": content, "stop_reason": "stop_sequence", "stop_sequence": "END", "new": 1}, "anthropic")
    changes = playground.write_reply(reply, "openai-chat").changes
    assert {change.source for change in changes if change.kind == "dropped"} == {"/content/0", "/stop_sequence", "/new"}
