"""`lint`, `fix` and the repro."""

import copy
import json
from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import convert, fix, lint, write_request
from playground.dialects.registry import DIALECTS
from playground.model.jsontext import within
from playground.rules.examples import (
    HI,
    PNG,
    assistant,
    chat,
    function,
    messages,
    responses,
    result,
    text,
    tool,
    use,
    user,
)
from playground.rules.fixing import apply
from playground.rules.repro.build import repro
from playground.rules.rule import RULES
from tests.support.bodies import BODIES, LINT_CASES, long_run
from tests.support.strategies import conversations, damaged, json_values, targets

OLD = "2023-06-01"
NEW = "2026-10-21"


def errors(body, dialect, version=OLD, **options):
    return Counter(f.rule for f in lint(body, dialect, api_version=version, **options) if f.severity == "error")


def verdicts(example, **options):
    return {(finding.rule, finding.severity) for finding in lint(example[1], example[0], **options)}


@pytest.mark.parametrize("case", LINT_CASES, ids=lambda case: case["id"])
def test_a_reported_mistake_is_found_and_fixed(case):
    body = case["request"]
    dialect = case["dialect"]
    version = case["api_version"]
    pointers = [finding.pointer for finding in lint(body, dialect, api_version=version)]
    assert any(within(pointer, at) for pointer in pointers for at in (case["at"], *case["also_at"]))
    if case["fixable"]:
        fixed = fix(body, dialect, api_version=version, unsafe=True)
        assert fixed != body and not errors(fixed, dialect, version)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_finds_its_own_example_and_its_fix_mends_it(rule):
    dialect, body = rule.example()
    found = [finding for finding in lint(body, dialect) if finding.rule == rule.name]
    assert found
    if found[0].fix:
        assert rule.name not in {finding.rule for finding in lint(fix(body, dialect, unsafe=True), dialect)}


def test_the_verdict_follows_version_betas_model_and_server():
    warm = messages(temperature=1)
    beta = messages(mcp_servers=[])
    assert [verdicts(warm, api_version=version) for version in (OLD, None, NEW)] == [
        set(),
        {("sampling-removed", "warning")},
        {("sampling-removed", "error")},
    ]
    assert [verdicts(beta, betas=betas) for betas in (["mcp-client-2025-04-04"], None, [])] == [
        set(),
        {("missing-beta-header", "warning")},
        {("missing-beta-header", "error")},
    ]
    assert verdicts(chat(model="next-year", max_tokens=5, stop="x", tools=[function()])) == set()
    assert verdicts(chat(temperature=9), compatible=True) == {("out-of-range", "warning")}
    call = {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"}
    assert verdicts(responses(HI, call)) == {("unanswered-tool-call", "warning")}


@pytest.mark.parametrize(
    "example",
    [
        messages(assistant("Hello"), HI, HI),
        messages(HI, assistant(use("a")), assistant(use("b")), user(result("b")), user(result("a"))),
        messages(HI, {"role": "system", "content": "Be brief."}, model="claude-opus-5-6"),
        messages(user(result()), thread={"type": "continue", "previous_message_id": "m"}),
        chat(HI | {"annotations": []}, assistant(""), {"role": "system", "content": "x"}, seed=None),
        chat(user({"type": "image_url", "image_url": {"url": "data:image/png;base64,<base64>"}})),
        chat(HI, {"role": "assistant", "<missing: ...>": None}, {"role": "tool", "tool_call_id": "c", "content": ""}),
        responses({"type": "function_call_output", "call_id": "c", "output": ""}, previous_response_id="resp_1"),
    ],
)
def test_what_vendors_accept_is_no_error(example):
    assert not errors(example[1], example[0])


def test_every_finding_is_reported_at_once():
    dialect, body = messages(user(result(), text("")), top_p=7, stop="x", tools=[tool("a b"), {"name": "c"}])
    assert set(errors(body, dialect)) == {
        *("orphan-tool-result", "blank-text", "out-of-range", "other-dialect", "invalid-tool-name", "missing-field")
    }


def test_pieces_of_another_api_are_converted_safely():
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}
    call = {"id": "c", "type": "function", "function": {"name": "get_tide", "arguments": "{}"}}
    turns = (
        user(image),
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "1"},
    )
    dialect, body = messages(*turns, tools=[function()], tool_choice=function(), stop="END", seed=1)
    fixed = fix(body, dialect)
    assert not lint(fixed, dialect)
    assert [message["content"][0]["type"] for message in fixed["messages"]] == ["image", "tool_use", "tool_result"]
    assert (fixed["stop_sequences"], fixed["tool_choice"]) == (["END"], {"type": "tool", "name": "get_tide"})
    assert fix(chat(system="Be brief.")[1], "openai-chat") == chat({"role": "system", "content": "Be brief."}, HI)[1]


def test_safe_fixes_neither_invent_nor_delete_content():
    dialect, body = messages(user(result("gone"), text("Hi")), assistant(use()), HI)
    assert fix(body, dialect) == body != fix(body, dialect, unsafe=True)


@pytest.mark.parametrize(
    "example",
    [
        messages(HI, assistant(use() | {"input": "{}{}"}), user(result())),
        chat(response_format="json", previous_response_id="resp_1"),
        chat(HI | {"content": {"type": "image", "source": {}}}),
        messages(stop=["a"], stop_sequences=["b"]),
        messages(HI, assistant("Hello"), user("")),
        messages(HI, assistant(use()), user(result(status="completed", is_error=True))),
    ],
)
def test_no_safe_fix_guesses_at_what_was_meant(example):
    assert errors(example[1], example[0]) and fix(example[1], example[0]) == example[1]


def test_a_gap_is_named_and_nothing_is_guessed_around_it():
    example = messages(HI, "<missing: ...>", user(result()), max_tokens="<missing: limit>")
    assert verdicts(example) == {("missing-content", "warning"), ("orphan-tool-result", "warning")}
    assert fix(example[1], example[0], unsafe=True) == example[1]


def test_a_repro_is_small_and_holds_none_of_the_texts():
    body = long_run(150)
    del body["messages"][241]
    check = partial(lint, dialect="anthropic")
    finding = check(body)[0]
    small = repro(body, finding, check)
    assert [found.rule for found in check(small)] == [finding.rule]
    assert len(small["messages"]) == 1 and "Secret" not in json.dumps(small) and "14:05" not in json.dumps(small)


@pytest.mark.parametrize(("dialect", "body"), BODIES)
def test_every_repro_still_shows_its_finding(dialect, body):
    check = partial(lint, dialect=dialect)
    finding = check(body)[0]
    assert finding.rule in {found.rule for found in check(repro(body, finding, check))}


@given(json_values, st.sampled_from([None, *DIALECTS]))
def test_lint_survives_any_json(value, dialect):
    assert all(finding.rule in RULES for finding in lint(value, dialect))


def test_lint_survives_any_depth():
    deep = {}
    for _ in range(5000):
        deep = {"properties": {"a": deep}}
    assert lint(messages(tools=[tool(input_schema=deep)])[1])


@given(damaged(BODIES), st.booleans(), st.sampled_from([None, OLD, NEW]))
def test_fix_is_idempotent_adds_no_error_and_leaves_its_argument_alone(example, unsafe, version):
    dialect, body = example
    before = copy.deepcopy(body)
    fixed = fix(body, dialect, api_version=version, unsafe=unsafe)
    assert body == before
    assert fix(fixed, dialect, api_version=version, unsafe=unsafe) == fixed
    assert not errors(fixed, dialect, version) - errors(body, dialect, version)


@given(conversations(), targets, st.sampled_from([OLD, NEW]))
def test_a_valid_conversation_lints_clean_unless_its_author_must_decide(conversation, target, version):
    dialect, model = target
    written = write_request(conversation, dialect, model=model, api_version=version)
    assert written.problems or not lint(written.body, dialect, api_version=version)


def test_fix_reads_its_betas_once():
    dialect, body = messages(max_tokens=1024, thinking={"type": "enabled", "budget_tokens": 1024}, mcp_servers=[])
    betas = ["mcp-client-2025-04-04"]
    assert fix(body, dialect, betas=iter(betas)) == fix(body, dialect, betas=betas) != body


def _calls(*ids):
    calls = [{"id": each, "type": "function", "function": {"name": "f", "arguments": "{}"}} for each in ids]
    return {"role": "assistant", "tool_calls": calls}


def _answers(*ids):
    return [{"role": "tool", "tool_call_id": each, "content": "1"} for each in ids]


def _items(kind, *ids):
    fields = {"output": "1"} if kind.endswith("output") else {"name": "f", "arguments": "{}"}
    return [{"type": kind, "call_id": each, **fields} for each in ids]


_USES = assistant(*map(use, "abc"))


@pytest.mark.parametrize(
    "example",
    [
        chat(HI, _calls(*"abc"), HI, *_answers(*"abc")),
        chat(HI, _calls(*"abc"), *_answers("b"), HI, *_answers(*"ca")),
        chat(HI, _calls(*"abc"), HI),
        messages(HI, _USES, HI, assistant("Yes?"), user(*map(result, "abc"))),
        messages(HI, _USES, user(result("b")), assistant("Yes?"), user(result("c"), result("a"), text("Hi"))),
        messages(HI, _USES, user(text("Here:"), *map(result, "abc"))),
        messages(HI, _USES, user(result("a"), text("Here:"), result("b"), result("c"))),
        messages(HI, _USES),
        responses(HI, *_items("function_call", *"abc"), *_items("function_call_output", *"ab")),
    ],
)
def test_results_that_are_moved_or_added_keep_the_order_of_their_calls(example):
    dialect, body = example
    last_first = body
    while fixes := [finding.fix for finding in lint(last_first, dialect) if finding.fix]:
        last_first = apply(last_first, fixes[-1:])
    for fixed in (fix(body, dialect, unsafe=True), last_first):
        assert not lint(fixed, dialect)
        assert [found.id for found in DIALECTS[dialect].index(fixed).results] == list("abc")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_mistyped_id_is_mended_without_losing_the_result(dialect):
    whole = convert(messages(HI, assistant(use("call_right")), user(result("call_right")))[1], dialect).body
    mistyped = json.loads("call_wrong".join(json.dumps(whole).rsplit("call_right", 1)))
    assert {finding.fix.title for finding in lint(mistyped, dialect)} == {"Give the result the id `call_right`"}
    assert (fix(mistyped, dialect), fix(mistyped, dialect, unsafe=True)) == (mistyped, whole)
