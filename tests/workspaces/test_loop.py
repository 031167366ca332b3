"""Mocks, the tool loop, its flow and its summary."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from playground.agent.mocks import MockExecutor
from playground.model.mocks import Mock, choose
from playground.scenarios.library import AGENT, PARALLEL_CALLS
from playground.server.services import services
from playground.store.database import Database
from playground.store.history import History
from tests.support.pages import fields, follow_up, labelled, open_page, panes, pick, press, settled, shown, workspace
from tests.support.provider import Answer, stream_for


def load(scenario):
    return pick(open_page(), "Scenarios", scenario.title)


def rounds():
    return [len(workspace().pane_runner.runs(pane)) for pane in panes()]


def test_a_loop_with_parallel_calls_and_a_failing_tool_is_stepped_through_every_dialect(open_app, home):
    screen = open_app()
    page = screen.page
    screen.text(1).fill("What is the weather in Paris and Atlantis?")
    screen.menu("Add pane", "Responses")
    screen.go("Tools")
    screen.press("Add a mock")
    page.get_by_label("Only when").nth(1).fill("city = atlantis")
    page.get_by_label("Mock result").nth(1).fill("{{city}} is under water")
    page.get_by_text("Error", exact=True).nth(1).click()
    expect(page.get_by_label("Only when").nth(1)).to_have_value('city = "atlantis"')
    screen.go("Playground")

    screen.tab("Flow")
    screen.press("First step")
    for pane in (1, 2, 3):
        expect(screen.pane(pane).locator(".node.calls .line > code")).to_have_count(2)
        expect(screen.pane(pane).locator(".node.next")).to_contain_text("error Atlantis is under water")
    screen.press("Next step")
    for pane in (1, 2, 3):
        expect(screen.pane(pane).locator(".node.answer b")).to_have_text("Answer")
        expect(screen.pane(pane).locator("blockquote").last).to_contain_text("Atlantis is under water")
    screen.open_row(screen.pane(1), 2)
    for pane, mark in enumerate(('"role": "tool"', '"is_error": true', '"function_call_output"'), 1):
        expect(screen.pane(pane).locator("pre.added").last).to_contain_text(mark)

    screen.tab("Edit", screen.pane(2))
    screen.pane(2).get_by_label("Result for").first.fill("A heatwave")
    screen.press("Go on from here")
    expect(screen.pane(2).locator("blockquote").nth(1)).to_have_text("A heatwave")
    expect(screen.status(2)).to_contain_text("200")
    expect(screen.pane(1)).not_to_contain_text("heatwave")

    screen.open_row(screen.pane(1), 2)
    screen.tab("Edit", screen.pane(3))
    screen.pane(3).get_by_label(re.compile("Result for .*Paris")).fill("A blizzard")
    screen.press("In every pane", screen.pane(3))
    for pane in (1, 2, 3):
        expect(screen.pane(pane).locator("blockquote").nth(1)).to_have_text("A blizzard")
        expect(screen.status(pane)).to_contain_text("≈")
    page.reload()
    expect(screen.pane(3).locator(".node.results")).to_contain_text("error Atlantis is under water")

    history = History(Database(home))
    requests = [history.load(entry.key).request for entry in history.search(limit=99)]
    assert len(requests) == 10
    assert [request.lint_options.lint(json.loads(request.body)) for request in requests] == [[]] * 10


def test_run_goes_on_to_the_answer_and_the_summary_compares(simulator):
    page = press(load(AGENT), "Run")
    assert rounds() == [4, 4, 4] and shown(page).count("I have refunded") >= 3
    page.session_state["view"] = "Summary"
    text = shown(page.run())
    assert "the same" in text and text.count('refund_item {"order_id":"A-1042","sku":"LAMP-2"}') == 3
    press(page, "First step")
    assert rounds() == [1, 1, 1]
    workspace().steps.undo()
    assert rounds() == [4, 4, 4]


def test_step_asks_again_after_a_cut_reply_and_runs_none_of_its_calls(provider):
    provider.script = lambda request: Answer(stream_for(request, call=("get_weather", {"city": "Oslo"}))[:-3])
    press(press(open_page(), "First step"), "Next step")
    assert rounds() == [1, 1] and provider.at("/messages")[1].body == provider.at("/messages")[0].body


def test_an_endless_loop_stops_at_the_limit_and_can_go_on(provider):
    provider.script = lambda request: Answer(stream_for(request, call=("get_weather", {"city": "Oslo"})))
    page = press(open_page(), "Run")
    assert rounds() == [8, 8] and "Stopped at the limit of 8 rounds" in shown(page)
    press(page, "Next step")
    assert rounds() == [9, 9]


def test_with_no_mock_the_pane_asks(simulator):
    workspace().update(lambda workspace: replace(workspace, mocks={}))
    page = press(open_page(), "Run")
    assert rounds() == [1, 1] and "no mock" in labelled(page.button, "Next step").click().run().toast[0].value
    labelled(fields(page), "Result of get_weather").set_value("Hail").run()
    assert "Hail" in shown(press(page, "Next step")) and rounds() == [2, 1]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [(("get_weather", {"city": 7}), "7 is not of type 'string'"), (("get_wether", {}), "no tool named")],
)
def test_a_malformed_call_is_shown_and_answered_with_an_error(provider, call, complaint):
    provider.script = lambda request: Answer(stream_for(request, call=call))
    page = press(open_page(), "First step")
    assert complaint in shown(page)
    press(page, "Next step")
    (result,) = provider.at("/messages")[1].json["messages"][-1]["content"]
    assert result["is_error"] and complaint in result["content"]


def test_an_edited_mock_is_quoted_in_place_of_the_script(simulator):
    page = load(PARALLEL_CALLS)
    workspace().set_mocks("get_weather", (Mock("Frogs fall on {{city}}"),))
    page.run()
    text = shown(press(page, "Run"))
    assert text.count("returned: Frogs fall on Lisbon") == 2 and "sunny" not in text


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ('{"said": "In {{a}}", "whole": {{a}}, "n": {{ b.0 }}}', r'{"said": "In \"x\"\n", "whole": "\"x\"\n", "n": 2}'),
        ("{{a}} {{b}} {{missing}} {a} {{a.__class__}}", '"x"\n [2] null {a} null'),
    ],
)
def test_arguments_are_filled_in_as_data(template, filled):
    assert Mock(template).filled({"a": '"x"\n', "b": [2]}) == filled


def test_a_mock_is_chosen_by_its_arguments():
    mocks = [Mock("any"), Mock("both", {"city": "Oslo", "days": 2}), Mock("city", {"city": "oslo"})]
    given = ({"city": "Oslo", "days": 2}, {"city": "OSLO"}, {})
    assert [choose(mocks, arguments).result for arguments in given] == ["both", "city", "any"]


SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"type": "function", "function": {"name": "find", "description": "D", "parameters": SCHEMA}}]),
        f"tools = {[{'name': 'find', 'description': 'D', 'input_schema': SCHEMA}]!r}",
        json.dumps(
            {"model": "m", "tools": [{"type": "function", "name": "find", "description": "D", "parameters": SCHEMA}]}
        ),
        json.dumps(
            {"id": 1, "result": {"tools": [{"name": "find", "title": "T", "description": "D", "inputSchema": SCHEMA}]}}
        ),
    ],
)
def test_tool_definitions_are_pasted_in_any_form(text):
    page = press(open_page("tools"), "Paste definitions")
    labelled(fields(page), "Definitions").set_value(text)
    labelled(page.button, "Paste definitions").click()  # AppTest keeps a dialog open only while its button is pressed
    press(page, "Add them")
    _, tool = workspace().conversation.tools
    assert (tool.name, tool.description, tool.parameters, tool.extra) == ("find", "D", SCHEMA, None)


def test_a_typed_follow_up_is_never_lost(simulator):
    page = press(open_page(), "Run")
    press(page, "Replay")
    follow_up(page, "And tomorrow?")
    assert rounds() == [3, 3]
    press(page, "Run")
    workspace().steps.undo()
    assert "And tomorrow?" in shown(page.run())


def always_calling(request):
    return Answer(stream_for(request, call=("get_weather", {"city": "Oslo"})))


def revise_in_every_pane(page, text):
    page.session_state["view"] = "Flow"
    page.session_state["flow step"] = 2
    page.session_state[f"tabs-round-{panes()[0].key}"] = "Edit"
    next(area for area in fields(page.run()) if area.label.startswith("Result for")).set_value(text)
    return press(page, "In every pane")


def test_in_every_pane_sends_one_round_and_is_one_undo_step(simulator):
    page = press(load(AGENT), "Run")
    workspace().pane_runner.retry(panes()[0].key)
    settled(page)
    threads = [pane.thread for pane in panes()]
    recorded = services().history.count()
    revise_in_every_pane(page, '{"orders": ["A-1042", "A-0977"]}')
    assert (rounds(), services().history.count()) == ([2, 2, 2], recorded + 3)
    press(page, "Undo")
    assert [pane.thread for pane in panes()] == threads


def test_the_rounds_of_a_loop_that_failed_are_not_spent_later(provider):
    provider.script = lambda request: always_calling(request) if b"rain" not in request.body else Answer([b"No"], 400)
    page = press(open_page(), "Run")
    provider.script = always_calling
    revise_in_every_pane(page, "Hail")
    assert rounds() == [2, 2]


def test_a_waiting_call_keeps_its_mock_when_its_tool_is_renamed(provider, restart):
    provider.script = always_calling
    press(open_page(), "First step")
    labelled(open_page("tools").text_input, "Name").set_value("forecast").run()
    restart()
    press(open_page(), "Next step")
    assert "light rain" in provider.at("/chat/completions")[1].json["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("cities", "remark"), [(["Paris", "Oslo"], 'from mock 2: city = "Oslo"'), (["Paris"], "no mock's condition fits")]
)
def test_the_pane_says_which_mock_answers(provider, cities, remark):
    provider.script = always_calling
    mocks = tuple(Mock("Fine", {"city": city}) for city in cities)
    workspace().set_mocks(workspace().conversation.tools[0].key, mocks)
    labels = [field.label for field in fields(press(open_page(), "First step"))]
    assert labels.count(f"Result of get_weather ({remark})") == 2


def test_panes_ask_for_each_result_once_however_often_they_are_drawn(provider, monkeypatch):
    asked = []

    async def execute(executor, call, run, real=MockExecutor.execute):
        asked.append(call.key)
        return await real(executor, call, run)

    monkeypatch.setattr(MockExecutor, "execute", execute)
    provider.script = always_calling
    page = press(open_page(), "First step")
    open_page()
    press(page.run(), "Next step")
    assert len(asked) == len(set(asked)) == 4


def test_a_waiting_call_gets_a_mock_that_is_added_later(provider):
    provider.script = always_calling
    tool_key = workspace().conversation.tools[0].key
    workspace().set_mocks(tool_key, ())
    page = press(open_page(), "First step")
    workspace().set_mocks(tool_key, (Mock("Sleet"),))
    press(page.run(), "Next step")
    assert b"Sleet" in provider.received[-1].body
