"""A dialect that the rules have never heard of gets the generic ones."""

from dataclasses import replace
from functools import partial

import pytest

from playground import fix, lint
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.body_index import BodyIndex, add_ref, objects
from playground.dialects.shared.request_schema import OBJECT, array, number, record
from playground.rules.repro.build import repro
from tests.support.bodies import BODIES


class StepsIndex(BodyIndex):
    def survey(self):
        self.messages = objects(self.body, "steps")
        for path, step in self.messages:
            add_ref(self.calls, path, step, "asks", 0)
            add_ref(self.results, path, step, "answers", 0)

    def result_for(self, call, text):
        return {"answers": call.id, "text": text}


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    dialect = replace(
        DIALECTS["openai-chat"],
        name="steps",
        title="Steps",
        vendor="nobody",
        messages_field="steps",
        settings={},
        request_schema=record("steps", steps=array(OBJECT), heat=number(0, 5)),
        index=StepsIndex,
    )
    monkeypatch.setitem(DIALECTS, "steps", dialect)


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ({"steps": [{"asks": "a"}, {"answers": "a"}], "heat": 5}, []),
        ({}, ["missing-field"]),
        ({"steps": "Hi"}, ["wrong-type"]),
        ({"steps": [], "heat": 6, "hue": 1}, ["out-of-range", "unknown-field"]),
        ({"steps": [{"asks": "a"}]}, ["unanswered-tool-call"]),
        ({"steps": [{"answers": "a"}]}, ["orphan-tool-result"]),
        ({"steps": [{"asks": "a"}, {"answers": "a"}, {"answers": "a"}]}, ["duplicate-tool-result"]),
    ],
)
def test_it_gets_its_schema_and_the_pairing_rules(body, rules):
    assert [finding.rule for finding in lint(body, "steps")] == rules


def test_its_bodies_are_fixed_and_shrunk():
    body = {"steps": [{"asks": "a"}], "heat": 10}
    check = partial(lint, dialect="steps")
    assert not check(fix(body, "steps", unsafe=True))
    assert repro(body, check(body)[0], check) == {"steps": [], "heat": 10}


def test_a_body_of_another_dialect_gets_findings_and_no_exception():
    assert all(lint(body, "steps") for _, body in BODIES)
