"""The simulator, as the official SDKs see it over HTTP."""

import json

import anthropic
import httpx
import jsonschema
import openai
import pytest

from playground import catalog, read_reply

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
QUESTION = [{"role": "user", "content": "Is it raining in New York?"}]


@pytest.fixture
def gpt(keyless_app):
    return openai.OpenAI(base_url=f"{keyless_app.url}/simulator/v1", api_key="any", max_retries=0)


@pytest.fixture
def claude(keyless_app):
    return anthropic.Anthropic(base_url=f"{keyless_app.url}/simulator", api_key="any", max_retries=0)


@pytest.mark.parametrize("stream", [False, True])
def test_openai_sdk_finishes_a_tool_loop(gpt, stream):
    def ask(messages):
        tool = {
            "type": "function",
            "function": {"name": "weather", "parameters": SCHEMA | {"additionalProperties": False}, "strict": True},
        }
        options = {"model": "gpt-5.4", "messages": messages, "tools": [tool]}
        if not stream:
            return gpt.chat.completions.create(**options).choices[0]
        with gpt.chat.completions.stream(**options) as events:
            return events.get_final_completion().choices[0]

    first = ask(QUESTION)
    (call,) = first.message.tool_calls
    assert (first.finish_reason, json.loads(call.function.arguments)) == ("tool_calls", {"city": "New York"})
    second = ask([*QUESTION, first.message, {"role": "tool", "tool_call_id": call.id, "content": "drizzle"}])
    assert "Simulated" in second.message.content and "drizzle" in second.message.content


@pytest.mark.parametrize("stream", [False, True])
def test_anthropic_sdk_finishes_a_tool_loop(claude, stream):
    def ask(messages):
        options = {
            "model": "claude-haiku-5-5",
            "max_tokens": 500,
            "messages": messages,
            "thinking": {"type": "adaptive"},
        }
        options["tools"] = [{"name": "weather", "input_schema": SCHEMA}]
        if not stream:
            return claude.messages.create(**options)
        with claude.messages.stream(**options) as events:
            return events.get_final_message()

    first = ask(QUESTION)
    assert [block.type for block in first.content] == ["thinking", "text", "tool_use"]
    assert (first.stop_reason, first.content[2].input) == ("tool_use", {"city": "New York"})
    result = {"type": "tool_result", "tool_use_id": first.content[2].id, "content": "drizzle"}
    second = ask([*QUESTION, {"role": "assistant", "content": first.content}, {"role": "user", "content": [result]}])
    assert "drizzle" in second.content[-1].text
    assert second.usage.input_tokens > first.usage.input_tokens > 0


def test_the_same_request_gets_the_same_bytes_and_says_it_is_simulated(keyless_app):
    def ask(text):
        body = {"model": "m", "stream": True, "messages": [{"role": "user", "content": text}]}
        return httpx.post(f"{keyless_app.url}/simulator/v1/chat/completions", json=body)

    assert ask("one").content == ask("one").content != ask("two").content
    assert ask("one").headers["x-simulated"] == "true"
    assert b'"usage"' not in ask("one").content


def test_it_stops_at_the_limit_and_at_a_stop_sequence(claude):
    short = claude.messages.create(model="m", max_tokens=3, messages=QUESTION)
    assert (short.stop_reason, short.usage.output_tokens) == ("max_tokens", 3)
    stopped = claude.messages.create(model="m", max_tokens=99, messages=QUESTION, stop_sequences=["raining"])
    assert (stopped.stop_sequence, stopped.content[0].text[-6:]) == ("raining", "Is it ")


@pytest.mark.parametrize(
    "properties",
    [
        {"n": {"type": "integer", "minimum": 5, "maximum": 9}, "x": {"type": "number", "exclusiveMaximum": 0}},
        {"tags": {"type": "array", "items": {"enum": ["a", "b"]}, "minItems": 2}, "on": {"type": "boolean"}},
        {"place": {"$ref": "#/$defs/Place"}, "note": {"type": ["string", "null"], "maxLength": 3}},
    ],
)
def test_arguments_fit_the_schema(claude, properties):
    schema = {"type": "object", "properties": properties, "required": list(properties), "$defs": {"Place": SCHEMA}}
    reply = claude.messages.create(
        model="m", max_tokens=999, messages=QUESTION, tools=[{"name": "t", "input_schema": schema}]
    )
    assert jsonschema.Draft202012Validator(schema).is_valid(reply.content[-1].input)


def test_both_sdks_list_its_models(gpt, claude):
    assert "gpt-6-luna" in [model.id for model in gpt.models.list()]
    assert [model.id for model in claude.models.list(limit=3)] == catalog.current_models("anthropic")


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'{"model": "m"}', b'{"model": "m", "messages": [7]}'])
def test_a_bad_body_gets_the_vendors_400(keyless_app, body):
    response = httpx.post(f"{keyless_app.url}/simulator/v1/messages", content=body)
    assert (response.status_code, response.json()["error"]["type"]) == (400, "invalid_request_error")


@pytest.mark.parametrize("stream", [False, True])
def test_openai_sdk_finishes_a_tool_loop_on_responses(gpt, stream):
    def ask(items):
        options = {"model": "gpt-6.3-astra", "input": items, "reasoning": {"summary": "auto"}, "store": False}
        options["tools"] = [{"type": "function", "name": "weather", "parameters": SCHEMA, "strict": False}]
        if not stream:
            return gpt.responses.create(**options)
        with gpt.responses.stream(**options) as events:
            return events.get_final_response()

    first = ask(QUESTION)
    assert [item.type for item in first.output] == ["reasoning", "message", "function_call"]
    result = {"type": "function_call_output", "call_id": first.output[2].call_id, "output": "drizzle"}
    second = ask([*QUESTION, *first.output, result])
    assert "drizzle" in second.output_text and second.usage.output_tokens_details.reasoning_tokens > 0


REQUESTS = {
    "openai-chat": ("/chat/completions", {"model": "gpt-5.4", "messages": QUESTION}),
    "anthropic": ("/messages", {"model": "claude-haiku-5-5", "max_tokens": 99, "messages": QUESTION}),
    "openai-responses": ("/responses", {"model": "gpt-5.4", "input": QUESTION}),
}


def test_it_refuses_what_lint_calls_an_error_in_the_vendors_shape(gpt, claude):
    with pytest.raises(openai.BadRequestError) as refused:
        gpt.chat.completions.create(
            model="gpt-5.4", messages=[*QUESTION, {"role": "tool", "tool_call_id": "c", "content": ""}]
        )
    assert (refused.value.param, refused.value.type) == ("messages[1]", "invalid_request_error")
    with pytest.raises(anthropic.BadRequestError, match="temperature: API version 2026-10-21 refuses"):
        claude.messages.create(**REQUESTS["anthropic"][1], extra_body={"temperature": 1})
    assert gpt.chat.completions.create(model="o3", messages=QUESTION).choices, "a warning is no refusal"


@pytest.mark.parametrize("dialect", REQUESTS)
def test_it_stages_each_failure(keyless_app, dialect):
    path, body = REQUESTS[dialect]

    def ask(fault, **fields):
        url = f"{keyless_app.url}/simulator/v1{path}"
        headers = {"x-simulator-fault": fault}
        return httpx.post(url, json=body | {"stream": True} | fields, headers=headers, timeout=1)

    limited = ask("rate-limit")
    assert limited.status_code == 429 and any("remaining" in name for name in limited.headers)
    assert [ask("rate-limit-once").status_code for _ in range(3)] == [429, 200, 429]
    assert ask("overload").status_code == (529 if dialect == "anthropic" else 503)
    for fault, outcome in (("error", "error"), ("cut", "truncated")):
        reply = read_reply([ask(fault).content], dialect)
        assert (reply.outcome, reply.text[:11]) == (outcome, "**Simulated")
        assert read_reply([ask(fault, stream=False).content], dialect).outcome == outcome
    with pytest.raises(httpx.ReadTimeout):
        ask("stall")


def test_it_calls_in_parallel_unless_told_not_to_and_obeys_the_choice(gpt):
    def cities(**options):
        tools = [{"type": "function", "function": {"name": name, "parameters": SCHEMA}} for name in ("weather", "f")]
        messages = [{"role": "user", "content": "The weather in Oslo, Bergen and New York?"}]
        calls = (
            gpt.chat.completions.create(model="gpt-5.4", messages=messages, tools=tools, **options)
            .choices[0]
            .message.tool_calls
        )
        return [(call.function.name, json.loads(call.function.arguments)["city"]) for call in calls or ()]

    assert cities() == [("weather", "Oslo"), ("weather", "Bergen"), ("weather", "New York")]
    assert cities(parallel_tool_calls=False, tool_choice={"type": "function", "function": {"name": "f"}}) == [
        ("f", "Oslo")
    ]
    assert cities(tool_choice="none") == []


def called(claude, question, tools, **options):
    """List the names of the tools that the simulator calls. A tool is its name, description and argument."""
    definitions = [
        {"name": name, "description": text, "input_schema": {"type": "object", "properties": {argument: {}}}}
        for name, text, argument in tools
    ]
    messages = [{"role": "user", "content": question}]
    reply = claude.messages.create(
        model="claude-haiku-5-5", max_tokens=999, messages=messages, tools=definitions, **options
    )
    return [block.name for block in reply.content if block.type == "tool_use"]


ACTING = [
    ("Bash", "Says hello by a command.", "command"),
    ("Write", "Puts a haiku in a file.", "path"),
    ("Monitor", "Watches a process.", "name"),
    ("find_and_replace", "", "pattern"),
    ("search_db", "Search the orders.", "sql"),
    ("refund", "", "order"),
    ("checkInbox", "Lists new mail and deletes the old.", "folder"),
]


@pytest.mark.parametrize("question", ["Say hello", "Write a haiku", "Monitor my refund, find and replace it"])
def test_a_tool_that_may_change_something_is_not_called_unasked(claude, question):
    reminder = {"type": "text", "text": "Use the Bash tool or find_and_replace when you need to."}
    assert called(claude, [reminder, {"type": "text", "text": question}], ACTING) == []
    assert called(claude, question, ACTING, tool_choice={"type": "any"}) == []
    assert called(claude, question, [*ACTING, ("get_time", "", "zone")]) == ["get_time"]


@pytest.mark.parametrize(
    ("question", "choice", "name"),
    [
        ("Use the Bash tool", {"type": "auto"}, "Bash"),
        ("Try `refund`", {"type": "auto"}, "refund"),
        ("Call find_and_replace.", {"type": "auto"}, "find_and_replace"),
        ("Hi", {"type": "tool", "name": "Write"}, "Write"),
    ],
)
def test_a_tool_that_is_named_or_forced_is_called(claude, question, choice, name):
    assert called(claude, question, [("get_time", "", "zone"), *ACTING], tool_choice=choice) == [name]
