"""Each numeric limit, at the limit and one past it. The numbers are literal, so that a changed constant fails."""

import base64
from functools import partial
from io import BytesIO

import pytest
from PIL import Image

from playground import convert, fix, lint
from playground.dialects.api import setting_range
from playground.model.jsontext import encode
from playground.rules.examples import (
    HI,
    MARK,
    PNG,
    assistant,
    chat,
    function,
    messages,
    responses,
    result,
    schema,
    text,
    tool,
    use,
    user,
)

MEGABYTE = 1024 * 1024
STRING = {"type": "string"}


def severities(example, rule):
    dialect, body = example
    return {finding.severity for finding in lint(body, dialect, api_version="2023-06-01") if finding.rule == rule}


def budget(tokens, **fields):
    return messages(thinking={"type": "enabled", "budget_tokens": tokens}, **fields)


def chat_call(length):
    call = {"id": "a" * length, "type": "function", "function": {"name": "f", "arguments": "{}"}}
    return chat(HI, {"role": "assistant", "tool_calls": [call]})


def responses_call(length):
    return responses(HI, {"type": "function_call", "call_id": "a" * length, "name": "f", "arguments": "{}"})


def claude_images(count, data=PNG, **fields):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}
    return messages(user(*[image] * count), **fields)


def wide_images(count, width):
    file = BytesIO()
    Image.new("L", (width, 1)).save(file, "png")
    return claude_images(count, base64.b64encode(file.getvalue()).decode())


def heavy_image(length):
    return claude_images(1, PNG.rstrip("=").ljust(length, "A"))


def openai_images(count):
    return chat(user(*[{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}] * count))


def openai_file(size):
    data = "data:application/pdf;base64,".ljust(size * 4 // 3, "A")
    return chat(user({"type": "file", "file": {"filename": "a.pdf", "file_data": data}}))


def body_of_size(size):
    _, empty = messages(user(""))
    return messages(user("a" * (size - len(encode(empty)))))


def properties(count, described=STRING):
    return schema(**{f"p{number}": described for number in range(count)})


def nested(depth):
    return schema(inner=nested(depth - 1)) if depth else STRING


def openai_strict(parameters):
    return chat(tools=[function(strict=True, parameters=parameters)])


def claude_strict(parameters, count=1, **fields):
    return messages(tools=[tool(f"t{n}", strict=True, input_schema=parameters) for n in range(count)], **fields)


def metadata(pairs):
    return chat(store=True, metadata=pairs)


def thinking_top_p(top_p):
    return budget(1024, top_p=top_p)


RANGES = [
    (chat, "temperature", 0, 2, 0.01),
    (chat, "top_p", 0, 1, 0.01),
    (chat, "frequency_penalty", -2, 2, 0.01),
    (chat, "presence_penalty", -2, 2, 0.01),
    (chat, "top_logprobs", 0, 20, 1),
    (chat, "n", 1, 128, 1),
    (responses, "temperature", 0, 2, 0.01),
    (messages, "temperature", 0, 1, 0.01),
    (messages, "top_p", 0, 1, 0.01),
]

# For each rule: a body made from a number, the last number that is taken, and the first that is not.
LIMITS = {
    "out-of-range": [
        (lambda n: chat(max_tokens=n), 1, 0),
        (lambda n: chat(max_completion_tokens=n), 1, 0),
        (lambda n: chat(logit_bias={"7": n}), 100, 101),
        (lambda n: chat(logit_bias={"7": n}), -100, -101),
        (lambda n: responses(max_output_tokens=n), 16, 15),
        (lambda n: responses(max_tool_calls=n), 0, -1),
        (lambda n: messages(max_tokens=n), 0, -1),
        (lambda n: messages(top_k=n), 0, -1),
        (budget, 1024, 1023),
    ],
    "empty-array": [(lambda n: chat(messages=[HI] * n), 1, 0), (lambda n: messages(messages=[HI] * n), 1, 0)],
    "too-many-items": [
        (lambda n: chat(stop=["a"] * n), 4, 5),
        (lambda n: chat(tools=[function()] * n), 128, 129),
        (lambda n: chat(functions=[{"name": "f"}] * n), 128, 129),
        (lambda n: messages(*[HI] * n), 100_000, 100_001),
    ],
    "invalid-tool-call-id": [
        (chat_call, 40, 41),
        (responses_call, 64, 65),
        (lambda n: messages(HI, assistant(use("a" * n)), user(result("a" * n))), 4096, 4097),
    ],
    "invalid-tool-name": [
        (lambda n: chat(tools=[function(name="a" * n)]), 64, 65),
        (lambda n: responses(tools=[{"type": "function", "name": "a" * n}]), 64, 65),
        (lambda n: messages(tools=[tool("a" * n)]), 128, 129),
    ],
    "invalid-schema-name": [
        (lambda n: chat(response_format={"type": "json_schema", "json_schema": {"name": "a" * n}}), 64, 65)
    ],
    "invalid-property-name": [(lambda n: messages(tools=[tool(input_schema=schema(**{"a" * n: {}}))]), 64, 65)],
    "invalid-metadata": [
        (lambda n: metadata({str(key): "a" for key in range(n)}), 16, 17),
        (lambda n: metadata({"a" * n: "a"}), 64, 65),
        (lambda n: metadata({"a": "a" * n}), 512, 513),
    ],
    "invalid-user-id": [
        (lambda n: chat(safety_identifier="a" * n), 128, 129),
        (lambda n: messages(metadata={"user_id": "a" * n}), 512, 513),
    ],
    "zero-max-tokens": [(lambda n: messages(max_tokens=n, stream=True), 1, 0)],
    "thinking-budget-too-large": [(lambda n: budget(n, max_tokens=2000), 1999, 2000)],
    "sampling-while-reasoning": [(thinking_top_p, 0.95, 0.94)],
    "max-tokens-too-large": [
        (lambda n: messages(max_tokens=n), 64_000, 64_001),
        (lambda n: chat(max_completion_tokens=n), 128_000, 128_001),
    ],
    "too-many-cache-marks": [(lambda n: messages(user(*[text("Hi", cache_control=MARK)] * n)), 4, 5)],
    "strict-schema-too-large": [
        (lambda n: claude_strict(schema(), n), 20, 21),
        (lambda n: claude_strict(schema(), n, model="claude-opus-5-6"), 256, 257),
        (lambda n: claude_strict(properties(n)), 24, 25),
        (lambda n: claude_strict(properties(n, {"type": ["string", "null"]})), 16, 17),
        (lambda n: openai_strict(properties(n)), 5000, 5001),
        (lambda n: openai_strict(nested(n)), 10, 11),
        (lambda n: openai_strict(schema(p={"enum": list(range(n))})), 1000, 1001),
        (lambda n: openai_strict(schema(**{"a" * n: STRING})), 120_000, 120_001),
    ],
    "media-too-large": [
        (openai_images, 1500, 1501),
        (claude_images, 100, 101),
        (partial(claude_images, model="claude-opus-5-6"), 600, 601),
        (partial(wide_images, 1), 8000, 8001),
        (partial(wide_images, 21), 2000, 2001),
        (partial(wide_images, width=2001), 20, 21),
        (heavy_image, 5 * MEGABYTE, 5 * MEGABYTE + 1),
        (openai_file, 50 * MEGABYTE, 50 * MEGABYTE + 1),
    ],
    "request-too-large": [(body_of_size, 1_200_000, 1_200_001)],
}


@pytest.mark.parametrize(("make", "name", "least", "most", "step"), RANGES)
def test_a_setting_may_reach_both_ends_of_its_range(make, name, least, most, step):
    found = [severities(make(**{name: value}), "out-of-range") for value in (least - step, least, most, most + step)]
    assert found == [{"error"}, set(), set(), {"error"}]


@pytest.mark.parametrize(
    ("rule", "make", "limit", "past"), [(rule, *row) for rule, rows in LIMITS.items() for row in rows]
)
def test_a_rule_is_quiet_at_its_limit_and_fires_one_past_it(rule, make, limit, past):
    assert not severities(make(limit), rule)
    assert severities(make(past), rule)


@pytest.mark.parametrize(
    ("rule", "make", "limit"),
    [
        ("invalid-tool-call-id", chat_call, 64),
        ("invalid-tool-name", lambda n: chat(tools=[function(name="a" * n)]), 128),
        ("media-too-large", heavy_image, 10 * MEGABYTE),
        ("request-too-large", body_of_size, 32 * MEGABYTE),
    ],
)
def test_a_warning_becomes_an_error_past_a_second_limit(rule, make, limit):
    assert severities(make(limit), rule) == {"warning"}
    assert severities(make(limit + 1), rule) == {"error"}


@pytest.mark.parametrize(("excess", "expected"), [(0, set()), (1, {"error"})])
def test_openai_takes_a_body_of_512_megabytes(excess, expected):
    def body(parts):
        return chat(user(*[{"type": "input_audio", "input_audio": {"data": data, "format": "wav"}} for data in parts]))

    parts = ["A" * (8 * MEGABYTE)] * 63  # one string many times over, to spare memory
    _, empty = body([""] * 64)
    parts.append("A" * (8 * MEGABYTE - len(encode(empty)) + excess))
    assert severities(body(parts), "request-too-large") == expected


def test_the_writer_and_lint_repair_a_budget_alike():
    dialect, body = budget(9000, max_tokens=8000)
    written = convert(body, dialect, model="claude-sonnet-4-6").body
    assert written["thinking"]["budget_tokens"] == 4000
    assert fix(body, dialect)["thinking"] == written["thinking"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("temperature", (0, 2)),
        ("n", (1, 128)),
        ("top_logprobs", (0, 20)),
        ("presence_penalty", (-2, 2)),
        ("max_tokens", (0, float("inf"))),
        ("top_k", (0, float("inf"))),
        ("thinking_budget", (1024, float("inf"))),
        ("seed", None),
        ("user_id", None),
    ],
)
def test_a_settings_range_is_the_widest_that_any_api_takes(name, expected):
    assert setting_range(name) == expected
