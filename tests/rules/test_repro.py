"""The small repro for a bug report."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import convert, lint
from playground.debug.diagnosis import PROVIDER_ERROR
from playground.dialects.registry import DIALECTS
from playground.model.findings import Finding
from playground.model.jsontext import leaves
from playground.rules.examples import HI, PNG, assistant, chat, function, messages, result, schema, tool, use, user
from playground.rules.repro.build import repro
from playground.rules.rule import RULES
from tests.support.actions import paste
from tests.support.bodies import BODIES, long_run
from tests.support.pages import fields, labelled, shown
from tests.support.strategies import damaged, places

PRIVATE_WORD = "qzq"
PRIVATE_DIGITS = "7319"

words = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "https://", "data:", "#/", " ", "é", '{"']),
    st.integers(0, 9).map(f"{PRIVATE_WORD}{{}}".format),
    st.sampled_from(["", "", ".x", "@example.org", " ", "_call", "y" * 600]),
)
numbers = st.sampled_from([7319, -7319, 0.7319, 7319.5, 73190000])
keys = words | st.sampled_from(["name", "status", "role", "type", "id", "model", "format", "$ref", "required"])
data = st.recursive(
    words | numbers, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner), max_leaves=5
)
objects = st.dictionaries(keys, data, max_size=3)


@st.composite
def private_bodies(draw):
    """A tool loop in any dialect, in which all that an author can choose is marked as private."""
    name = draw(words)
    call_id = draw(words)
    described = {"type": "string", "description": draw(words), "enum": [draw(data)], "maximum": draw(numbers)}
    parameters = schema(**{draw(words): described, draw(keys): {"$ref": f"#/$defs/{name}"}}) | {"$defs": {name: {}}}
    dialect, body = messages(
        user(draw(words)),
        assistant(use(call_id) | {"name": name, "input": draw(objects)}),
        user(result(call_id, content=json.dumps(draw(objects)))),
        tools=[tool(name, input_schema=parameters)],
    )
    target = draw(st.sampled_from(list(DIALECTS)))
    body = convert(body, target, source=dialect).body
    body |= {"metadata": draw(objects), "temperature": draw(numbers)}
    body |= draw(st.dictionaries(keys, data, max_size=1))
    return target, body


@st.composite
def with_private_data(draw, bodies):
    """One of the bodies, with private data in a few places of any kind."""
    dialect, body = draw(bodies)
    for _ in range(draw(st.integers(0, 2))):
        *way, last = draw(st.sampled_from(list(places(body))[1:] or [("model",)]))
        holder = body
        for key in way:
            holder = holder[key]
        holder[last] = draw(data)
    return dialect, body


def repro_of(example, rule):
    dialect, body = example
    check = partial(lint, dialect=dialect)
    small = repro(body, next(finding for finding in check(body) if finding.rule == rule), check)
    assert rule in {finding.rule for finding in check(small)}
    return small


def refusal_at(pointer):
    return Finding(PROVIDER_ERROR, "error", pointer, "Refused")


@given(with_private_data(private_bodies() | damaged(BODIES)), st.data())
def test_no_private_string_key_or_number_is_in_a_repro(example, choices):
    dialect, body = example
    check = partial(lint, dialect=dialect)
    findings = [
        *check(body),
        refusal_at(f"/{DIALECTS[dialect].messages_field}/1"),
        refusal_at("/tools"),
        refusal_at(""),
    ]
    finding = choices.draw(st.sampled_from(findings))
    small = repro(body, finding, check)
    assert PRIVATE_WORD not in json.dumps(small).lower()
    assert PRIVATE_DIGITS not in json.dumps(small)
    if small is not None and finding.rule in RULES:
        assert finding.rule in {found.rule for found in check(small)}


@pytest.mark.parametrize("rule", RULES)
def test_every_rules_example_has_a_repro_that_shows_it(rule):
    assert repro_of(RULES[rule].example(), rule)


@pytest.mark.parametrize(
    ("example", "rule", "kept"),
    [
        (chat(store=True, metadata={"patient": "a" * 600}), "invalid-metadata", {"key_1": "text_2".ljust(600, "x")}),
        (chat(tools=[function(name="acme.payroll")]), "invalid-tool-name", [function(name="name_1.")]),
        (chat(tools=[function(name="a" * 70)]), "invalid-tool-name", [function(name="name_1".ljust(70, "x"))]),
        (chat(temperature=2.37), "out-of-range", 2.5),
        (messages(metadata={"user_id": "ann@acme.org"}), "invalid-user-id", {"user_id": "id_1@example.com"}),
    ],
)
def test_a_stand_in_keeps_only_what_the_finding_needs(example, rule, kept):
    assert kept in repro_of(example, rule).values()


def test_a_tools_arguments_are_private_even_where_they_use_the_apis_words():
    call = use() | {"input": {"role": "user", "status": "failed", "name": "Ann", "age": 41}}
    dialect, body = messages(HI, assistant(call), user(result()))
    small = repro(body, refusal_at("/messages/1/content/0"), partial(lint, dialect=dialect))
    (call,) = small["messages"][1]["content"]
    assert list(call["input"]) == ["key_1", "key_2", "name_2", "key_3"]
    assert not {"user", "failed", "Ann", 41} & set(call["input"].values())
    assert small["messages"][2]["content"][0]["tool_use_id"] == call["id"]


def test_an_image_is_replaced_by_a_blank_one_of_its_type():
    assert PNG not in {value for _, value in leaves(repro_of(RULES["invalid-image"].example(), "invalid-image"))}


@pytest.mark.parametrize("is_providers", [False, True])
def test_a_long_body_is_linted_only_a_few_times_over(is_providers):
    body = long_run(500)
    del body["messages"][801]
    sizes = []

    def check(candidate):
        sizes.append(len(candidate.get("messages", ())))
        return lint(candidate, "anthropic")

    small = repro(body, refusal_at("/messages/401") if is_providers else check(body)[0], check)
    assert len(small["messages"]) <= 7
    assert sum(sizes) < 20 * len(body["messages"])


def open_repro(page):
    return shown(labelled(page.toggle, "A small repro for a bug report").set_value(True).run())


def test_the_page_offers_a_repro_where_only_the_provider_names_the_place():
    page = paste(json.dumps(long_run(20)))
    labelled(fields(page), "The provider's error").set_value("messages.13.content.1: Refused").run()
    assert "Lint cannot check this one" in open_repro(page)
    small = json.loads(page.session_state["download repro"].data)
    assert len(small["messages"]) <= 5
    assert "Secret" not in json.dumps(small) and "get_tide" not in json.dumps(small)


def test_the_page_says_when_no_stand_in_shows_the_finding():
    names = {f"{number}".ljust(60, "a"): {"type": "string"} for number in range(2100)}
    parameters = schema(**names) | {"required": list(names), "additionalProperties": False}
    _, body = chat(tools=[function(strict=True, parameters=parameters)])
    page = paste(json.dumps(body))
    assert "characters of names" in shown(page)
    assert "There is no repro" in open_repro(page)
    assert "download repro" not in page.session_state
