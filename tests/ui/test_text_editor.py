"""The text editor, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.launch import wait_until

PROMPT = "\n".join(f"Rule {number}: confirm the date of travel before you quote a fare." for number in range(200))
BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": f"Question {n}"} for n in range(60)]}


def caret(field):
    return field.evaluate("(field) => field.selectionStart")


def scrolled(field):
    return field.evaluate("(field) => field.closest('.editor-frame').scrollTop")


def with_long_prompt(screen):
    """Return the system prompt's field, holding `PROMPT`, with the caret at its end."""
    field = screen.text(0)
    field.fill(PROMPT)
    expect(screen.request(1)).to_contain_text("2,400 words")
    screen.settle()
    return field


def raw_body(screen):
    screen.go("Debug")
    screen.page.get_by_label("Paste the request").fill(json.dumps(BODY, indent=2))
    screen.press("Read")
    screen.tab("Edit")
    field = screen.page.get_by_label("Raw body")
    expect(field).to_be_visible()
    screen.settle()
    return field


@pytest.mark.parametrize("is_json", [False, True])
def test_the_browsers_undo_takes_back_whole_words_across_reruns(open_app, is_json):
    screen = open_app()
    field = raw_body(screen) if is_json else screen.text(1)
    before = field.input_value()
    field.press("Control+End")
    for word in ("first", "second"):
        screen.page.keyboard.type(word)
        expect(screen.page.get_by_role("button", name="Undo")).to_be_enabled()
        screen.settle()
    for _ in range(2):
        screen.page.keyboard.press("Control+z")
        if field.input_value() == before:
            break
    expect(field).to_have_value(before)


def test_it_keeps_its_place_through_undo_a_visit_to_settings_and_a_reload(open_app):
    screen = open_app()
    field = with_long_prompt(screen)
    screen.text(1).fill("Another field, so that the next edit is a step of its own")
    field.focus()
    screen.page.keyboard.type(" Thanks.")
    expect(screen.request(1)).to_contain_text("2,401 words")
    top = scrolled(field)
    assert top > 2000

    def is_in_place():
        return abs(scrolled(field) - top) < 60 and caret(field) == len(PROMPT)

    screen.press("Undo")
    expect(field).to_have_value(PROMPT)
    wait_until(is_in_place)
    screen.tab("Settings")
    expect(screen.page.get_by_label("Top p").first).to_be_visible()
    screen.tab("Conversation")
    wait_until(is_in_place)
    screen.page.reload()
    wait_until(is_in_place)


def test_no_keystroke_is_lost_to_a_reload_a_run_or_a_copy(open_app, provider):
    screen = open_app(provider.environment)
    screen.text(1).fill("")
    screen.page.keyboard.type("Before the reload")
    screen.page.reload()
    expect(screen.request(1)).to_contain_text("Before the reload")
    screen.settle()

    screen.text(1).press_sequentially("Before the run")
    screen.page.keyboard.press("Control+Enter")
    expect(screen.status(2)).to_contain_text("200")
    assert [b"Before the run" in request.body for request in provider.received] == [True, True]

    screen.text(1).press_sequentially("Before the copy")
    button = screen.pane(1).get_by_label("Copy", exact=True)
    button.click()
    expect(button).to_have_attribute("data-outcome", "copied")
    assert "Before the copy" in screen.page.evaluate("navigator.clipboard.readText()")


def test_the_large_editor_opens_by_keyboard_and_is_the_same_field(open_app):
    screen = open_app()
    keyboard = screen.page.keyboard
    field = with_long_prompt(screen)
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(screen.page.get_by_text("2,400 words, 12,")).to_be_visible()
    expect(field).to_be_focused()
    assert field.bounding_box()["width"] > 800
    for _ in range(4):  # it goes round between Done and the field
        keyboard.press("Tab")
    keyboard.type(" Thanks.")
    keyboard.press("Escape")
    expect(screen.request(1)).to_contain_text("2,401 words")
    assert field.bounding_box()["width"] < 400
    expect(field).to_be_focused()
    keyboard.press("Control+z")
    expect(field).to_have_value(PROMPT)


def test_json_has_line_numbers_goes_to_its_error_and_stays_once_it_parses(open_app):
    screen = open_app()
    keyboard = screen.page.keyboard
    field = raw_body(screen)
    text = field.input_value()
    comma = text.index(",", text.index("Question 50"))
    field.fill(text[:comma] + text[comma + 1 :])
    line = text.count("\n", 0, comma) + 2
    expect(screen.page.get_by_role("button", name=f"Go to line {line}")).to_be_visible()
    expect(screen.page.locator(".editor-lines > div")).to_have_count(text.count("\n") + 1)

    keyboard.press("Control+Home")
    keyboard.press("F8")
    expect(screen.page.locator(".editor-lines .marked")).to_be_in_viewport()
    assert caret(field) == text.index("{", comma) - 1
    keyboard.type(",")
    expect(screen.pane("findings")).to_contain_text("Lint finds nothing")
    screen.settle()
    expect(field).to_be_focused()
    expect(screen.page.get_by_role("button", name="Go to line")).to_be_hidden()


def test_json_that_is_not_in_use_yet_outlasts_a_reload(open_app):
    screen = open_app()
    screen.tab("Settings")
    screen.tab("More")
    field = screen.page.get_by_label("Extra body for pane 1")
    field.fill('{"half": ')
    expect(screen.page.get_by_text("This text is not in use")).to_be_visible()
    expect(screen.pane(1)).to_contain_text("The extra body in Settings has an error")
    screen.page.reload()
    screen.tab("Settings")
    screen.tab("More")
    expect(field).to_have_value('{"half": ')


def test_typing_is_undone_after_a_visit_to_settings(open_app):
    screen = open_app()
    field = screen.text(1)
    texts = [field.input_value()]
    field.press("Control+End")
    for word in (" Oslo", " Rome"):
        screen.page.keyboard.type(word)
        expect(screen.request(1)).to_contain_text(word)
        texts.append(field.input_value())
    screen.tab("Settings")
    expect(screen.page.get_by_label("Top p").first).to_be_visible()
    screen.settle()
    screen.tab("Conversation")
    field.press_sequentially("!")
    for _ in range(12):  # a slow machine makes more steps of the same typing
        field.press("Control+z")
        if field.input_value() == texts[-1]:
            texts.pop()
        if not texts:
            break
    assert not texts
    expect(screen.request(1)).not_to_contain_text("Oslo")


def test_every_message_keeps_its_editor_when_messages_move(open_app):
    screen = open_app()
    system, question = (screen.text(index).input_value() for index in range(2))
    for _ in range(5):
        screen.menu("Message menu", "Duplicate", index=1)
        expect(screen.text(2)).to_have_value(question)
        screen.menu("Message menu", "Move down")
        expect(screen.text(1)).to_have_value(system)
        screen.settle()
        screen.menu("Message menu", "Delete")
        expect(screen.page.get_by_label("Text", exact=True)).to_have_count(2)
        screen.settle()
        expect(screen.text(0)).to_have_value(system)
