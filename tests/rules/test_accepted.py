"""A request that works gets no error, and no safe fix alters it."""

import json

import pytest

from playground import PlaygroundError, find_requests, fix, lint
from tests.support.actions import paste
from tests.support.commands import run
from tests.support.pages import shown

HI = {"role": "user", "content": "Hi"}
PREFILL = [HI, {"role": "assistant", "content": "It leaves at"}]
LEGACY = {"model": "gpt-5.4", "messages": [HI], "max_tokens": 9}
CLAUDE = {"model": "claude-opus-5-6", "max_tokens": 9, "messages": [HI]}
EFFORT = {"role": "system", "content": [], "output_config": {"effort": "low"}}


def errors(body, **options):
    return [finding.rule for finding in lint(body, **options) if finding.severity == "error"]


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (LEGACY, {"url": "https://me.openai.azure.com/openai/v1/chat/completions"}),
        (LEGACY, {"url": "localhost:8000"}),
        (LEGACY, {"url": "https://api.openai.com.example/v1"}),
        ({"model": "deepseek-v4", "messages": [HI], "thinking": {"type": "disabled"}}, {"dialect": "openai-chat"}),
        ({"model": "gpt-oss-120b", "messages": [HI], "top_k": 5}, {"dialect": "openai-chat"}),
        (CLAUDE | {"messages": [*PREFILL, EFFORT, HI]}, {}),
        (CLAUDE | {"messages": PREFILL, "fallback_credit_token": "made-up"}, {}),
        (CLAUDE | {"messages": PREFILL, "resumption": {"type": "enabled"}}, {}),
        (CLAUDE | {"safeguards": []}, {"betas": "claude-code-20250219"}),
        ({"model": "gpt-6-luna", "input": "Hi", "client_metadata": {"session": "made-up"}}, {}),
    ],
)
def test_no_error_and_no_safe_fix(body, options):
    assert not errors(body, **options)
    assert fix(body, **options) == body


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (LEGACY, {"url": "https://EU.api.openai.com/v1/chat/completions"}),
        (LEGACY | {"model": "mine", "top_p": 7}, {"url": "api.openai.com"}),
        (LEGACY | {"model": "mine", "top_p": 7}, {"compatible": False}),
        (CLAUDE | {"messages": PREFILL, "resumption": {"type": "disabled"}}, {}),
        (CLAUDE | {"safeguards": []}, {"betas": []}),
        (CLAUDE | {"temprature": 1}, {"betas": "claude-code-20250219"}),
    ],
)
def test_the_vendors_rules_still_hold(body, options):
    assert errors(body, **options)


@pytest.mark.parametrize("url", ["https://", "http://[", "/v1/responses"])
def test_a_url_with_no_host_is_refused(url):
    with pytest.raises(PlaygroundError, match="no host"):
        lint(LEGACY, url=url)


@pytest.mark.parametrize(
    ("url", "status", "is_fixable"), [("api.openai.com", 1, True), ("http://localhost:8000", 0, False), ("/", 2, False)]
)
def test_the_command_takes_the_url(url, status, is_fixable):
    exit_status, output, _ = run("lint", "-", "--url", url, given=json.dumps(LEGACY))
    assert (exit_status, b"Fixable" in output) == (status, is_fixable)


def test_a_beta_list_is_read_whatever_form_its_dates_have():
    header = "anthropic-beta: claude-code-20250219,effort-2025-11-24"
    (found,) = find_requests(f"curl https://api.anthropic.com/v1/messages -H '{header}' -d '{json.dumps(CLAUDE)}'")
    assert found.betas == ["claude-code-20250219", "effort-2025-11-24"]


@pytest.mark.parametrize(("status", "severity"), [(200, "warning"), (500, "error")])
def test_a_request_on_record_as_accepted_shows_no_error(status, severity):
    request = {"url": "https://api.openai.com/v1/chat/completions", "postData": {"text": json.dumps(LEGACY)}}
    entry = {"request": request, "response": {"status": status, "content": {"text": "{}"}}}
    text = shown(paste(json.dumps({"log": {"entries": [entry]}})))
    assert f"{severity} gpt-5.4 takes" in text
    assert ("Apply the safe fix" in text) == (severity == "error")
