"""`playground convert`."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from playground.cli import main

BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "風が強い\u2028😀"}], "seed": 1}


def run(*arguments, given=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), input=given, catch_exceptions=False)
    return result.exit_code, result.stdout_bytes, result.stderr


def lines(data):
    return [json.loads(line) for line in data.splitlines()]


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
    (file := tmp_path / "body.json").write_text(
        json.dumps(BODY, indent=1, ensure_ascii=False) + "\n\n", encoding, newline="\r\n"
    )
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
        (b'{"a":\n 1,}', "line 2, column"),
        (b"", "no request"),
        (b"[1]", "not list"),
        (b'{"a": "\xe9"}', "as UTF-8"),
        (None, "No such file"),
    ],
)
def test_an_unusable_file_is_named_and_the_others_are_converted(tmp_path, data, complaint):
    (good := tmp_path / "good.json").write_text(json.dumps(BODY))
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
