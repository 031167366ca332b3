"""Finding runs in History, their groups, and comparing two."""

import re

import pytest

from playground.model import edits
from playground.server.services import services
from tests.support.actions import say
from tests.support.pages import labelled, open_page, open_row, press, shown, workspace
from tests.support.provider import Answer, stream_for

PROMPT = "Quote each fare in euros, and confirm the date. " * 480


def ask(question, system=PROMPT):
    workspace().edit(edits.update_part, workspace().conversation.messages[0].parts[0].key, text=system)
    say(services(), question)
    press(open_page(), "Run")


def search(words):
    return labelled(open_page("history").text_input, "Search").set_value(words).run()


def found(words):
    return sorted({run.question for run in services().history.search(words, limit=50)})


def test_all_of_a_run_is_searched_and_the_match_is_shown(provider):
    provider.script = lambda request: Answer(stream_for(request, "Filler. " * 500, "Gannets dive."))
    ask("Where do kittiwakes nest?", f"{PROMPT}Mind the püffins.")
    assert "confirm the date. Mind the püffins." in shown(search("PUFF"))
    assert "Filler. Gannets dive." in shown(search("gannets"))
    assert found("kittiwakes puffins gannets get_weather claude") == ["Where do kittiwakes nest?"]
    assert "No run matches" in shown(search("puffins razorbills"))


@pytest.mark.parametrize(
    ("words", "is_found"),
    [
        ("灯台", True),
        ("台灯", False),
        ("STRASSE café", True),
        ("A-1042", True),
        ('"past the"', True),
        ('"the past"', False),
        ("NOT OR NEAR(", False),
        ('past" *', True),
        ("\ud83d past\0", True),
    ],
)
def test_a_search_is_taken_as_text(provider, words, is_found):
    ask("Is order A-1042 past the 古い灯台へ, in the Straße with the cafe?")
    assert bool(found(words)) == is_found


def test_a_repeated_message_is_indexed_once_and_goes_with_its_last_run(provider, home):
    ask("About puffins")
    ask("About gannets")
    with services().database.transaction() as sql:
        assert sql.execute("SELECT count(*) FROM texts WHERE text = ?", (PROMPT,)).fetchone() == (1,)
    ask("About razorbills", "Short")
    for run in services().history.search("puffins", limit=9):
        services().delete_runs(run.key)
    assert found("euros") == ["About gannets"]
    with services().database.transaction() as sql:
        assert not any(b"uffins" in block for (block,) in sql.execute("SELECT block FROM text_index_data"))


def test_the_runs_of_one_run_are_one_group_with_date_tokens_and_cost(simulator):
    ask("The first")
    ask("The second")
    groups = services().history.groups(limit=9)
    assert [(group.runs[0].question, len(group.runs)) for group in groups] == [("The second", 4), ("The first", 4)]
    tokens = sum(run.usage.input_tokens + run.usage.output_tokens for run in groups[0].runs)
    for run in groups[0].runs:
        services().costs.of(run.model, run.url, run.usage, run.billing, run.started).result()
    page = open_page("history")
    assert re.search(rf"The second \d+ \w+ \d\d:\d\d · {tokens:,} tokens · ≈ \$", shown(page))
    assert shown(press(page, "Delete this run")).count("The second") > shown(open_page("history")).count("The second")


@pytest.mark.parametrize("model", ["claude", "luna"])
def test_a_comparison_shows_the_changed_word_of_a_long_prompt_with_the_older_run_first(provider, model):
    ask("Hi", f"{PROMPT}Be brief")
    ask("Hi", f"{PROMPT}Be warm")
    page = press(search("warm claude"), "Compare")
    labelled(page.text_input, "Search").set_value(f"brief {model}").run()
    text = shown(open_row(page))
    assert text.index("Older") < text.index("Newer")
    assert re.search(r"4,3\d\d unchanged words .{20,90} Be briefwarm", text)
