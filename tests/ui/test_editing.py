"""The editor, the settings and the Tools page."""

import json
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from playground.model import edits
from playground.model.conversation import Message, Text
from tests.support.actions import import_body
from tests.support.pages import (
    bodies,
    fields,
    labelled,
    open_menu,
    open_page,
    open_settings,
    panes,
    pick,
    press,
    shown,
    toast,
    workspace,
)


def test_the_example_is_a_request_that_todays_models_take():
    chat, messages = bodies()
    assert (chat["model"], chat["reasoning_effort"], chat["stream"]) == ("gpt-6-luna", "none", True)
    assert messages.keys() == {"model", "system", "messages", "tools", "stream", "max_tokens"}
    assert shown(open_page()).count("Simulator") == 2


def test_tool_calls_and_results_are_editable_parts():
    page = pick(press(open_page(), "Add message"), "Add part", "Tool call", 2)
    labelled(fields(page), "Arguments").set_value('{"city": "Oslo"}').run()
    assert "The call to get_weather has no result" in shown(page)
    page = pick(page, "Other", "Tool result")
    fields(page)[-1].set_value("no such city").run()
    labelled(page.checkbox, "The tool failed").check().run()
    chat, messages = bodies()
    use, result = [message["content"][0] for message in messages["messages"][1:]]
    assert (use["input"], result["tool_use_id"], result["is_error"]) == ({"city": "Oslo"}, use["id"], True)
    assert chat["messages"][-1] == {"role": "tool", "tool_call_id": use["id"], "content": "Error: no such city"}
    assert "has no result" not in shown(page)


def test_undo_and_redo_walk_the_edits_and_typing_in_one_field_is_one_step():
    page = open_page()
    fields(page)[0].set_value("one").run()
    fields(page)[1].set_value("t").run()
    fields(page)[1].set_value("two").run()
    assert [area.value[:4] for area in fields(press(page, "Undo"))] == ["one", "Do I"]
    assert [area.value for area in fields(press(page, "Redo"))] == ["one", "two"]


def test_a_number_out_of_range_is_shown_sent_and_warned_of():
    page = labelled(open_settings().number_input, "Top p").set_value(1.5).run()
    assert "The APIs take 0 to 1" in shown(page) and bodies()[0]["top_p"] == 1.5


def test_a_setting_is_unset_until_set_and_names_the_panes_that_refuse_it():
    page = open_settings()
    assert all(field.value is None for field in page.number_input)
    assert "Not for gpt-6-luna" in shown(page)
    labelled(page.number_input, "Seed").set_value(0).run()
    assert "Not for claude-haiku-5-5 Messages has no seed." in shown(page)
    assert [body.get("seed") for body in bodies()] == [0, None]
    labelled(page.number_input, "Seed").set_value(None).run()
    assert "seed" not in bodies()[0]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"type": "object",}', "line 1, column"),
        ('{"type": "array"}', '"type": "object"'),
        ('{"type": "object", "required": "city"}', "at /required"),
        ('{"type": "object", "oneOf": [{}]}', "refuse oneOf at the top"),
        ('{"type": "object", "minimum": NaN}', "NaN is not a JSON value"),
        ('{"type": "object", "minimum": 1e999}', "too large a number"),
        ('{"type": "object", "properties": {"a": {"type": "text"}}}', "'text' is not one of ['array', 'boolean'"),
        ('{"type": "object", "default": ' + "[" * 200 + "]" * 200 + "}", "more than 100 levels"),
    ],
)
def test_a_bad_schema_is_explained_and_kept_but_not_sent(text, complaint, restart):
    before = bodies()
    page = open_page("tools")
    assert complaint in shown(labelled(fields(page), "Parameters (JSON Schema)").set_value(text).run())
    assert bodies() == before
    restart()
    page = open_page("tools")
    assert labelled(fields(page), "Parameters (JSON Schema)").value == text
    assert "Valid JSON Schema" in shown(press(page, "Discard this text"))


def test_the_tool_choice_follows_its_tool():
    page = open_page("tools")
    labelled(page.selectbox, "Tool choice").set_value("=get_weather").run()
    labelled(page.selectbox, "Parallel calls").set_value("One at a time").run()
    labelled(page.text_input, "Name").set_value("forecast").run()
    chat, messages = bodies()
    assert (chat["tool_choice"]["function"], chat["parallel_tool_calls"]) == ({"name": "forecast"}, False)
    assert messages["tool_choice"] == {"type": "tool", "name": "forecast", "disable_parallel_tool_use": True}
    press(page, "Delete tool")
    assert not any({"tools", "tool_choice", "parallel_tool_calls"} & body.keys() for body in bodies())


def test_there_are_one_to_four_panes():
    page = pick(pick(open_page(), "Add pane", "Messages"), "Add pane", "Messages")
    assert labelled(page.menu_button, "Add pane").disabled
    labelled(page.selectbox, "Model", 3).set_value("claude-haiku-4-5").run()
    assert [body["model"] for body in bodies()][2:] == ["claude-haiku-5-5", "claude-haiku-4-5"]
    for _ in range(3):
        page = press(open_menu(page), "Remove this pane")
    assert labelled(open_menu(page).button, "Remove this pane").disabled


def image_file(kind):
    file = BytesIO()
    Image.effect_noise((40, 40), 50).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "complaint"), [(image_file("BMP"), "not a PNG"), (image_file("PNG")[:60], "damaged"), (b"", "not a PNG")]
)
def test_an_unusable_image_is_refused_by_name(data, complaint):
    page = pick(open_page(), "Add part", "Image", 1)
    page.file_uploader[0].upload("cat.png", data).run()
    assert complaint in page.toast[0].value and "cat" in page.toast[0].value
    assert "image_url" not in json.dumps(bodies())


def test_a_long_conversation_shows_only_the_page_being_edited():
    messages = [Message("user", [Text(f"number {index}.")]) for index in range(2000)]
    workspace().edit(lambda conversation: conversation.replace(messages=messages))
    page = open_page()
    assert len(fields(page)) == 6
    assert "1,993 more items" in shown(page) and "number 1999." in shown(page)
    page.session_state["tab"].state["editor page"] = 1
    assert "number 0." in shown(page.run()) and "number 1999." not in shown(page)
    assert len(bodies()[0]["messages"]) == 2000


def test_an_edit_to_a_message_that_another_tab_deleted_says_so():
    page = open_page()
    workspace().edit(edits.delete_message, workspace().conversation.messages[0].key)
    fields(page)[0].set_value("too late").run()
    assert "deleted in another tab" in page.toast[0].value
    assert "too late" not in json.dumps(bodies())


def test_an_image_url_with_an_impossible_port_is_an_error_in_words():
    page = pick(open_page(), "Add part", "Image", 1)
    labelled(page.text_input, "Or give an image's URL").set_value("http://127.0.0.1:99999/a.png").run()
    assert "no preview" in page.toast[0].value and not page.exception


def with_tools(*names, **fields):
    tools = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in names]
    return {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hi"}], "tools": tools} | fields


def test_an_import_removes_no_pane_while_there_is_room():
    press(open_menu(open_page()), "Remove this pane")
    import_body(with_tools("a"))
    assert [pane.dialect for pane in panes()] == ["openai-chat", "anthropic"]
    import_body({"model": "gpt-5.4", "input": "Hi"})
    assert [pane.dialect for pane in panes()] == ["openai-responses", "openai-chat", "anthropic"]


def test_an_import_says_which_pane_made_way():
    pick(pick(open_page(), "Add pane", "Messages"), "Add pane", "Messages")
    assert "claude-haiku-5-5 made way" in toast(import_body({"model": "gpt-5.4", "input": "Hi"}))


@pytest.mark.parametrize(
    ("typed", "stops"),
    [(r"\n", ["\n"]), ("end", ["end"]), ("a, b\n\n Human: \n", ["a, b", " Human: "]), (r"\\n\r", ["\\n\r"])],
)
def test_stop_sequences_are_sent_as_typed(typed, stops):
    page = labelled(fields(open_settings()), "Stop sequences").set_value(typed).run()
    assert workspace().conversation.settings.stop == stops
    assert labelled(fields(page), "Stop sequences").value == typed


def test_a_stop_sequence_that_is_still_being_typed_is_sent(open_app, provider):
    screen = open_app(provider.environment)
    screen.tab("Settings")
    screen.page.get_by_role("textbox", name="Stop sequences").press_sequentially("end")
    screen.run()
    expect(screen.status(2)).to_contain_text("200")
    assert provider.at("/messages")[0].json["stop_sequences"] == ["end"]


def test_the_allowed_tools_follow_a_rename_and_a_deletion():
    allowed = {"mode": "auto", "tools": [{"type": "function", "function": {"name": name}} for name in "ab"]}
    import_body(with_tools("a", "b", "c", tool_choice={"type": "allowed_tools", "allowed_tools": allowed}))
    page = labelled(open_page("tools").text_input, "Name").set_value("renamed").run()
    assert [tool["name"] for tool in bodies()[1]["tools"]] == ["renamed", "b"]
    press(page, "Delete tool")
    assert workspace().conversation.settings.allowed_tools == ["b"]


def test_two_tools_cannot_be_given_one_name_and_imported_twins_are_pointed_out():
    import_body(with_tools("a", "b"))
    page = labelled(open_page("tools").text_input, "Name").set_value("b").run()
    assert "Another tool is named b" in shown(page)
    assert [tool.name for tool in workspace().conversation.tools] == ["a", "b"]
    import_body(with_tools("a", "a"))
    assert "Another tool has this name too" in shown(open_page("tools"))


def test_a_pasted_tool_replaces_an_unfinished_schema_until_it_is_undone():
    page = press(open_page("tools"), "Add tool")
    press(page, "get_weather")
    labelled(fields(page), "Parameters (JSON Schema)").set_value('{"type": "obj').run()
    pasted = {"name": "get_weather", "input_schema": {"type": "object", "properties": {"place": {}}}}
    labelled(fields(press(page, "Paste definitions")), "Definitions").set_value(json.dumps(pasted))
    press(page, "Add them")
    assert "place" in labelled(fields(page), "Parameters (JSON Schema)").value
    assert labelled(fields(press(page, "Undo")), "Parameters (JSON Schema)").value == '{"type": "obj'
