"""The real app in a real browser, against a real socket."""

import base64
import json
import re
import threading
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.launch import wait_until
from tests.support.provider import STALL, Answer, stream_for

PANES = (1, 2)
ENDPOINTS = {1: "/chat/completions", 2: "/messages"}


def picture():
    file = BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "PNG")
    return file.getvalue()


def test_a_first_run_ends_in_an_answer(open_app):
    screen = open_app()
    screen.page.keyboard.press("Control+Enter")
    for pane, reason in zip(PANES, ("stop", "end_turn"), strict=True):
        expect(screen.status(pane)).to_contain_text(f"200 {reason}")
        expect(screen.response(pane)).to_contain_text(re.compile("Tool call.*light rain.*No model wrote", re.DOTALL))


def test_a_tool_loop_is_stepped_through_with_a_typed_result(open_app):
    screen = open_app()
    screen.press("First step")
    for pane, reason in zip(PANES, ("tool_calls", "tool_use"), strict=True):
        expect(screen.status(pane)).to_contain_text(f"200 {reason}")
        expect(screen.status(pane)).to_contain_text(re.compile(r"Simulated.*in, \d+ out.*first token"))
        expect(screen.response(pane)).to_contain_text('{"city":"Paris"}')

    screen.follow_up("And tomorrow?")
    expect(screen.response(1)).to_contain_text(re.compile(r"And tomorrow\?.*It goes with the tool's result", re.DOTALL))
    screen.settle()
    screen.pane(1).get_by_label("Result of").fill("heavy snow")
    screen.pane(1).get_by_role("button", name="Send result").click()
    expect(screen.status(1)).to_contain_text("200 stop")
    expect(screen.response(1).locator("blockquote")).to_have_text(["And tomorrow?"])
    expect(screen.response(1)).to_contain_text("heavy snow")
    expect(screen.status(2)).to_contain_text("200 tool_use")

    screen.press("Add to conversation", screen.pane(1))
    expect(screen.request(2)).to_contain_text('"tool_use_id": "call_simulated')
    screen.tab("Converted")
    expect(screen.pane(1)).to_contain_text('"stop_reason": "end_turn"')
    expect(screen.pane(2)).to_contain_text('"finish_reason": "tool_calls"')


def test_the_run_shortcut_in_a_result_sends_it_to_every_pane(open_app):
    screen = open_app()
    screen.press("First step")
    expect(screen.pane(2).get_by_role("button", name="Send to every pane")).to_be_visible()
    screen.settle()
    screen.pane(1).get_by_label("Result of").fill("heavy snow")
    screen.page.keyboard.press("Control+Enter")
    for pane in PANES:
        expect(screen.response(pane).locator("blockquote").last).to_have_text("heavy snow")


def test_a_widget_whose_script_comes_late_is_waited_for(open_app):
    screen = open_app()
    page = screen.page
    held = []
    page.route("**/Button.*.js", lambda route: held.append(route), times=1)
    page.reload()
    screen.wait_until(lambda: held)
    screen.wait_for_reruns()
    expect(page.get_by_test_id("stSkeleton").first).to_be_attached()
    with pytest.raises(AssertionError, match="stSkeleton"):
        screen.settle(widget_timeout=1)
    held[0].continue_()
    screen.ready()
    screen.page.keyboard.press("Control+Enter")
    expect(screen.status(1)).to_contain_text("200 stop")


def test_the_server_receives_the_bytes_that_the_pane_offered(open_app, provider):
    screen = open_app(provider.environment)
    page = screen.page
    image = picture()
    screen.go("Tools")
    screen.press("Add tool")
    screen.tab("As Messages")
    expect(page.get_by_text('"name": "tool_1"')).to_be_visible()
    page.get_by_label("Name", exact=True).fill("name_colour")
    page.get_by_label("Parameters").fill('{"type": "object", "properties": {"colour": {"type": "text"}}}')
    expect(page.get_by_text("Not a valid JSON Schema at /properties/colour/type")).to_be_visible()
    page.get_by_label("Parameters").fill('{"type": "object", "properties": {"colour": {"type": "string"}}}')
    expect(page.get_by_text("Valid JSON Schema", exact=True)).to_be_visible()
    screen.go("Playground")
    screen.text(1).fill('Which "colour" is this? 色 $(id) \\n')
    expect(screen.request(1)).to_contain_text("色")  # live, with the focus still in the field
    screen.menu("Add part", "Image", index=1)
    page.locator("input[type=file]").set_input_files({"name": "x.jpg", "mimeType": "image/jpeg", "buffer": image})
    expect(page.get_by_alt_text("Thumbnail")).to_be_visible()
    screen.choose("Detail", "low")
    expect(screen.request(1)).to_contain_text('"detail": "low"')
    expect(screen.request(2)).to_contain_text("image/png")

    offered = {pane: screen.download(screen.pane(pane)) for pane in PANES}
    screen.press("Copy", screen.pane(1))
    expect(screen.pane(1).get_by_label("Copy", exact=True)).to_have_attribute("data-outcome", "copied")
    assert page.evaluate("navigator.clipboard.readText()").encode() == offered[1]
    screen.run()
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("Hello there.")
        (received,) = provider.at(ENDPOINTS[pane])
        assert received.body == offered[pane]
        assert base64.b64encode(image) in received.body and b"image/png" in received.body
        assert b"name_colour" in received.body
        screen.pane(pane).get_by_role("tab", name="Headers").first.click()
        expect(screen.request(pane).locator("dt")).to_have_text(["POST", *received.headers])
    assert "sk-made-up" not in page.content()


def test_a_run_survives_a_click_a_page_switch_and_a_refresh(open_app, provider):
    go_on = threading.Event()

    def script(request):
        events = stream_for(request, "First half, ", "second half.")
        middle = next(index for index, event in enumerate(events) if b"second" in event)
        return Answer([*events[:middle], go_on, *events[middle:]])

    provider.script = script
    screen = open_app(provider.environment)
    screen.run()
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("First half,")
    screen.tab("Events", screen.pane(2))
    expect(screen.response(2)).to_contain_text("content_block_delta")
    screen.go("Connections")
    expect(screen.page.get_by_text("Key found")).to_be_visible()
    screen.go("Playground")
    screen.ready()
    screen.page.reload()
    expect(screen.status(1)).to_contain_text("Streaming")
    go_on.set()
    for pane in PANES:
        expect(screen.status(pane)).to_contain_text("200")
        expect(screen.response(pane)).to_contain_text("First half, second half.")
    assert len(provider.received) == 2

    screen.text(1).fill("Another question")
    expect(screen.status(1)).to_contain_text("Stale")
    expect(screen.response(1)).to_contain_text("second half.")


def test_stop_closes_the_sockets_and_a_restart_keeps_everything(open_app, provider):
    provider.script = lambda request: Answer([*stream_for(request, "So far", " so good")[:3], STALL])
    screen = open_app(provider.environment)
    screen.text(0).fill("Typed, then Run at once")
    screen.run()
    expect(screen.response(2)).to_contain_text("So far")
    screen.press("Stop all")
    assert all(request.hung_up.wait(10) for request in provider.received)
    assert all(b"Typed, then Run at once" in request.body for request in provider.received)
    expect(screen.status(2)).to_contain_text("Stopped")
    screen.app.process.kill()

    screen = open_app(provider.environment)
    expect(screen.text(0)).to_have_value("Typed, then Run at once")
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("So far")
        expect(screen.status(pane)).not_to_contain_text("Stale")


def test_two_tabs_edit_one_workspace_and_undo_shows(open_app):
    screen = open_app()
    other = screen.context.new_page()
    other.goto(screen.app.url)
    other.get_by_label("Text", exact=True).nth(0).fill("From the second tab")
    expect(other.locator(".st-key-pane-1")).to_contain_text("From the second tab")
    screen.page.evaluate("window.dispatchEvent(new Event('focus'))")
    expect(screen.text(0)).to_have_value("From the second tab")
    screen.text(1).fill("From the first tab")
    expect(screen.request(1)).to_contain_text(re.compile("From the second tab.*From the first tab", re.DOTALL))
    expect(screen.text(0)).to_have_value("From the second tab")
    screen.menu("Message menu", "Duplicate", index=1)
    expect(screen.text(2)).to_have_value("From the first tab")
    screen.menu("Message menu", "Move down", index=0)
    expect(screen.text(1)).to_have_value("From the second tab")
    screen.menu("Message menu", "Delete", index=1)
    expect(screen.request(1)).not_to_contain_text("From the second tab")
    screen.press("Undo")
    expect(screen.text(1)).to_have_value("From the second tab")


def test_an_image_url_is_previewed_once_and_sent_as_a_url(open_app, provider):
    provider.script = lambda request: Answer([picture()])
    screen = open_app()
    screen.menu("Add part", "Image", index=1)
    screen.page.get_by_label("Or give an image's URL").fill(f"{provider.url}/cat.png")
    screen.page.keyboard.press("Enter")
    expect(screen.page.get_by_alt_text("Thumbnail")).to_be_visible()
    expect(screen.request(2)).to_contain_text(f'"url": "{provider.url}/cat.png"')
    screen.page.reload()
    expect(screen.page.get_by_alt_text("Thumbnail")).to_be_visible()
    assert len(wait_until(lambda: provider.received)) == 1


def test_a_real_model_finishes_a_tool_loop_in_every_dialect(open_app, pytestconfig):
    url = pytestconfig.getoption("real_server")
    key = pytestconfig.getoption("real_key")
    model = pytestconfig.getoption("real_model")
    if not url:
        pytest.skip("needs --real-server URL")
    screen = open_app()
    page = screen.page
    screen.go("Connections")
    screen.press("Add a compatible server")
    page.get_by_label("Name", exact=True).fill("Real")
    page.get_by_label("Base URL").and_(page.get_by_placeholder("With or without /v1")).fill(url)
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("API key", exact=True).fill(key)
    screen.press("Save")
    expect(page.get_by_text("Key saved")).to_be_visible()
    screen.press("Test")
    expect(page.get_by_text(model, exact=True)).to_be_visible()
    screen.go("Playground")
    screen.text(1).fill("What is the weather in Paris?")
    screen.menu("Message menu", "Delete")  # with a system prompt, a very small model forgets its tools
    screen.menu("Add pane", "Responses")
    panes = {1: "Chat Completions", 2: "Messages", 3: "Responses"}
    for pane, title in panes.items():
        screen.press(title, screen.pane(pane))
        screen.choose("Connection", "Real")
        expect(screen.request(pane)).to_contain_text(model)
        screen.press(title, screen.pane(pane))
    screen.press("Run")
    for pane in panes:
        expect(screen.pane(pane).locator(".node.calls").first).to_contain_text("get_weather", timeout=120_000)
        expect(screen.pane(pane).locator(".node.results").first).to_contain_text("light rain", timeout=120_000)
        expect(screen.pane(pane).locator(".node.answer")).to_contain_text("Answer", timeout=120_000)
        expect(screen.pane(pane).locator(".prose").last).to_contain_text(re.compile(r"\w+ \w+"))
        expect(screen.status(pane)).to_contain_text(re.compile("200.*first token"))
        expect(screen.status(pane)).not_to_contain_text("Simulated")


def test_an_imported_body_runs_and_exports(open_app):
    screen = open_app()
    body = {"model": "gpt-6.3-astra", "input": "Hello from a log", "truncation": "auto"}
    screen.press("Import a request body")
    screen.page.get_by_label("Request body", exact=True).fill(json.dumps(body))
    screen.page.get_by_role("button", name="Import", exact=True).click()
    expect(screen.request(1)).to_contain_text("truncation")
    assert json.loads(screen.download(screen.pane(1))) == body
    screen.run()
    expect(screen.status(1)).to_contain_text(re.compile(r"200 completed.*≈ \$"))
    screen.tab("Code", screen.pane(1))
    expect(screen.request(1)).to_contain_text("curl")
    assert b"Hello from a log" in screen.download(screen.pane(1))


def test_typing_outlasts_a_page_switch_and_a_new_message_has_the_focus(open_app):
    screen = open_app()
    screen.page.get_by_placeholder("Follow up in every pane").fill("Half a thought")
    screen.go("Tools")
    expect(screen.page.get_by_text("Valid JSON Schema")).to_be_visible()
    screen.go("Playground")
    field = screen.page.get_by_placeholder("Follow up in every pane")
    expect(field).to_have_value("Half a thought")
    field.press("Enter")
    expect(screen.status(1)).to_contain_text("200")
    screen.page.reload()
    screen.press("Add message")
    expect(screen.text(2)).to_be_focused()
    expect(field).to_have_value("")


def test_the_run_shortcut_sends_nothing_from_inside_a_dialog(open_app, provider):
    screen = open_app(provider.environment)
    screen.menu("Workspace menu", "Delete…")
    expect(screen.page.get_by_role("dialog")).to_be_visible()
    screen.page.keyboard.press("Control+Enter")
    screen.press("Close")
    screen.press("Import a request body")
    expect(screen.page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    screen.page.get_by_label("Request body", exact=True).fill('{"model": "gpt-5.4", "input": "From a log"}')
    screen.page.keyboard.press("Control+Enter")
    expect(screen.request(1)).to_contain_text("From a log")
    expect(screen.response(1)).to_contain_text("to send this request")
    assert not provider.received


def test_a_double_click_sends_once(open_app, provider):
    screen = open_app(provider.environment)
    screen.run()
    for pane in PANES:
        expect(screen.status(pane)).to_contain_text("200")
    # The second click comes late, so that Streamlit cannot merge it with the first.
    screen.page.locator(".st-key-run button:enabled").first.hover()
    screen.page.mouse.down(click_count=2)
    screen.page.mouse.up(click_count=2)
    screen.settle()
    expect(screen.status(2)).to_contain_text("200")
    assert len(provider.received) == 2
