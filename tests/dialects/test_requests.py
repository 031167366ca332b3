"""Requests are right for the model that they go to, and say what was changed."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Conversation, Message, Text, Tool, ToolCall, ToolResult
from playground.model.settings import NamedTool, Settings
from tests.support.strategies import json_values

OLD = "2023-06-01"
ABSENT = object()
HELLO = Message("user", [Text("Hello")])
TOOL = Tool("f", parameters={"type": "object", "properties": {}})


def write(model, *messages, tools=(), version=None, **settings):
    conversation = Conversation(messages=list(messages or [HELLO]), tools=list(tools), settings=Settings(**settings))
    dialect = "anthropic" if "claude" in model else "openai-chat"
    return playground.write_request(conversation, dialect, model=model, api_version=version)


@pytest.mark.parametrize(
    ("model", "given", "sent"),
    [
        ("gpt-6-luna", {"temperature": 0.2, "stop": ["x"]}, {"temperature": ABSENT, "stop": ABSENT}),
        ("gpt-6-luna", {"temperature": 0.2, "tools": [TOOL]}, {"temperature": 0.2, "reasoning_effort": "none"}),
        ("gpt-6-luna", {"effort": "max", "top_k": 3}, {"reasoning_effort": "xhigh", "top_k": ABSENT}),
        ("gpt-6-luna", {"tool_choice": "auto"}, {"tool_choice": ABSENT}),
        ("gpt-6.3-astra", {"effort": "none"}, {"reasoning_effort": "low"}),
        ("gpt-5.5", {"tools": [TOOL], "top_p": 0.5}, {"reasoning_effort": ABSENT, "top_p": ABSENT}),
        ("gpt-5.4", {"tools": [TOOL], "effort": "low"}, {"reasoning_effort": "none"}),
        ("gpt-4o-2024-08-06", {"max_tokens": 99_999}, {"max_completion_tokens": 16_384}),
        ("claude-haiku-5-5", {"temperature": 1, "version": OLD}, {"temperature": ABSENT, "max_tokens": 4096}),
        ("claude-haiku-5-5", {"effort": "none"}, {"thinking": {"type": "disabled"}, "output_config": ABSENT}),
        ("claude-haiku-4-5", {"temperature": 0.5}, {"temperature": ABSENT}),
        ("claude-haiku-4-5", {"temperature": 1.5, "top_p": 0.5, "version": OLD}, {"temperature": 1, "top_p": ABSENT}),
        ("claude-haiku-4-5", {"thinking": "adaptive"}, {"thinking": {"type": "enabled", "budget_tokens": 2048}}),
        ("claude-opus-5-6", {"thinking": "disabled"}, {"thinking": ABSENT}),
        ("claude-sonnet-5-6", {"tools": [TOOL], "tool_choice": NamedTool("f")}, {"tool_choice": {"type": "auto"}}),
        ("claude-haiku-5-5", {"stop": ["\n", "END"], "seed": 1}, {"stop_sequences": ["END"], "seed": ABSENT}),
        ("claude-opus-9", {"top_k": 3}, {"top_k": ABSENT}),
    ],
)
def test_settings_fit_the_model(model, given, sent):
    conversion = write(model, **given)
    assert {name: conversion.body.get(name, ABSENT) for name in sent} == sent
    assert conversion.changes


def test_an_unknown_model_gets_what_was_set_and_no_more():
    conversion = write("llama", temperature=2, top_k=5, stop=["\n"], effort="max")
    assert conversion.body.keys() == {"model", "messages", "temperature", "top_k", "stop", "reasoning_effort"}
    assert not conversion.changes


def test_what_only_the_author_can_resolve_is_a_problem_and_not_a_change():
    conversion = write("gpt-6.3-astra", HELLO, Message("assistant", [ToolCall("c", "f", "{}")]), tools=[TOOL])
    assert conversion.body["tools"] and len(conversion.body["messages"]) == 2
    assert "has no result" in conversion.problems[0] and "takes no function tools" in conversion.problems[1]


def test_results_move_up_to_their_calls():
    calls = Message("assistant", [ToolCall("a", "f", "{}"), ToolCall("b", "f", "{}")])
    first = Message("tool", [ToolResult("a", [Text("a")])])
    second = Message("tool", [ToolResult("b", [Text("b")])])
    history = (HELLO, calls, first, Message("user", [Text("Well?")]), second)
    assert [m["role"] for m in write("gpt-5.4", *history).body["messages"]] == [
        "user",
        "assistant",
        "tool",
        "tool",
        "user",
    ]
    results = write("claude-haiku-5-5", *history).body["messages"][2]["content"]
    assert [block["tool_use_id"] for block in results] == ["a", "b"]


def test_a_strict_schema_fits_each_vendors_subset():
    schema = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}
    tools = [Tool("f", parameters=schema, strict=True)]
    assert write("gpt-5.4", tools=tools).body["tools"][0]["function"]["parameters"] == {
        "type": "object",
        "properties": {"n": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}},
        "additionalProperties": False,
        "required": ["n"],
    }
    assert write("claude-haiku-5-5", tools=tools).body["tools"][0]["input_schema"] == {
        "type": "object",
        "properties": {"n": {"type": "integer", "description": "(minimum: 1)"}},
        "additionalProperties": False,
    }


def test_a_recursive_schema_is_not_strict_for_anthropic():
    tools = [Tool("f", parameters={"type": "object", "properties": {"next": {"$ref": "#"}}}, strict=True)]
    assert "strict" not in write("claude-haiku-5-5", tools=tools).body["tools"][0]
    assert write("gpt-5.4", tools=tools).body["tools"][0]["function"]["strict"]


def test_unknown_fields_go_back_to_their_dialect_and_are_reported_for_others():
    part = {"type": "image_url", "image_url": {"url": "https://example.com/a.png", "a/b": 1}}
    body = {
        "model": "gpt-6-luna",
        "temperature": 9,
        "new": {},
        "messages": [{"role": "user", "content": [part, {"type": "hologram"}]}],
    }
    same = playground.convert(body, "openai-chat")
    assert (same.body, same.changes) == (body, [])
    dropped = {change.source for change in playground.convert(body, "anthropic").changes if change.kind == "dropped"}
    assert dropped == {"/temperature", "/new", "/messages/0/content/0/image_url/a~1b", "/messages/0/content/1"}


@given(st.sampled_from(list(DIALECTS)), st.sampled_from(list(DIALECTS)), st.lists(json_values, max_size=3), json_values)
def test_any_body_converts_or_is_refused_clearly_and_is_never_altered(source, to, messages, rest):
    body = {"messages": messages, "input": messages} | (rest if isinstance(rest, dict) else {})
    before = copy.deepcopy(body)
    try:
        playground.convert(body, to, source=source)
    except playground.PlaygroundError as error:
        assert " at /" in str(error)
    assert body == before
