"""Estimates follow all that decides a reply's price. The figures are the vendors' list prices on 2027-01-08."""

import json

import pytest

from playground import read_reply, write_reply, write_stream
from playground.runs.costs import Costs

WHEN = 1_799_400_000
MANY = 100_000
GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions"


def messages(**usage):
    content = [{"type": "text", "text": "Hi"}]
    counts = {"input_tokens": 0, "output_tokens": 0} | usage
    return "anthropic", {"type": "message", "content": content, "stop_reason": "end_turn", "usage": counts}


def chat(service_tier=None, **usage):
    choices = [{"message": {"content": "Hi"}, "finish_reason": "stop"}]
    counts = {"prompt_tokens": 0, "completion_tokens": MANY} | usage
    return "openai-chat", {"choices": choices, "usage": counts, "service_tier": service_tier}


def responses(service_tier):
    usage = {"input_tokens": 0, "output_tokens": MANY}
    body = {"object": "response", "status": "completed", "output": [], "usage": usage, "service_tier": service_tier}
    return "openai-responses", body


@pytest.mark.parametrize("is_stream", [False, True])
@pytest.mark.parametrize(
    ("model", "response", "dollars"),
    [
        ("claude-opus-5-5", messages(cache_creation_input_tokens=MANY), 0.5),
        (
            "claude-opus-5-5",
            messages(cache_creation_input_tokens=MANY, cache_creation={"ephemeral_1h_input_tokens": MANY}),
            0.8,
        ),
        ("claude-opus-5-5", messages(output_tokens=MANY, speed="standard"), 2),
        ("claude-opus-5-5", messages(output_tokens=MANY, speed="fast"), 4),
        ("gpt-5.4", chat("default"), 1.5),
        ("gpt-5.4", chat("flex"), 0.75),
        ("gpt-5.4", responses("priority"), 3),
        ("gpt-audio-1.5", chat(completion_tokens_details={"audio_tokens": MANY}), 6.4),
        ("gpt-audio-1.5", chat(prompt_tokens=MANY, prompt_tokens_details={"audio_tokens": MANY}), 4.2),
        ("gemini-2.5-flash", chat(prompt_tokens=10, total_tokens=2 * MANY + 10), 0.5),
    ],
)
def test_the_price_follows_cache_lifetime_speed_tier_audio_and_thinking(model, response, dollars, is_stream):
    dialect, body = response
    reply = read_reply([json.dumps(body).encode()], dialect)
    if is_stream:
        reply = read_reply(write_stream(reply, dialect), dialect)
    estimate = Costs().of(model, GEMINI, reply.usage, reply.billing, WHEN)
    assert estimate.result() == pytest.approx(dollars, abs=1e-5)


def test_thinking_that_only_the_total_counts_stays_in_the_total():
    dialect, body = chat(prompt_tokens=10, completion_tokens=5, total_tokens=115)
    assert write_reply(read_reply([json.dumps(body).encode()], dialect), dialect).body["usage"]["total_tokens"] == 115


def test_audio_that_only_the_total_counts_is_not_thinking():
    audio = {"audio_tokens": 375}
    dialect, body = chat(prompt_tokens=10, completion_tokens=5, total_tokens=390, prompt_tokens_details=audio)
    assert read_reply([json.dumps(body).encode()], dialect).billing.uncounted_output_tokens is None
