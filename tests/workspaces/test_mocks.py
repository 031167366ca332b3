"""Mock conditions, and scripts that end when a result differs."""

from dataclasses import replace

import pytest

from playground.dialects.registry import DIALECTS
from playground.model import conditions
from playground.model.errors import InputError
from playground.model.mocks import Mock, choose
from playground.model.workspace import Pane
from playground.scenarios.library import AGENT, PARALLEL_CALLS, TOOL_ERROR
from tests.support.pages import labelled, open_page, pick, press, shown, workspace

SCHEMA = {
    "type": "object",
    "properties": {
        "city": {"type": "string"},
        "order_id": {"type": "string"},
        "days": {"type": "integer", "maximum": 14},
        "urgent": {"type": "boolean"},
        "unit": {"anyOf": [{"$ref": "#/$defs/unit"}, {"type": "null"}]},
        "stops": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}},
        "tags": {"type": "object", "additionalProperties": {"type": "integer"}},
    },
    "required": ["city"],
    "$defs": {"unit": {"enum": ["celsius", "fahrenheit"]}},
}


@pytest.mark.parametrize(
    ("typed", "when"),
    [
        ("", {}),
        ("city == Paris", {"city": "Paris"}),
        ("city = 'Paris'", {"city": "Paris"}),
        ('"City"=“Paris”,', {"city": "Paris"}),
        ("order_id = 1042", {"order_id": "1042"}),
        ("order_id = 1.10", {"order_id": "1.10"}),
        ('days = "3" and urgent = True', {"days": 3, "urgent": True}),
        ("city = Springfield, IL, days = 3", {"city": "Springfield, IL", "days": 3}),
        ("city = L'Aquila; order_id = 'a, b = c'", {"city": "L'Aquila", "order_id": "a, b = c"}),
        ("city = Trinidad and Tobago", {"city": "Trinidad and Tobago"}),
        ("unit = Celsius, days = null", {"unit": "Celsius", "days": None}),
        ("Stops.0.Name = Vigo, tags.any = 2", {"stops.0.name": "Vigo", "tags.any": 2}),
    ],
)
def test_a_condition_is_read_against_the_schema(typed, when):
    assert conditions.read(typed, SCHEMA) == when
    assert conditions.read(Mock(when=when).condition, SCHEMA) == when


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("town = Paris", "no argument `town`. It has `city`"),
        ("stops.0.town = Vigo", "It has `stops.0.name`"),
        ("days = three", "it takes the type `integer`"),
        ("days = 15", "`maximum: 14`"),
        ("unit = kelvin", 'only `"celsius"`, `"fahrenheit"`'),
        ("city = null", "can never be `null`"),
        ("city != Paris", "not with `!=`"),
        ("days > 3", "not with `>`"),
        ("city = Paris or city = Rome", "no `or`"),
        ("city = Paris, city = Rome", "named twice"),
        ("Paris", "looks like"),
        ("city =", "looks like"),
    ],
)
def test_a_condition_that_can_never_hold_is_refused(typed, complaint):
    with pytest.raises(InputError) as refusal:
        conditions.read(typed, SCHEMA)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize(
    "when", [{"order_id": 1042}, {"City": "Paris"}, {"city": "= Paris"}, {"city": "'Paris'"}, {"days": "3"}]
)
def test_a_stored_condition_matches_as_it_was_meant(when):
    mock = Mock("Found", when)
    assert choose([mock], {"city": "Paris", "order_id": "1042", "days": 3}) is mock
    assert choose([mock], {"city": "Rome", "order_id": "1043", "days": 4}) is None
    assert conditions.faults(when, SCHEMA) == []


@pytest.mark.parametrize("when", [{"city !": "Paris"}, {"days": "three"}, {"city": "Paris and days = 3"}])
def test_a_stored_condition_that_cannot_hold_has_a_fault(when):
    assert len(conditions.faults(when, SCHEMA)) == 1


def test_the_tools_page_reads_refuses_and_flags_conditions():
    opened = workspace()
    (tool,) = opened.conversation.tools
    opened.set_mocks(tool.key, (Mock("Sun", {"town": "Paris"}),))
    page = open_page("tools")
    assert "no argument town" in shown(page) and "this mock may never answer" in shown(page)
    labelled(page.text_input, "Only when").set_value("City == 'Paris'").run()
    assert labelled(page.text_input, "Only when").value == 'city = "Paris"'
    assert "never answer" not in shown(page)
    labelled(page.text_input, "Only when").set_value("country = France").run()
    assert "no argument country" in shown(page) and "This text is not in use" in shown(page)
    assert opened.value.mocks[tool.key][0].when == {"city": "Paris"}


def run_in_every_dialect(scenario, tool, index, **edit):
    """The flow of a scenario that is run to its end after an edit to one of its mocks."""
    page = pick(open_page(), "Scenarios", scenario.title)
    opened = workspace()
    panes = tuple(Pane(dialect, definition.default_model) for dialect, definition in DIALECTS.items())
    opened.update(lambda value: replace(value, panes=panes))
    mocks = list(opened.value.mocks[tool])
    mocks[index] = replace(mocks[index], **edit)
    opened.set_mocks(tool, tuple(mocks))
    return shown(press(page.run(), "Run"))


@pytest.mark.parametrize(
    ("scenario", "tool", "index", "edit", "scripted"),
    [
        (AGENT, "find_orders", 0, {"result": '{"orders": []}'}, "A-1042"),
        (AGENT, "find_orders", 0, {"result": '{"orders": ["A-1042"], "locked": true}'}, "LAMP-2"),
        (AGENT, "refund_item", 0, {"is_error": True}, "I have refunded"),
        (PARALLEL_CALLS, "get_weather", 1, {"is_error": True}, "22 °C and sunny"),
        (TOOL_ERROR, "get_weather", 0, {"is_error": False}, "I will try Illinois"),
    ],
)
def test_a_script_ends_at_the_first_result_that_differs(simulator, scenario, tool, index, edit, scripted):
    text = run_in_every_dialect(scenario, tool, index, **edit)
    assert scripted not in text
    assert text.count("No model wrote this") == len(DIALECTS)


def test_a_script_goes_on_past_its_own_error_in_every_dialect(simulator):
    assert run_in_every_dialect(TOOL_ERROR, "get_weather", 0).count("3 °C and snowing") == len(DIALECTS)
