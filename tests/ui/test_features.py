"""Each feature is set in the page, written to each dialect that has it, and shown in the reply."""

import json

import pytest

from playground.model import edits
from playground.model.workspace import Pane
from playground.server.services import services
from playground.ui.compare.importing import open_in_editor
from tests.support.components import markup
from tests.support.launch import wait_until
from tests.support.pages import (
    bodies,
    fields,
    follow_up,
    labelled,
    open_page,
    open_row,
    open_settings,
    panes,
    pick,
    press,
    shown,
    workspace,
)
from tests.support.provider import Answer, stream_for

WAV = b"RIFF\x24\0\0\0WAVEfmt "


@pytest.fixture
def simulated(keyless_app, monkeypatch):
    """Three panes, one for each dialect, with no tools, that the simulator answers over HTTP."""
    monkeypatch.setenv("OPENAI_BASE_URL", f"{keyless_app.url}/simulator/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{keyless_app.url}/simulator")
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "any")
    opened = workspace()
    opened.add_pane(Pane("openai-responses", "gpt-6.1-terra"))
    opened.edit(edits.delete_tool, opened.conversation.tools[0].key)


def choose(page, label, value, index=0):
    return labelled(page.selectbox, label, index).set_value(value).run()


def attach(page, kind, name, data):
    pick(page, "Add part", kind, 1).file_uploader[0].upload(name, data).run()
    return page


def test_a_model_that_needs_responses_offers_the_switch():
    page = choose(open_page(), "Model", "gpt-6.3-astra")
    assert "takes no function tools on Chat Completions" in shown(page)
    assert "takes no function" not in shown(press(page, "Switch to Responses"))
    assert (bodies()[0]["model"], bodies()[0]["store"], bodies()[0]["tools"][0]["name"]) == (
        "gpt-6.3-astra",
        False,
        "get_weather",
    )


def test_thinking_is_shown_apart_and_returns_only_to_where_it_came_from(simulated):
    page = press(choose(open_settings("Reasoning"), "Show thinking", "summarized"), "Run")
    assert shown(page).count("Thinking Simulated thinking") == 2
    press(page, "Add to conversation", 2)
    assert ["encrypted_content" in json.dumps(body) for body in bodies()] == [False, False, True]
    assert "Simulated thinking" not in json.dumps(bodies()[:2])


def test_a_document_is_cited_at_the_text_that_it_supports(simulated):
    page = attach(open_page(), "Document", "notes.txt", "\ufeffGrass is green.\r\n色".encode())
    labelled(page.checkbox, "Citations").check().run()
    assert bodies()[1]["messages"][0]["content"][1]["source"]["data"] == "Grass is green.\n色"
    assert "of a document.1 notes.txt Grass is green. 色" in shown(press(page, "Run"))


def test_a_pdf_goes_to_every_dialect_and_other_files_are_refused():
    workspace().add_pane(Pane("openai-responses", "gpt-6.1-terra"))
    page = attach(open_page(), "Document", "a.pdf", b"%PDF-1.4\n\xff")
    assert all("JVBERi0xLjQK/w==" in json.dumps(body) for body in bodies())
    assert "neither a PDF" in attach(page, "Document", "a.docx", b"PK\x03\x04\xff\xfe\0").toast[0].value
    assert "not WAV or MP3" in attach(page, "Audio", "a.wav", b"OggS" * 9).toast[0].value


def test_audio_goes_in_and_comes_out_with_a_player(simulated):
    page = attach(choose(open_page(), "Model", "gpt-audio-1.5"), "Audio", "a.mp3", WAV)
    page = press(choose(open_settings("Output", page), "Spoken reply: voice", "alloy"), "Run")
    assert bodies()[0]["messages"][1]["content"][1]["input_audio"]["format"] == "wav"
    assert len(page.get("audio")) == 1 and "I received the audio" in shown(page)
    follow_up(page, "Again")
    sent = json.loads(workspace().pane_runner.runs(panes()[0])[-1].run.request.body)
    assert list(sent["messages"][2]["audio"]) == ["id"]


def test_a_cache_breakpoint_is_written_and_then_read(simulated):
    page = choose(pick(open_page(), "Add part", "Cache breakpoint"), "Cache lifetime", "1h")
    chat, messages, responses = bodies()
    assert messages["system"][0]["cache_control"] == {"type": "ephemeral", "ttl": "1h"}
    assert chat["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert "prompt_cache_breakpoint" in responses["input"][0]["content"][0]
    assert shown(press(page, "Run")).count("cache write") == 3
    assert shown(follow_up(page, "More")).count("cache read") == 3


def test_a_structured_reply_is_checked_against_its_schema(simulated):
    page = choose(open_settings("Output"), "Format", "json_schema")
    assert shown(press(page, "Run")).count("Fits the schema") == 3
    assert "line 1" in shown(labelled(fields(page), "Output schema").set_value("{").run())


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ('{"n": 5, "note": null}', "Fits the schema"),
        ('{"n": 0}', "At /n: 0 is less than the minimum of 1"),
        ('{"n": 1, "note": "' + "a" * 40 + '!"}', "does not match"),
        ('{"n": 1, "far": 1}', "The schema cannot be applied"),
        ("Sure!", "Not valid JSON at line 1"),
    ],
)
def test_a_reply_that_departs_from_the_schema_says_where(provider, text, verdict):
    properties = {"n": {"minimum": 1}, "note": {"type": "string", "pattern": "^(a+)+$"}, "far": {"$ref": provider.url}}
    schema = {"type": "object", "properties": properties, "required": ["n"]}
    workspace().edit(edits.update_settings, output_format="json_schema", output_schema=schema)
    provider.script = lambda request: Answer(stream_for(request, text))
    assert verdict in shown(press(open_page(), "Run"))
    assert len(provider.received) == 2


def test_every_choice_is_shown_with_its_probabilities(simulated):
    page = choose(open_settings("Output"), "Model", "gpt-5.4")
    labelled(page.number_input, "Choices (n)").set_value(2).run()
    labelled(page.toggle, "Log probabilities").set_value(True).run()
    labelled(page.number_input, "Alternatives to each token").set_value(2).run()
    assert "Choice 2" in shown(press(page, "Run")) and shown(page).count("Green is likely") == 2
    assert any("--chance" in source and "&#x27; the&#x27;" in source for source in markup(page))
    press(page, "Add to conversation")
    assert bodies()[0]["messages"][-1]["content"].startswith("**Simulated")


def test_the_vendors_tools_show_their_blocks_and_sources(simulated):
    pick(
        pick(pick(open_page("tools"), "Vendor's", "Web search"), "Vendor's", "Code execution"),
        "Vendor's",
        "Text editor",
    )
    assert [len(body.get("tools", ())) for body in bodies()] == [0, 3, 2]
    text = shown(press(open_page(), "Run"))
    assert text.count("made up.1 A simulated page") == 2
    assert "server_tool_useweb_search" in text and "code_interpreter_call" in text


@pytest.mark.parametrize(
    ("ending", "note"),
    [
        ({"stop_reason": "refusal", "stop_details": {"category": "bio", "explanation": "No."}}, "reply. bio: No."),
        ({"stop_reason": "stop_sequence", "stop_sequence": "END"}, "at the stop sequence 'END'"),
        ({"stop_reason": "model_context_window_exceeded"}, "context window"),
        ({"stop_reason": "tomorrow"}, "ended the reply with tomorrow"),
    ],
)
def test_every_stop_reason_is_explained(provider, ending, note):
    provider.script = lambda request: Answer([json.dumps({"content": []} | ending).encode()])
    assert note in shown(press(open_page(), "Run"))


def test_the_cost_follows_the_reply_as_an_estimate(provider):
    page = press(open_page(), "Run")
    assert wait_until(lambda: shown(page.run()).count("≈ $0.0000046") == 2)


def test_a_pane_overrides_a_setting_and_patches_its_body():
    page = open_settings()
    labelled(page.number_input, "Token limit").set_value(100).run()
    choose(page, "Scope", panes()[1].key)
    labelled(page.number_input, "Token limit").set_value(7).run()
    labelled(fields(open_settings("More", page)), "Extra body for pane 2").set_value('{"new": 1, "stream": null}').run()
    chat, messages = bodies()
    assert (chat["max_completion_tokens"], messages["max_tokens"], messages["new"], "stream" in messages) == (
        100,
        7,
        1,
        False,
    )
    assert [change.kind for change in workspace().pane_runner.prepared(panes()[1]).conversion.changes] == [
        "added",
        "dropped",
    ]
    press(open_settings(page=page), "Use the shared value")
    assert bodies()[1]["max_tokens"] == 100


def test_tokens_are_counted_on_request(simulated):
    page = press(open_page(), "Count tokens")
    wait_until(lambda: "input tokens, as counted by Anthropic" in shown(page.run()))


def test_choosing_a_change_shows_its_place_on_both_sides():
    page = open_page()
    page.session_state["view"] = "Converted"
    page.session_state[f"tabs-converted-request-{panes()[0].key}"] = "Changes"
    losses = shown(page.run()).partition("The model is")[0].count("dropped")
    assert losses == shown(page).count("dropped") > 0
    marked = [source.split("<mark")[1:] for source in markup(open_row(page, losses))]
    before, after = next(filter(None, marked))
    assert "gpt-6-luna" in before.partition("</mark>")[0] and "claude-haiku-5-5" in after.partition("</mark>")[0]


IMPORTED = {
    "model": "claude-opus-5-6",
    "max_tokens": 9,
    "tomorrow": {"a": 1},
    "messages": [
        {"role": "user", "content": "Hi"},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "", "signature": "c2ln"}, {"type": "text", "text": "Yes?"}],
        },
        {"role": "user", "content": [{"type": "hologram"}]},
    ],
}


def test_an_imported_body_is_written_back_whole_until_an_edit_invalidates_its_thinking(restart):
    open_in_editor(workspace(), services().vault, lambda: services().debug, json.dumps(IMPORTED), None)
    restart()
    page = open_page()
    assert bodies()[0] == IMPORTED and "Messages also gets tomorrow" in shown(page)
    fields(page)[0].set_value("Hello").run()
    assert "c2ln" not in json.dumps(bodies()[0])


def test_a_secret_in_a_body_reaches_the_wire_and_nothing_else(provider, home, os_keyring, restart):
    server = {"type": "url", "url": "https://example.com/mcp", "authorization_token": "sk-inside-the-body-0123"}
    open_in_editor(
        workspace(), services().vault, lambda: services().debug, json.dumps(IMPORTED | {"mcp_servers": [server]}), None
    )
    restart()
    provider.script = lambda request: Answer([request.body], 400)
    text = shown(press(open_page(), "Run"))
    assert provider.at("/messages")[0].json["mcp_servers"] == [server]
    assert "sk-inside" not in text and not any(b"sk-inside" in file.read_bytes() for file in home.iterdir())
