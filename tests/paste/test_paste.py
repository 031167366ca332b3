"""`find_requests`, and what else a paste may hold."""

import json
import pprint
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import find_requests, read_reply
from playground.paste.api import read_paste
from playground.paste.places import named_in
from tests.support.provider import chat_stream, messages_stream

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/paste.jsonl").read_bytes().splitlines()]
KEY = "sk-made-up-0123456789abcdefghij"


def saying(words):
    return {"model": "m", "messages": [{"role": "user", "content": words}], "stream": False, "user": None}


FORMS = {
    "json": json.dumps,
    "bash": lambda body: f"curl $URL -d {shlex.quote(json.dumps(body, ensure_ascii=False))} | jq .",
    "bash double quotes": lambda body: 'curl -d "' + re.sub(r'([$`"\\])', r"\\\1", json.dumps(body)) + '"',
    "cmd": lambda body: f"curl ^\n -d {subprocess.list2cmdline([json.dumps(body)])}",
    "browser's cmd": lambda body: (
        "curl ^\n --data-raw " + re.sub(r"([^A-Za-z0-9 :,])", r"^\1", subprocess.list2cmdline([json.dumps(body)]))
    ),
    "powershell 7": lambda body: "curl.exe -d '" + json.dumps(body).replace("'", "''") + "'",
    "python": repr,
    "pprint": lambda body: pprint.pformat(body, width=30),
    "python bytes": lambda body: f"send: {json.dumps(body, ensure_ascii=False).encode()!r}",
    "litellm": lambda body: f"curl -X POST https://example.com -d '{body!r}'",
    "logfmt": lambda body: f"level=error body={json.dumps(json.dumps(body))} status=400",
    "twice escaped": lambda body: json.dumps({"log": json.dumps({"request": json.dumps(body)})}),
    "timestamps": lambda body: "\n".join(
        f"2027-01-02T09:00:01Z {line}" for line in json.dumps(body, indent=1).split("\n")
    ),
    "panel": lambda body: "\n".join(f"│ {line} │" for line in json.dumps(body, indent=1).split("\n")),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_reported_form_is_read(case):
    found = find_requests(case["text"])
    assert [{"dialect": each.dialect, "body": each.body} for each in found] == case["requests"]
    assert "sk-made-up" not in repr(found)


@pytest.mark.parametrize("form", FORMS)
@given(st.text(" a'\"\\/$`^%#{}[]()<>\n\t風😀.,:", max_size=25))
def test_any_text_comes_through_any_quoting(form, words):
    assert [found.body for found in find_requests(FORMS[form](saying(words)))] == [saying(words)]


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("{ model: 'm', top_p: undefined, messages: [ [Object] ] }", {"messages": ["<missing: [Object]>"]}),
        (
            '{"model": "m", "messages": [\n ...\n {"role": "user"}, <--- here\n]}',
            {"messages": ["<missing: ...>", {"role": "user"}]},
        ),
        (
            '{"model": "m", "messages": [{"role": "user"} // ... 40 more\n]}',
            {"messages": [{"role": "user"}, "<missing: ... 40 more>"]},
        ),
        (
            "c.messages.create(model='m', messages=past + [], **rest)",
            {"messages": "<missing: past + []>", "<missing: rest>": None},
        ),
        ("c.responses.create(model='m', input=f'Hi {name}', timeout=3)", {"input": "Hi <missing: name>"}),
        (
            "c.responses.create({ model: 'm', input, ...rest })",
            {"input": "<missing: input>", "<missing: ...rest>": None},
        ),
        ("c.responses.create({ model: 'm', input: `Hi ${name}` })", {"input": "Hi <missing: name>"}),
        ("""curl -d '{"model": "m", "input": "'"$TEXT"'"}'""", {"input": "<missing: $TEXT>"}),
        ("{'model': 'm', 'input': __import__('os').system('false')}", {"input": "<missing: __import__(…).system(…)>"}),
        ('curl -d @- <<EOF\n{"model": "m", "input": "$Q \\$5"}\nEOF', {"input": "<missing: $Q> $5"}),
        ('curl.exe -d "{`"model`": `"m`", `"input`": `"$q`"}"', {"input": "<missing: $q>"}),
        (r"""curl -d $'{"model": "m", "input": "caf\xc3\xa9"}'""", {"input": "café"}),
        ("c.responses.create(model='m', input=f'{{a}} {b}')", {"input": "{a} <missing: b>"}),
        (r"c.responses.create({ model: 'm' as const, input: 'a\/b' })", {"input": "a/b"}),
        (
            "c.responses.create(model='m', input='''Sum:\n> a\nBob | 3\n[1] c''')",
            {"input": "Sum:\n> a\nBob | 3\n[1] c"},
        ),
        (
            "{'model': 'm', 'input': [Block(citations=None, text='a', type='text')]}",
            {"input": [{"text": "a", "type": "text"}]},
        ),
        ('{"model": "m", "message": []}', {"message": []}),
        ('curl -d "{""model"": ""m"", ""input"": """"}"', {"input": ""}),
    ],
)
def test_what_was_left_out_is_named_and_never_guessed(text, body):
    assert [found.body for found in find_requests(text)] == [{"model": "m"} | body]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"model": "m",\n "messages": [{"role": "user"}', "line 2, column 31: it ends too early"),
        ('{"model": "m", "stop": ["a" "b"], "messages": [{"role": "user"}]}', "line 1, column 29: Expecting ','"),
        ('{"model": "m", "messages": "cut', "line 1, column 28: Unterminated string"),
        ('{"model": "m", "messages": [], "top_p": NaN}', "line 1, column 41: NaN is not"),
        ("{“model”: “m”, “messages”: []}", "typographic quotes"),
        ("{'model': 'm', 'messages': [", "line 1 is cut off"),
        ('{"model": "m", "messages": ' + "[" * 500 + "]" * 500 + "}", "nested more than 100"),
    ],
)
def test_a_broken_body_gets_its_place_and_cause(text, cause):
    paste = read_paste(text, None)
    assert (paste.requests, len(paste.troubles)) == ([], 1) and cause in paste.troubles[0]


def test_url_and_headers_are_read_for_each_request():
    body = json.dumps(saying("Hi"))
    first, second, third = find_requests(
        f"curl -d '{body}' \\\n https://api.anthropic.com/v1/messages -H 'anthropic-version: 2023-06-01' \\\n"
        " -H 'anthropic-beta: a-2026-01-01, b-c-2026-01-02'\n"
        f"curl http://localhost:11434/v1/chat/completions -d '{body}'\n"
        """curl https://api.openai.com/v1/embeddings -d '{"model": "e", "input": "x"}'\n"""
        "client.beta.messages.stream(model='m', messages=[], betas=['z'], extra_body={'top_k': 1})"
    )
    assert (first.dialect, first.api_version, first.betas) == (
        "anthropic",
        "2023-06-01",
        ["a-2026-01-01", "b-c-2026-01-02"],
    )
    assert (second.dialect, second.api_version, second.betas, second.line) == ("openai-chat", None, None, 4)
    assert (first.compatible, second.compatible) == (False, True)
    assert (third.dialect, third.betas, third.body) == (
        "anthropic",
        ["z"],
        {"model": "m", "messages": [], "top_k": 1, "stream": True},
    )


@pytest.mark.parametrize(
    "noise",
    [
        "POST /api/chats/12/messages 500\n",
        "src/api/responses: ",
        "GET /v1/embeddings 200\n",
        "{user id=7 it's}\n" * 6000,
    ],
    ids=range(4),
)
def test_unrelated_lines_decide_nothing(noise):
    assert [(found.dialect, found.body) for found in find_requests(noise + json.dumps(saying("Hi")))] == [
        ("openai-chat", saying("Hi"))
    ]


def test_credentials_inside_a_body_are_removed():
    body = saying(f"My key is {KEY}") | {"mcp_servers": [{"authorization_token": "hunter2hunter2"}]}
    (found,) = find_requests(json.dumps(body))
    assert KEY not in str(vars_of(found)) and "hunter2" not in str(vars_of(found))


def vars_of(found):
    return [getattr(found, name) for name in found.__dataclass_fields__]


def test_a_repeated_key_is_reported_and_stays_in_the_text():
    text = '{"model": "m", "messages": [{"role": "user", "content": "a", "content": "b"}]}'
    (found,) = find_requests(text)
    assert ([finding.pointer for finding in found.findings], found.json) == (["/messages/0/content"], text)


@pytest.mark.parametrize(("stream", "dialect"), [(chat_stream, "openai-chat"), (messages_stream, "anthropic")])
def test_a_pasted_stream_is_read_however_it_was_copied(stream, dialect):
    raw = b"".join(stream("Hel", "lo")).decode()
    printed = "\n".join(repr(json.loads(line[6:])) for line in raw.split("\n") if line.startswith("data: {"))
    for text, outcome in (
        (f"$ curl -N …\n{raw.replace(chr(10) * 2, chr(10))}$ ", "complete"),
        (printed, "complete"),
        (raw[: raw.index('lo"') + 30], "truncated"),
    ):
        found, data = read_paste(text, None).response
        reply = read_reply([data], found)
        assert (found, reply.text[:3], reply.outcome) == (dialect, "Hel", outcome)


@pytest.mark.parametrize(
    ("error", "pointers"),
    [
        (
            '400 {"error":{"message":"mess\n    ages.1.content.0.tool_use.input: Field required"}}',
            ["/messages/1/content/0/input"],
        ),
        ("Invalid 'messages[1].role'. See messages.[0].content.", ["/messages/1/role", "/messages/0/content"]),
        ("tools.0.custom.input_schema.type: Field required", ["/tools/0/input_schema"]),
        ("These ids had no response: toolu_7", ["/messages/1/content/0"]),
        ("Unsupported parameter: 'top_p' is not supported with this model.", ["/top_p"]),
        ("messages.243.content.0: unexpected", []),
    ],
)
def test_an_error_leads_to_the_place_that_it_names(error, pointers):
    call = {"type": "tool_use", "id": "toolu_7", "input": 1}
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": [call]}]
    assert named_in(error, {"model": "m", "messages": turns, "tools": [{"input_schema": {}}], "top_p": 1}) == pointers


@given(st.sampled_from([case["text"] for case in CASES]), st.data())
def test_a_damaged_paste_never_raises(text, data):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        noise = data.draw(st.lists(st.sampled_from("{}[]()'\"\\`^$,:.\n\x00\ud800 f1#/*<>"), max_size=4).map("".join))
        text = text[:start] + noise + text[start + data.draw(st.integers(0, 9)) :]
    assert all(json.dumps(found.body) for found in find_requests(text))
