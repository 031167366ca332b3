"""Exported code runs, and sends the pane's body with a key from the environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

import playwright
import pytest

from playground.connections.connection import Credentials
from playground.dialects.registry import DIALECTS
from playground.export import LANGUAGES
from playground.model import edits
from playground.model.conversation import Message, Text
from playground.model.workspace import Pane
from playground.runs.exporting import as_call
from playground.server.services import services
from tests.support.pages import workspace
from tests.support.provider import Answer

NODE = Path(playwright.__file__).parent / "driver" / "node"
RUNNERS = {"sh": ["sh"], "py": [sys.executable], "mts": [NODE]}
AWKWARD = 'It\'s "quoted" $(touch pwned) `id` ${HOME} %s \\n \\\nEOF\n\t風が強い 😀 \u2028 \'\'""" !!'


def send(language, pane, tmp_path, provider, **environment):
    prepared = workspace().pane_runner.prepared(pane)
    code = LANGUAGES[language].write(as_call(prepared))
    file = tmp_path / LANGUAGES[language].file_name
    file.write_text(code, encoding="utf-8")
    subprocess.run([*RUNNERS[file.suffix[1:]], file], env=os.environ | environment, cwd=tmp_path, check=True)
    assert not (tmp_path / "pwned").exists() and "sk-made-up" not in code
    return prepared, provider.received[-1], code


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("dialect", "stream"), [("openai-chat", True), ("anthropic", None), ("openai-responses", None)]
)
def test_the_server_receives_the_panes_body(language, dialect, stream, provider, tmp_path):
    provider.script = lambda request: Answer(
        [b"data: [DONE]\n\n" if stream else b"{}"], 200, {"content-type": "application/json"}
    )
    workspace().edit(edits.extend, [Message("user", [Text(AWKWARD)])])
    workspace().edit(edits.update_settings, stream=stream, max_tokens=60_000)
    pane = Pane(
        dialect, DIALECTS[dialect].default_model, extra_body={"new": {"__proto__": [None, True, 1.5], "a b": {}}}
    )
    prepared, received, _ = send(language, pane, tmp_path, provider)
    assert received.json == json.loads(prepared.body)
    assert language != "curl" or received.body == prepared.body
    assert provider.url + received.path == prepared.url
    assert received.headers["authorization"] == f"Bearer sk-made-up-{DIALECTS[dialect].vendor}-key"
    assert received.headers.get("anthropic-version") == prepared.endpoint.headers.get("anthropic-version")


def test_curl_sends_a_body_longer_than_an_argument_may_be(provider, tmp_path):
    workspace().edit(edits.extend, [Message("user", [Text(AWKWARD * 5000)])])
    prepared, received, _ = send("curl", Pane("openai-chat", "gpt-6-luna"), tmp_path, provider)
    assert received.body == prepared.body


@pytest.mark.parametrize("language", LANGUAGES)
def test_secrets_come_from_the_environment_and_a_vendors_key_stays_home(language, provider, tmp_path):
    app = services()
    app.registry.add("My server", provider.url)
    app.registry.save_credentials("My server", Credentials(headers=(("x-token", "sk-made-up-header"),)), provider.url)
    extra = app.vault.hide({"mcp": {"authorization": "sk-made-up-inside"}})
    variables = {"HEADER_X_TOKEN": "from-outside", extra["mcp"]["authorization"][1:]: "also-from-outside"}
    _, received, _ = send(
        language, Pane("openai-chat", "m", "My server", extra_body=extra), tmp_path, provider, **variables
    )
    assert (received.headers["x-token"], received.json["mcp"]) == (
        "from-outside",
        {"authorization": "also-from-outside"},
    )
    assert "sk-made-up" not in str(received.headers)
