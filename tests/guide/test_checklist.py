"""The migration checklist."""

import copy
from itertools import permutations

import pytest
from hypothesis import given

from playground import read_request
from playground.dialects.registry import DIALECTS
from playground.guide import exhibits
from playground.guide.checklist import checklist
from playground.guide.markdown import as_markdown
from playground.guide.topics import TOPICS
from playground.model.jsontext import at, steps
from playground.model.workspace import Pane
from playground.rules.examples import HI, PNG, chat, function, user
from playground.scenarios.library import SCENARIOS
from playground.server.services import services
from playground.workspaces.importing import with_body
from tests.support.bodies import long_run
from tests.support.pages import labelled, open_page, press, shown, workspace
from tests.support.strategies import conversations, targets

CALL = {"id": "call_1", "type": "function", "function": {"name": "get_tide", "arguments": "{}"}}
_, BODY = chat(
    {"role": "system", "content": "Be brief."},
    user({"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}),
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call_1", "content": "14:05"},
    {"role": "assistant", "content": "At 14:05."},
    HI,
    model="gpt-4.1",
    tools=[function()],
    tool_choice="required",
    parallel_tool_calls=False,
    stop=["END"],
    user="u-17",
    stream=True,
    response_format={"type": "json_schema", "json_schema": {"name": "tide", "schema": {"type": "object"}}},
)


def side(conversation, dialect, model=None):
    return exhibits.to_vendor(conversation, Pane(dialect, model or DIALECTS[dialect].default_model), services().vault)


def order(pointer):
    return [int(name) if name.isdigit() else name for name in steps(pointer)]


def applied(body, items):
    """The body after every item, done as its text says."""
    body = copy.deepcopy(body)
    removed = {pointer: value for item in items for pointer, value in item.edits.removed.items()}
    added = {pointer: value for item in items for pointer, value in item.edits.added.items()}
    for pointer in sorted(removed, key=order, reverse=True):
        *way, last = order(pointer)
        assert at(body, *way).pop(last) == removed[pointer]
        if way and body[way[0]] == {}:
            del body[way[0]]
    for item in items:
        for old, new in item.edits.renamed.items():
            body[new[1:]] = body.pop(old[1:])
    for pointer in sorted(added, key=order):
        *way, last = order(pointer)
        holder = body.setdefault(way[0], {}) if way else body
        if isinstance(holder, list):
            holder.insert(last, added[pointer])
        else:
            holder[last] = added[pointer]
    return body


@pytest.mark.parametrize("scenario", [*SCENARIOS, *(topic.example for topic in TOPICS)], ids=lambda each: each.title)
def test_doing_every_item_turns_a_scenarios_source_into_its_target(scenario):
    sides = [side(scenario.workspace.conversation, dialect) for dialect in DIALECTS]
    for source, target in permutations(sides, 2):
        assert applied(source.conversion.body, checklist("", source, target).items) == target.conversion.body


@given(conversations(), targets, targets)
def test_doing_every_item_turns_any_source_into_its_target(conversation, one, other):
    source = side(conversation, *one)
    target = side(conversation, *other)
    assert applied(source.conversion.body, checklist("", source, target).items) == target.conversion.body


def test_the_page_and_the_file_name_every_difference():
    workspace().update(lambda now: with_body(now, BODY))
    page = shown(press(open_page("differences"), "Migration checklist"))
    conversation = workspace().conversation
    made = checklist("Workspace", side(conversation, "openai-chat", "gpt-4.1"), side(conversation, "anthropic"))
    file = as_markdown(made)
    for name in ("tool_choice", "parallel_tool_calls", "stop", "user", "response_format"):
        assert f"  - /{name}: " in file
    titles = {item.title for item in made.items}
    assert titles >= {"Images, documents and audio", "Tool calls in the history", "Tool results", "System prompt"}
    assert titles >= {"URL and headers", "Stream parsing", "Unwrapping the reply"}
    assert "Messages" not in titles
    assert "For the workspace `Workspace`" in file and "For the workspace Workspace" in page
    for item in made.items:
        for line in (item.title, *item.before.splitlines(), *item.after.splitlines()):
            assert line in file
            assert " ".join(line.split()) in page
    assert all(change.replace("`", "") in page for change in made.changes)


def test_messages_of_one_form_are_shown_once():
    conversation = read_request(long_run(500), "anthropic")
    file = as_markdown(checklist("", side(conversation, "anthropic"), side(conversation, "openai-chat")))
    assert "# likewise /messages/3, /messages/5" in file and "and 493 more" in file
    assert len(file) < 4000


def test_after_try_it_the_workspace_is_named_and_can_be_chosen():
    own = workspace().id
    press(press(open_page("differences"), "Tool choice"), "Try it")
    page = press(open_page("differences"), "Migration checklist")
    assert "For the workspace Tool choice" in shown(page) and "/tool_choice" in shown(page)
    labelled(page.selectbox, "Workspace").set_value(own).run()
    assert "For the workspace Workspace" in shown(page) and "/tool_choice" not in shown(page)
