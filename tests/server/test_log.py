"""The log says what happened, and holds nothing private."""

import json
import re

import httpx

from tests.support.launch import App
from tests.support.provider import Answer

KEY = "made-up-key-0123456789"


def test_it_names_the_release_and_each_run_but_no_key_and_no_text(home, provider):
    def refuse(request):
        return Answer([json.dumps({"error": {"message": f"{request.headers} {request.body}"}}).encode()], 401)

    provider.script = refuse
    body = {"model": "gpt-5.4", "input": "About puffins", "api_key": KEY}
    with App(home, provider.environment) as app:
        url = f"{app.url}/capture/openai/v1/responses?key={KEY}"
        httpx.post(url, json=body, headers={"authorization": f"Bearer {KEY}"}, timeout=60)
    log = (home / "playground.log").read_text()
    assert re.search(r"Starting \d+\.\d+.* on Python 3", log)
    assert f"(capture, openai-responses) to {provider.url}: status 401, error" in log
    assert log.endswith("Stopped. Everything is saved.\n")
    assert KEY not in log
    assert "puffins" not in log
