"""Conversion loses nothing in silence."""

import json
from collections import Counter
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playground
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Audio, Document, Image, Text, Tool, ToolCall, ToolResult
from playground.model.jsontext import resolve
from tests.support.strategies import conversations, targets

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "convert.jsonl").read_bytes().splitlines()]
ONE_OF = {Text: ["text"], Image: ["source", "detail"], Document: ["source", "title", "citable"], Audio: ["source"]}
ONE_OF |= {ToolCall: ["id", "name", "input"], ToolResult: ["call_id", "is_error"]}


def content(conversation, named=()):
    """Each thing that is said, with who says it, except what stands in or under a node that is named."""

    def of(parts, speaker):
        for part in parts:
            if part.key not in named:
                for name in ONE_OF[type(part)]:
                    if value := getattr(part, name):
                        yield speaker, name, repr(value)
                if part.cache:
                    yield "anyone", "cache", part.cache.ttl
                if isinstance(part, ToolResult):
                    yield from of(part.content, "tool")

    for message in conversation.messages:
        if message.key not in named:
            yield from of(message.parts, "user" if message.role == "tool" else message.role)
    for tool in conversation.tools:
        if tool.key not in named:
            described = (tool.description, tool.parameters, bool(tool.strict)) if isinstance(tool, Tool) else ()
            yield "tools", tool.name, repr((described, tool.cache))


@settings(max_examples=400)
@given(conversations(), targets, st.sampled_from(["2023-06-01", None]))
def test_a_conversation_keeps_all_that_its_changes_do_not_name(conversation, target, version):
    dialect, model = target
    written = playground.write_request(conversation, dialect, model=model, api_version=version)
    back = playground.read_request(written.body, dialect)
    named = {change.subject for change in written.changes}
    assert not Counter(content(conversation, named)) - Counter(content(back))
    for name in {field.name for field in fields(conversation.settings)} - named:
        value = getattr(conversation.settings, name)
        if value is not None and (name, dialect) != (
            "output_strict",
            "anthropic",
        ):
            assert getattr(back.settings, name) == value, name


@given(conversations(), targets, st.sampled_from(list(DIALECTS)))
def test_every_change_points_at_real_places_and_calls_stay_paired(conversation, target, to):
    body = playground.write_request(conversation, target[0], model=target[1]).body
    assert not playground.convert(body, target[0], source=target[0]).changes
    converted = playground.convert(body, to, source=target[0])
    for change in converted.changes:
        for side, pointer, is_due in ((body, change.source, "added"), (converted.body, change.target, "dropped")):
            assert (pointer is None) == (change.kind == is_due), change
            assert pointer is None or resolve(side, pointer)[1] == pointer, change
    parts = [part for message in playground.read_request(converted.body, to).messages for part in message.parts]
    calls = [part.id for part in parts if isinstance(part, ToolCall)]
    assert len(set(calls)) == len(calls)
    assert sorted(calls) == sorted(part.call_id for part in parts if isinstance(part, ToolResult))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reported_conversions(case):
    result = playground.convert(
        case["request"], case["to"], source=case["from"], model=case["model"], api_version="2023-06-01"
    )
    assert all(json.dumps(text)[1:-1] in json.dumps(result.body) for text in case["keeps"])
    sources = [change.source for change in result.changes if change.source]
    assert all(any(at.startswith(source) or source.startswith(at) for source in sources) for at in case["reported"])


def test_responses_is_told_not_to_store_and_not_to_be_strict():
    body = {"model": "gpt-6-luna", "messages": [{"role": "user", "content": "Hi"}]}
    body["tools"] = [{"type": "function", "function": {"name": "f"}}]
    result = playground.convert(body, "openai-responses")
    assert (result.body["store"], result.body["tools"][0]["strict"]) == (False, False)
    assert {change.target for change in result.changes} == {"/store", "/tools/0/strict"}
    assert playground.convert(body | {"store": True}, "openai-responses").body["store"] is True


def test_a_result_goes_with_a_call_that_the_target_cannot_hold():
    items = [
        {"role": "user", "content": "Hi"},
        {"type": "tool_search_call", "call_id": "s", "arguments": {}},
        {"type": "function_call_output", "call_id": "s", "output": "One tool"},
    ]
    result = playground.convert({"model": "gpt-6-luna", "input": items}, "anthropic")
    assert result.body["messages"] == items[:1] and not result.problems
    assert {"/input/1", "/input/2"} <= {change.source for change in result.changes}


HI = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}


@pytest.mark.parametrize(
    ("source", "field", "given", "to", "target", "written"),
    [
        ("openai-chat", "max_completion_tokens", 200.0, "anthropic", "/max_tokens", 200),
        ("openai-chat", "max_tokens", "200", "openai-responses", "/max_output_tokens", 200),
        ("openai-chat", "stream", "true", "anthropic", "/stream", True),
        ("openai-chat", "user", 7, "anthropic", "/metadata/user_id", "7"),
        ("anthropic", "temperature", "0.5", "openai-chat", "/temperature", 0.5),
        ("anthropic", "stop_sequences", "END", "openai-chat", "/stop", ["END"]),
    ],
)
def test_a_wrong_type_with_a_clear_meaning_is_carried(source, field, given, to, target, written):
    body = HI | {field: given}
    result = playground.convert(body, to, source=source, model="m")
    assert repr(resolve(result.body, target)[0]) == repr(written)
    (change,) = [change for change in result.changes if change.source == f"/{field}"]
    assert (change.kind, change.target) == ("changed", target) and "wrong type" in change.message

    back = playground.convert(body, source, source=source)
    assert (json.dumps(back.body, sort_keys=True), back.changes) == (json.dumps(body, sort_keys=True), [])


@pytest.mark.parametrize("limit", [300, None])
def test_an_edited_setting_replaces_the_value_of_the_wrong_type(limit):
    conversation = playground.read_request(HI | {"max_completion_tokens": 200.0})
    conversation.settings.max_tokens = limit
    assert playground.write_request(conversation, "openai-chat", model="m").body.get("max_completion_tokens") == limit


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"max_completion_tokens": 200.5}, "/max_completion_tokens"),
        ({"max_completion_tokens": True}, "/max_completion_tokens"),
        ({"top_k": "many"}, "/top_k"),
        ({"stop": [1]}, "/stop"),
        ({"tools": {"name": "f"}}, "/tools"),
        ({"tools": [{"type": "function", "function": {"name": "f", "strict": "yes"}}]}, "/tools/0/function/strict"),
    ],
)
def test_any_other_wrong_type_is_named_as_such(fields, pointer):
    changes = playground.convert(HI | fields | {"colour": 1}, "anthropic", source="openai-chat").changes
    dropped = {change.source: change.message for change in changes if change.kind == "dropped"}
    assert "wrong type" in dropped[pointer] and "no counterpart" in dropped["/colour"]
