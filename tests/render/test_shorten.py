"""How much of a JSON value each kind of display keeps."""

import pytest

from playground.render import shorten


@pytest.mark.parametrize(
    ("length", "expected"), [(24, [*range(24)]), (25, [shorten.fold(22, "more item"), 22, 23, 24])]
)
def test_a_long_array_shows_its_end(length, expected):
    assert shorten.for_reading({"items": list(range(length))}) == {"items": expected}


def test_an_overview_folds_what_lies_deeper():
    value = {"object": {"a": 1, "b": 2}, "array": [1], "empty": [], "number": 1}
    expected = {"object": shorten.fold(2, "field"), "array": shorten.fold(1, "item"), "empty": [], "number": 1}
    assert shorten.for_overview(value, depth=1) == expected


def test_source_code_gets_a_plain_ellipsis():
    value = {"fits": [0] * 8, "long": [0] * 9, "data": "A" * 500}
    assert shorten.for_source_code(value) == {"fits": [0] * 8, "long": [0] * 8 + ["…"], "data": "A" * 24 + "…"}
