"""Where the format says what a body is, nothing is skipped or mended in silence."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import find_requests
from playground.model.secret_text import mask
from playground.paste.api import read_paste
from tests.support.commands import lines, run

BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hi"}]}
TEXT = json.dumps(BODY)
TRAILING_COMMA = TEXT[:-1] + ",}"
CHAT_URL = "https://api.openai.com/v1/chat/completions"
COMMANDS = [["lint", "--fix"], ["convert", "--to", "anthropic"]]


def batch_line(name, **fields):
    return json.dumps({"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": BODY} | fields)


def har(*texts, indent=None):
    requests = [{"method": "POST", "url": CHAT_URL, "postData": {"text": text}} for text in texts]
    return json.dumps({"log": {"entries": [{"request": request} for request in requests]}}, indent=indent)


def linted(text):
    status, report, _ = run("lint", "-", "--json", given=text)
    return status, json.loads(report)


@pytest.mark.parametrize(
    ("bad", "status", "rule"),
    [
        (batch_line("bad")[:30], 2, "invalid-json"),
        (batch_line("bad")[:-1], 2, "invalid-json"),
        (batch_line("bad") + batch_line("next"), 2, "invalid-json"),
        ('{"custom_id": "bad", "method": "POST", "url": "/v1/chat/completions"}', 2, "invalid-batch-line"),
        (batch_line("bad", body=[BODY]), 2, "invalid-batch-line"),
        (batch_line("bad", body=TEXT), 1, "invalid-batch-line"),
        (batch_line("bad")[:-2] + ",}}", 1, "invalid-json"),
        (batch_line("bad").replace('"', "'"), 1, "invalid-json"),
        (batch_line("bad", url="/v1/chat/completion"), 0, "other-api"),
    ],
)
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_bad_batch_line_is_a_finding_with_its_line_and_name(bad, status, rule, line):
    batch = [batch_line("a"), batch_line("b")]
    batch.insert(line - 1, bad)
    found_status, (entry,) = linted("\n".join(batch))
    assert (found_status, entry["rule"], entry["line"], entry["custom_id"]) == (status, rule, line, "bad")


def test_the_plain_report_names_a_bad_line():
    status, report, _ = run("lint", "-", given=f"{batch_line('a')}\n{batch_line('b')[:-1]}")
    assert status == 2
    assert report.decode().splitlines() == [
        "-:2: error: Not valid JSON at line 2, column 146: it ends too early, as if cut off. [invalid-json]",
        '  at the top (custom_id "b")',
        "1 error and 0 warnings in 2 requests.",
    ]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("every", [500, 2])
def test_every_bad_line_of_a_long_batch_is_named_and_the_rest_is_handled(command, every):
    batch = [batch_line(str(number)) for number in range(5000)]
    bad = range(0, 5000, every)
    for number in bad:
        batch[number] = batch[number][:-1]
    status, output, report = run(*command, "-", "--json", given="\n".join(batch))
    errors = [entry for entry in json.loads(report) if "error" in (entry.get("kind"), entry.get("severity"))]
    assert [(entry["line"], entry["custom_id"]) for entry in errors] == [(number + 1, str(number)) for number in bad]
    assert (status, len(lines(output))) == (2, 5000 - len(bad))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("line", [batch_line("a", body=TEXT), batch_line("a")[:-2] + ",}}"])
def test_a_mended_line_keeps_its_name_and_is_reported(command, line):
    status, output, report = run(*command, "-", given=line)
    (written,) = lines(output)
    body = written.get("body") or written["params"]
    assert (status, written["custom_id"], body["messages"]) == (0, "a", BODY["messages"])
    assert "The output has it as plain JSON." in report


def test_bodies_one_to_a_line_are_read_as_strictly():
    _, report = linted("\n".join([TEXT, TEXT[:8], TRAILING_COMMA, "[1]", TEXT]))
    assert [entry["line"] for entry in report] == [2, 3, 4]


def test_an_item_of_anthropics_batch_without_params_is_named():
    good = {"custom_id": "a", "params": BODY | {"model": "claude-haiku-5-5", "max_tokens": 9}}
    status, (entry,) = linted(json.dumps({"requests": [good, {"custom_id": "b"}]}, indent=1))
    assert (status, entry["custom_id"]) == (2, "b")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(BODY | {"metadata": {"custom_id": "a"}, "store": True}),
        f"[\n{batch_line('a')}\n]",
        json.dumps(json.loads(batch_line("a")), indent=2),
        f'{{"level": "info"}}\n{json.dumps({"request": TEXT})}\nShutting down',
    ],
)
def test_other_forms_are_not_taken_for_json_lines(text):
    assert (linted(text), len(find_requests(text))) == ((0, []), 1)


@pytest.mark.parametrize("stray", ",]}")
def test_a_line_that_starts_with_a_stray_mark_is_named(stray):
    status, (entry,) = linted(f"{batch_line('a')}\n{stray}{batch_line('b')}")
    assert (status > 0, entry["line"]) == (True, 2)


@st.composite
def damaged_lines(draw):
    """A batch line for a name, which may be cut, spliced or replaced."""
    start = draw(st.integers(0, 150))
    length = draw(st.sampled_from([0, 1, 5, 200]))
    noise = draw(st.text("{}[]'\",:\\#/ x1\u2028", max_size=3))
    fields = draw(st.sampled_from([{}, {}, {"body": None}, {"body": TEXT}, {"body": {}}, {"url": "/v1/embeddings"}]))

    def line_for(name):
        line = batch_line(name, **fields)
        return line[:start] + noise + line[start + length :]

    return line_for


@pytest.mark.parametrize("command", COMMANDS)
@given(st.lists(damaged_lines(), max_size=6), st.integers(0, 6))
def test_every_line_of_a_batch_is_in_the_output_or_named_in_the_report(command, damaged, whole_at):
    batch = [line_for(f"row{number}") for number, line_for in enumerate(damaged)]
    batch.insert(whole_at, batch_line("whole"))
    _, output, report = run(*command, "-", "--json", given="\n".join(batch))
    named = {entry["line"] for entry in json.loads(report)}
    written = lines(output)
    assert "whole" in [line.get("custom_id") for line in written]
    for number, line in enumerate(batch, 1):
        if line.strip() and number not in named:
            assert json.loads(line) in written


@pytest.mark.parametrize(
    ("text", "status"), [(TRAILING_COMMA, 1), (TEXT.replace("Hi", 'Say "hi"'), 2), (TEXT[:5], 2), (None, 2)]
)
def test_a_bad_body_in_a_har_is_a_finding_with_its_number(text, status):
    found_status, (entry,) = linted(har(TEXT, text))
    assert (found_status, entry["request"], entry["severity"]) == (status, 2, "error")
    assert entry["rule"] == ("invalid-json" if text else "missing-body")


def test_a_request_in_an_indented_har_has_the_line_of_its_body():
    text = har(TEXT, TRAILING_COMMA, indent=1)
    _, (entry,) = linted(text)
    assert json.dumps(TRAILING_COMMA) in text.splitlines()[entry["line"] - 1]


def test_a_har_that_is_itself_broken_says_so():
    status, report = linted(har(TEXT, TEXT, indent=1).replace('\\"Hi', '"Hi', 1))
    assert status == 2 and "Not valid JSON at line 9" in report[0]["message"]


@pytest.mark.parametrize(
    ("data", "status", "rule"),
    [
        (f'"{BODY!r}"', 1, "invalid-json"),
        (shlex.quote(repr(BODY)), 1, "invalid-json"),
        (f"'{TEXT}}}'", 1, "invalid-json"),
        (f"@- <<'END'\n{TRAILING_COMMA}\nEND", 1, "invalid-json"),
        ("'" + TRAILING_COMMA.replace("Hi", "'$QUESTION'") + "'", 1, "invalid-json"),
        (f"'{TEXT[:-1]}'", 2, "invalid-json"),
        ("'{\"mod'", 2, "invalid-json"),
        (f"'{BODY!r}'", 0, "shell-quoting"),
        (f'"{TEXT}"', 0, "shell-quoting"),
        ("'" + TEXT.replace("Hi", "It's me") + "'", 0, "shell-quoting"),
    ],
)
def test_what_curl_would_send_must_be_json(data, status, rule):
    found_status, report = linted(f"curl {CHAT_URL} -d '{TEXT}'\ncurl {CHAT_URL} -d {data}\n")
    assert (found_status, report[-1]["rule"], report[-1]["line"] >= 2) == (status, rule, True)


def test_each_broken_curl_command_is_named():
    _, report = linted(f"curl {CHAT_URL} -d '{TEXT[:-1]}'\n" * 50)
    assert [entry["line"] for entry in report] == list(range(1, 51))


def test_a_variable_in_place_of_a_value_is_no_fault_of_a_curl_command():
    _, report = linted(f"""curl {CHAT_URL} -d '{TEXT[:-1]}, "seed": '$SEED'}}'""")
    assert [entry["rule"] for entry in report] == ["missing-content"]


@pytest.mark.parametrize("quotes", ['"""', "'''", "`"])
@pytest.mark.parametrize("margin", ["", "> ", "api-1  | "])
def test_a_prompt_that_quotes_a_log_is_not_rewritten(quotes, margin):
    prompt = "Explain:\n2027-01-04 10:00:01 ERROR bad payload {\n> [\nThanks"
    code = f"client.responses.create(\n  model='m',\n  input={quotes}{prompt}{quotes},\n)"
    (found,) = find_requests("\n".join(margin + line for line in code.split("\n")))
    assert found.body["input"] == prompt


@pytest.mark.parametrize(
    "text",
    [
        '{"model": "m" "tools": [{"type": "mcp", "headers": {"X-Own": "made-up"}}]}',
        '{"model": "m", "tools": [{"type": "mcp", "headers": {"A": "b" "X-Own": "made-up"}}]}',
        '{"model": "m", "tools": [{"type": "mcp", "headers": {"X-Own": "made-up',
        '{"model": "m", "tools": [{"type": "mcp", "headers": "X-Own": "made-up"}}]}',
        "{'model': 'm', 'extra_headers': {'X-Own': 'made-up'}, 'messages': [",
        '{"url": "/v1/messages" "headers": {}, "cookie": "made-up", "body": {"model": "m"',
        '{"model": "m", "messages": [\nRequest headers: x-api-key: made-up',
        '{"custom_id": "a", "params": {"model": "m", "mcp_servers": [{"authorization_token": "made-up',
        "curl -H 'x-own: made-up' -d '{\"model\": \"m\" \"messages\": []}' -H 'x-other: made-up'",
        har('{"model": "m" "input": "sk-made-up-0123456789abcdefghij"}'),
    ],
)
def test_the_text_of_an_unreadable_body_holds_no_secret(text):
    paste = read_paste(text, mask)
    assert paste.troubles
    assert "made-up" not in str([item.text for item in paste.items] + paste.remarks)
