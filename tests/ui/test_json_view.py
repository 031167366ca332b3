"""The JSON view, in a real browser."""

from playwright.sync_api import expect

PROMPT = 'First line, with "quotes" and <b>tags</b>.\n' + "Quote fares in euros. " * 100 + "\nMind the puffins."


def row(screen, pane, pointer):
    return screen.request(pane).locator(f'[data-pointer="{pointer}"]')


def clipboard(screen, label):
    expect(screen.request(2).get_by_label(label)).to_have_attribute("data-outcome", "copied")
    return screen.page.evaluate("navigator.clipboard.readText()")


def with_long_prompt(open_app):
    screen = open_app()
    screen.text(0).fill(PROMPT)
    expect(row(screen, 2, "/system")).to_contain_text("409 words")
    screen.settle()
    return screen


def test_a_long_text_is_one_line_that_opens_as_text_and_stays_open_through_an_edit(open_app):
    screen = with_long_prompt(open_app)
    system = row(screen, 2, "/system")
    assert system.bounding_box()["height"] < 25
    system.click()
    expect(system.locator(".text")).to_be_visible()
    assert system.locator(".text").text_content() == PROMPT
    row(screen, 2, "/tools").locator(".head").first.click()
    expect(row(screen, 2, "/tools")).to_contain_text("1 item")

    screen.text(1).fill("Another question")
    expect(screen.request(2)).to_contain_text("Another question")
    expect(system).to_have_attribute("aria-expanded", "true")
    expect(row(screen, 2, "/tools")).to_have_attribute("aria-expanded", "false")
    system.locator(".text").hover(position={"x": 20, "y": 10})
    screen.request(2).get_by_label("Copy value").click()
    assert clipboard(screen, "Copy value") == PROMPT


def test_it_folds_finds_and_copies_by_keyboard(open_app):
    screen = with_long_prompt(open_app)
    keyboard = screen.page.keyboard
    screen.request(2).get_by_role("tree").focus()
    for _ in range(3):
        keyboard.press("ArrowDown")
    messages = row(screen, 2, "/messages")
    expect(messages).to_be_focused()
    keyboard.press("ArrowLeft")
    expect(messages).to_have_attribute("aria-expanded", "false")
    keyboard.press("p")
    assert clipboard(screen, "Copy pointer") == "/messages"
    keyboard.press("Control+c")
    assert '"content": "Do I need an umbrella' in clipboard(screen, "Copy value")

    keyboard.press("/")
    keyboard.type("PUFFIN")
    current = screen.request(2).locator("mark.current")
    expect(current).to_have_text("puffin")
    expect(current).to_be_in_viewport()
    keyboard.press("Control+a")
    keyboard.type("paris")
    expect(messages.locator("mark.current")).to_have_text("Paris")  # its fold opens
    keyboard.press("Control+a")
    keyboard.type('"type": "string"')
    expect(screen.request(2).get_by_role("status")).to_have_text("1 of 2")
    keyboard.press("Control+a")
    keyboard.type("euros")
    expect(screen.request(2).get_by_role("status")).to_have_text("1 of 100")
    keyboard.press("Shift+Enter")
    expect(screen.request(2).get_by_role("status")).to_have_text("100 of 100")


def test_pointing_at_a_message_a_tool_or_a_setting_marks_it_in_every_pane(open_app):
    screen = open_app()

    def marked(pane):
        return screen.request(pane).locator(".pointed").first

    targets = [
        (screen.text(0), "/messages/0", "/system"),
        (screen.text(1), "/messages/1", "/messages/0"),
        (screen.page.get_by_role("switch", name="get_weather"), "/tools/0", "/tools/0"),
        (row(screen, 2, "/stream"), "/stream", "/stream"),
    ]
    for target, *pointers in targets:
        target.hover()
        for pane, pointer in enumerate(pointers, 1):
            expect(marked(pane)).to_have_attribute("data-pointer", pointer)
    screen.text(0).focus()
    expect(marked(2)).to_have_attribute("data-pointer", "/system")


def test_tabs_and_switches_work_by_keyboard(open_app):
    screen = open_app()
    screen.page.get_by_role("switch", name="get_weather").press("Space")
    expect(screen.request(1)).not_to_contain_text("get_weather")
    screen.pane(1).get_by_role("tab", name="Request").press("ArrowRight")
    expect(screen.request(1)).to_contain_text("content-type")
    expect(screen.pane(1).get_by_role("tab", name="Headers").first).to_be_focused()


def test_a_panes_menu_opens_and_changes_its_api(open_app):
    screen = open_app()
    screen.press("Chat Completions", screen.pane(1))
    screen.choose("API", "Responses")
    expect(row(screen, 1, "/input")).to_be_visible()
