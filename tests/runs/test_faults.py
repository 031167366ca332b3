"""Servers that misbehave, and input past the limits."""

import gzip
import itertools
import json
import random
import subprocess
import sys
import time

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError, convert, read_reply, write_reply, write_stream
from playground.dialects.registry import DIALECTS
from playground.runs import retries, transport
from playground.server.services import services
from tests.support.bodies import BODIES
from tests.support.launch import ROOT, App, wait_until
from tests.support.pages import open_page, panes, shown, workspace
from tests.support.provider import DROP, STALL, Answer, Provider, chat_stream, chunk, messages_stream
from tests.support.strategies import damaged

WORDS = "Héllo 世界 😀"
STREAM = b"".join(chat_stream(*WORDS.partition(" ")))


@pytest.fixture
def misbehave(provider, monkeypatch):
    """The first pane's server does this. Returns its reply, once the second pane is known to be unharmed."""
    monkeypatch.setattr(retries, "MAX_RETRIES", 0)
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")  # with a real one, half a line is recorded only at the end

    def misbehave(chunks, *, stop_at=None, **head):
        provider.script = lambda request: (
            Answer(chunks, **head) if "chat" in request.path else Answer(messages_stream("Fine."))
        )
        threads = workspace().pane_runner
        threads.run()
        first, second = [threads.runs(pane)[-1] for pane in panes()]
        if stop_at is not None:
            wait_until(lambda: second.run.done and len(first.run.attempt.body) >= stop_at and first.run.attempt.status)
            threads.stop()
        wait_until(lambda: not threads.live_runs())
        assert (second.reply.text, second.reply.outcome) == ("Fine.", "complete")
        return first

    return misbehave


@pytest.mark.parametrize("ending", [DROP, STALL], ids=["drop", "stall"])
def test_a_server_that_drops_or_stalls_at_any_byte_leaves_what_came(misbehave, ending):
    for end in random.Random(0).sample(range(1, STREAM.index(b'"stop"')), 25):
        first = misbehave([STREAM[:end], ending], stop_at=end - 1 if ending is STALL else None)
        assert first.run.attempt.body == STREAM[:end] and first.reply.outcome != "complete"
        assert WORDS.startswith(first.reply.text) and (end < STREAM.index(b"\\ude00") + 60 or first.reply.text == WORDS)
    assert ("Stopped" if ending is STALL else "closed the connection early") in shown(open_page())


@pytest.mark.parametrize("earlier_stops", [0, 1])
def test_stop_at_any_moment_of_connecting_leaves_no_socket_open(provider, earlier_stops):
    provider.script = lambda _: Answer([STALL])
    threads = workspace().pane_runner
    chance = random.Random(0)
    for _ in range(150):
        threads.run()
        time.sleep(chance.random() * 0.006)
        for key in [*workspace().value.run_keys] * earlier_stops:
            services().background.stop(key)
            time.sleep(chance.random() * 0.0002)
        threads.stop()
        assert all(threads.runs(pane)[-1].run.stopped for pane in panes())
    assert wait_until(lambda: all(request.ended for request in provider.received))


def test_a_trickle_reads_like_a_torrent(misbehave):
    assert misbehave([STREAM[n : n + 1] for n in range(len(STREAM))]).reply.text == WORDS


def test_garbage_is_named_and_what_came_before_it_is_kept(misbehave):
    assert misbehave([random.Random(0).randbytes(5000)]).reply.outcome == "error"
    misbehave([chunk({"content": "So far"}), b"data: \xff\x00\x1b[2J\n\n"])
    assert "So far An event is not a JSON object" in shown(open_page())


@pytest.mark.parametrize("endless", [b"x" * 50_000, b": ping\n\n" * 2000], ids=["line", "stream"])
def test_an_endless_response_ends_at_the_limit(misbehave, monkeypatch, endless):
    monkeypatch.setattr(transport, "MAX_RESPONSE_BYTES", 2_000_000)
    monkeypatch.setattr(transport, "MAX_RESPONSE_LINES", 50_000)
    misbehave(itertools.chain([chunk({"content": "So far"})], itertools.repeat(endless)))
    assert "So far The response passed the limit" in shown(open_page())


def test_a_compressed_response_is_read_unless_it_could_unpack_to_any_size(misbehave):
    assert misbehave([gzip.compress(STREAM)], headers={"content-encoding": "gzip"}).reply.text == WORDS
    twice = misbehave([gzip.compress(gzip.compress(STREAM))], headers={"content-encoding": "gzip, gzip"})
    assert "the coding `gzip, gzip`" in twice.reply.error.message


def test_a_redirect_takes_no_key_to_another_origin(misbehave):
    other = Provider()
    misbehave([], status=307, headers={"location": f"{other.url}/v1/chat/completions"})
    other.close()
    assert not other.received and "Redirects are not followed" in shown(open_page())


def test_a_socket_that_was_offered_to_be_kept_and_then_closed_harms_no_later_run(misbehave):
    replies = [misbehave([STREAM], headers={"keep-alive": "timeout=60"}).reply.text for _ in range(5)]
    assert replies == [WORDS] * 5


def test_the_app_stops_promptly_while_a_stream_stalls(home):
    with App(home) as app:
        body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "stream": True}
        with httpx.stream(
            "POST", f"{app.url}/simulator/v1/chat/completions", json=body, headers={"x-simulator-fault": "stall"}
        ):
            app.process.terminate()
            assert app.process.wait(20) is not None
    assert not [line for line in app.output if "Traceback" in line]


@given(st.sampled_from(list(DIALECTS)), st.data())
def test_a_damaged_stream_never_raises_and_can_be_written_again(dialect, data):
    whole = read_reply(messages_stream("A", "b", call=("f", {"a": 1}), thinking="Hm"), "anthropic")
    stream = b"".join(write_stream(whole, dialect))
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(stream)))
        noise = data.draw(
            st.sampled_from([b"", b"\n", b"\r\n\r\n", b'"', b"null", b"[]", b"-1", b"\xff", b"data:", b"9" * 12])
        )
        stream = stream[:start] + noise + stream[start + data.draw(st.integers(0, 40)) :]
    cut = data.draw(st.integers(0, len(stream)))
    reply = read_reply([stream[:cut], stream[cut:]], dialect)
    uncut = read_reply([stream], dialect)
    assert (reply.outcome, reply.text) == (uncut.outcome, uncut.text)
    for target in DIALECTS:
        assert json.dumps(write_reply(reply, target).body)
        assert all(event.endswith(b"\n\n") for event in write_stream(reply, target))


@given(damaged(BODIES), st.sampled_from(list(DIALECTS)))
def test_a_damaged_body_is_converted_or_refused_with_a_reason(example, target):
    try:
        assert json.dumps(convert(example[1], target, source=example[0]).body)
    except PlaygroundError as error:
        assert " at /" in str(error)


CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import json, socket, struct, zlib
from playground import *
from playground.dialects.shared.schema_check import faults
from playground.paste.api import read_paste
from playground.simulator.sampling import sample
from playground.ui.compare import pictures
socket.socket = None
NEAR_MISS, DRAFT_7 = 'a' * 99 + '!', 'http://json-schema.org/draft-07/schema#'

def png(side):
    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\\x89PNG\\r\\n\\x1a\\n\\0\\0\\0\\r" + head + struct.pack(">I", zlib.crc32(head)) + b"\\0\\0\\0\\0IDAT"

def nested(wrap, levels):
    value = {"type": "string"}
    for _ in range(levels):
        value = wrap(value)
    return value

try:
    print(%s)
except PlaygroundError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    ("work", "outcome"),
    [
        ("find_requests(' ' * 100_000_001)", "the limit is 100,000,000"),
        ("read_paste('{\"model\": ' + '[' * 5_000_000, None).troubles", "nested more than 100"),
        ("read_paste('{model: [' * 300_000, None).troubles", "too many broken"),
        ("read_paste('{model: [' + '1, ' * 3_000_000 + ']}', None).troubles", "Give it as JSON"),
        ("find_requests('\\'{\"' * 200_000 + '<' * 200_000 + '/*' * 200_000 + '\\n> ' * 200_000)", "[]"),
        ("pictures.read(png(60_000))", "pixels"),
        ("faults('1', {'$ref': 'http://127.0.0.1:1/schema'})", "cannot be applied"),
        ("faults(json.dumps(NEAR_MISS), {'$schema': DRAFT_7, 'pattern': '^(a+)+$'})", "does not match"),
        (
            "faults(json.dumps({NEAR_MISS: 1}), {'patternProperties': {'^(a+)+$': {}}, 'additionalProperties': {}})",
            "[]",
        ),
        (
            "faults('1', {'$ref': '#/$defs/0', '$defs': {'60': {}} "
            "| {str(n): {'allOf': [{'$ref': f'#/$defs/{n + 1}'}] * 2} for n in range(60)}})",
            "too often",
        ),
        ("sample(nested(lambda item: {'type': 'array', 'minItems': 100, 'items': item}, 7), '')", "over 20,000 values"),
    ],
)
def test_hostile_input_meets_a_limit_under_a_cap_on_memory_and_time(work, outcome):
    result = subprocess.run([sys.executable, "-c", CAPPED % work], capture_output=True, text=True, cwd=ROOT)
    assert outcome in result.stdout, result.stderr[-500:]
