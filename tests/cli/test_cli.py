"""`playground convert` and `playground lint`."""

import json
import subprocess
import sys

import pytest

from tests.support.commands import lines, run

BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "風が強い\u2028😀"}], "seed": 1}


def test_the_body_goes_to_standard_output_and_the_changes_to_standard_error():
    status, body, report = run(
        "convert", "-", "--to", "anthropic", "--model", "claude-opus-5-6", given=json.dumps(BODY)
    )
    assert (status, json.loads(body)["model"], json.loads(body)["messages"]) == (0, "claude-opus-5-6", BODY["messages"])
    assert "-: dropped /seed: Messages has no `seed`." in report


def test_strict_fails_only_on_a_loss():
    assert run("convert", "-", "--to", "anthropic", "--strict", given=json.dumps(BODY))[0] == 1
    assert run("convert", "-", "--to", "anthropic", "--strict", given=json.dumps(BODY | {"seed": None}))[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(tmp_path, encoding):
    file = tmp_path / "body.json"
    file.write_text(json.dumps(BODY, indent=1, ensure_ascii=False) + "\n\n", encoding, newline="\r\n")
    assert (
        run("convert", file, "--to", "anthropic")[1]
        == run("convert", "-", "--to", "anthropic", given=json.dumps(BODY))[1]
    )


def test_batch_envelopes_are_converted_with_their_bodies():
    batch = [
        {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": BODY} for name in ("a", "b.1")
    ]
    given = "\n\n".join(json.dumps(line, ensure_ascii=False) for line in batch)
    _, converted, report = run("convert", "-", "--to", "anthropic", "--json", given=given)
    first, second = lines(converted)
    assert (list(first), first["params"]["messages"]) == (["custom_id", "params"], BODY["messages"])
    assert second["custom_id"].startswith("b_1")
    places = {(entry["line"], entry["source"], entry["target"]) for entry in json.loads(report)}
    assert {(1, "/body/seed", None), (3, "/custom_id", "/custom_id"), (3, None, "/params/max_tokens")} <= places
    back = lines(run("convert", "-", "--to", "openai-responses", given=json.dumps({"requests": [first]}))[1])
    assert [(line["url"], line["body"]["input"]) for line in back] == [("/v1/responses", BODY["messages"])]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b'{"model":\n "m" "messages": []}', "line 2, column 6"),
        (b"", "no request"),
        (b"[1]", "no request"),
        (b'{"a": "\xe9"}', "as UTF-8"),
        (None, "No such file"),
    ],
)
def test_an_unusable_file_is_named_and_the_others_are_converted(tmp_path, data, complaint):
    good = tmp_path / "good.json"
    good.write_text(json.dumps(BODY))
    if data is not None:
        (tmp_path / "bad.json").write_bytes(data)
    status, converted, report = run("convert", tmp_path / "bad.json", good, "--to", "openai-chat")
    assert (status, lines(converted)) == (2, [BODY])
    assert "bad.json: error: " in report and complaint in report


def test_terminal_escapes_stay_text():
    given = json.dumps(BODY | {"\x1b[2J\x9b": 1, "user": "\x9b"})
    _, converted, report = run("convert", "-", "--to", "anthropic", given=given)
    assert json.loads(converted)["metadata"]["user_id"] == "\x9b"
    assert not {"\x1b", "\x9b"} & set(report + converted.decode())


def test_a_command_does_not_load_the_app():
    code = "import sys, playground.cli; assert not {'streamlit', 'httpx', 'jsonschema'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


FAULTY = {
    "model": "gpt-5.4",
    "messages": [{"role": "user", "content": "風"}, {"role": "tool", "tool_call_id": "call_9", "content": "x"}],
    "max_tokens": 5,
}


def test_lint_reads_like_a_compiler(tmp_path):
    file = tmp_path / "body.json"
    file.write_text("\n" + json.dumps(FAULTY, indent=2))
    status, report, _ = run("lint", file)
    assert status == 1
    assert report.decode().splitlines() == [
        f"{file}:15:3: error: gpt-5.4 takes `max_completion_tokens`, not `max_tokens`. [legacy-max-tokens]",
        "  at /max_tokens",
        "  fix: Rename it",
        f"{file}:9:5: error: The tool result for `call_9` answers no call before it. [orphan-tool-result]",
        "  at /messages/1",
        "  unsafe fix: Remove the result",
        "2 errors and 0 warnings in 1 request. Fixable: 1 with --fix, 1 with --fix --unsafe.",
    ]


def test_lint_exits_with_1_for_errors_alone_and_with_2_for_unusable_input():
    assert run("lint", "-", given=json.dumps(BODY | {"model": "o3"}))[0] == 0
    assert run("lint", "-", "--dialect", "anthropic", given=json.dumps(BODY))[0] == 1
    status, _, complaint = run("lint", "-", given=json.dumps(BODY)[:-12])
    assert (status, "line 1, column" in complaint) == (2, True)


def test_fix_prints_the_body_and_reports_what_is_left():
    status, body, report = run("lint", "-", "--fix", "--json", given=json.dumps(FAULTY))
    assert (status, json.loads(body)["max_completion_tokens"], len(json.loads(body)["messages"])) == (1, 5, 2)
    assert [entry["rule"] for entry in json.loads(report)] == ["orphan-tool-result"]
    line = {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": FAULTY}
    status, fixed, _ = run("lint", "-", "--fix", "--unsafe", given=json.dumps(line))
    assert (status, [(each["custom_id"], len(each["body"]["messages"])) for each in lines(fixed)]) == (0, [("a", 1)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lint_gives_the_same_report_however_the_file_was_saved(encoding):
    text = json.dumps(FAULTY, indent=2, ensure_ascii=False)
    saved = (text + "\n\n").replace("\n", "\r\n").encode(encoding)
    assert run("lint", "-", given=saved) == run("lint", "-", given=text)


def test_both_commands_take_a_curl_command():
    body = json.dumps(BODY | {"top_k": 1})
    given = f"curl https://api.anthropic.com/v1/messages -H 'anthropic-version: 2026-10-21' -d '{body}'"
    rules = {entry["rule"]: entry["severity"] for entry in json.loads(run("lint", "-", "--json", given=given)[1])}
    assert rules["sampling-removed"] == "error"
    assert json.loads(run("convert", "-", "--to", "openai-responses", given=given)[1])["input"] == BODY["messages"]


def test_fix_keeps_every_line_of_a_batch():
    urls = ["/v1/chat/completions", "/v1/embeddings", "/v1/chat/completions"]
    bodies = [FAULTY, {"model": "e", "input": "x"}, {"model": "gpt-5.4"}]
    batch = [
        {"custom_id": str(n), "url": url, "body": body} for n, (url, body) in enumerate(zip(urls, bodies, strict=True))
    ]
    given = "\n".join(map(json.dumps, batch)).replace('"max_tokens": 5', '"max_tokens": 4, "max_tokens": 5')
    status, fixed, report = run("lint", "-", "--fix", "--unsafe", given=given)
    assert (status, lines(fixed)[1:], lines(fixed)[0]["custom_id"]) == (1, batch[1:], "0")
    assert "-:3: error: The body needs `messages`." in report
    assert "-:2: error: This batch line is for another API." in run("convert", "-", "--to", "anthropic", given=given)[2]


def test_a_folder_stands_for_the_requests_in_and_below_it(tmp_path):
    for name in ("b.json", "a/deep.JSON", ".git/hidden.json", "notes.md"):
        file = tmp_path / "bodies" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(BODY | {"user": name}))
    status, converted, _ = run("convert", tmp_path / "bodies", "--to", "openai-chat")
    assert (status, [body["user"] for body in lines(converted)]) == (0, ["a/deep.JSON", "b.json"])
    assert b"in 2 requests" in run("lint", tmp_path / "bodies")[1]
    (tmp_path / "empty").mkdir()
    status, _, report = run("lint", tmp_path / "empty")
    assert status == 2 and "holds no .json" in report


@pytest.mark.parametrize("command", [["lint"], ["convert", "--to", "anthropic"]])
def test_requests_that_share_a_line_are_told_apart(command):
    def entry(body):
        url = "https://api.openai.com/v1/chat/completions"
        return {"request": {"method": "POST", "url": url, "postData": {"text": json.dumps(body)}}}

    har = {"log": {"entries": [entry(BODY), entry(BODY | {"colour": "red"})]}}
    apart = "\n".join(map(json.dumps, (BODY, BODY | {"colour": "red"})))
    for given, place in ((json.dumps(har), "-:1 (request 2): "), (apart, "-:2:")):
        _, output, report = run(*command, "-", given=given)
        assert next(line for line in (report or output.decode()).splitlines() if "colour" in line).startswith(place)
