"""Word diffs and long Markdown lose no text, and a growing reply changes only its last pieces."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.render.markdown import blocks
from playground.render.word_diff import word_diff

WORDS = st.lists(st.sampled_from(["a ", "be ", "sea", ". ", "\n", "<", "灯", "台", " ", "&"]), max_size=11).map("".join)
LONG = {
    "code": "```python\n" + "".join(f"total_{n} = fare({n}) < limit\n" for n in range(3000)),
    "table": "| Stop | Fare |\n|---|---|\n" + "".join(f"| stop_{n} | **nine** euros |\n" for n in range(3000)),
    "list": "".join(f"- stop_{n} is on the route\n" for n in range(3000)),
    "one line": "".join(f"stop_{n} " for n in range(9000)),
}


def text_of(source):
    return html.unescape(re.sub(r"<[^>]*>", "", source))


@given(WORDS, WORDS)
def test_a_word_diff_holds_both_texts(before, after):
    diff = str(word_diff(before, after)).replace("↵", "")
    assert text_of(re.sub("<ins>.*?</ins>", "", diff, flags=re.DOTALL)) == before
    assert text_of(re.sub("<del>.*?</del>", "", diff, flags=re.DOTALL)) == after


def test_a_word_diff_marks_only_the_words_that_differ():
    rules = [f"Rule {n} says to quote fares in euros." for n in range(600)]
    changed = [*rules[:300], rules[300].replace("euros", "pounds"), *rules[301:599]]
    diff = str(word_diff(" ".join(rules), " ".join(changed)))
    assert re.findall("<(del|ins)>(.*?)</", diff)[:2] == [("del", "euros"), ("ins", "pounds")]
    assert len(diff) < 700


@pytest.mark.parametrize("kind", LONG)
@pytest.mark.parametrize("is_growing", [True, False])
def test_a_long_block_loses_nothing(kind, is_growing):
    shown = text_of("".join(blocks(LONG[kind], is_growing=is_growing)))
    assert re.findall(r"_\d+", shown.replace("\n", "")) == re.findall(r"_\d+", LONG[kind])


@pytest.mark.parametrize("kind", LONG)
def test_what_changes_as_a_block_grows_does_not_grow_with_it(kind):
    text = LONG[kind]
    for end in range(25_000, len(text) - 200, 4999):
        before = list(blocks(text[:end], is_growing=True))
        after = blocks(text[: end + 200], is_growing=True)
        changed = [piece for index, piece in enumerate(after) if before[index : index + 1] != [piece]]
        assert 0 < len("".join(changed)) < 12_000


@pytest.mark.parametrize("rows", [20, 90, 130, 400])
@pytest.mark.parametrize("lead", ["", "Fares. " * 170 + "\n\n", "A line of prose.\n" * 233, "A line.\n" * 1100])
def test_no_cut_breaks_a_table(lead, rows):
    table = "| Stop | Fare |\n|---|---|\n" + "| Lyon Part-Dieu | nineteen euros |\n" * rows
    rendered = "".join(blocks(f"{lead}{table}\nThe end."))
    assert "|" not in rendered and rendered.count("<tr>") == rows + 1
