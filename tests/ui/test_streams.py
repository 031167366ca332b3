"""Replies as they stream, in a real browser."""

import json
import re
import threading

from playwright.sync_api import expect

from tests.support.launch import wait_until
from tests.support.provider import STALL, Answer, stream_for

PANES = (1, 2)


def next_update(page):
    """Return the next live update that the page fetches."""
    return page.wait_for_event("response", lambda response: "/resources/" in response.url).json()


def test_a_retry_counts_down_while_the_other_pane_finishes(open_app, provider):
    refusal = json.dumps({"error": {"type": "rate_limit_error", "message": "Slow down."}}).encode()
    headers = {"retry-after": "60", "x-ratelimit-remaining-requests": "0", "x-ratelimit-reset-requests": "6m0s"}
    provider.script = lambda request: (
        Answer([refusal], 429, headers) if "chat" in request.path else Answer(stream_for(request, "Fine."))
    )
    screen = open_app(provider.environment)
    screen.run()
    expect(screen.status(2)).to_contain_text("200 end_turn")
    expect(screen.response(1)).to_contain_text("Slow down.")
    shown = re.search(r"Retrying in \d+ s", screen.response(1).inner_text())[0]
    expect(screen.response(1)).not_to_contain_text(shown)
    expect(screen.response(1)).to_contain_text("(attempt 2 of 3)")
    expect(screen.pane(1)).to_contain_text("0 requests left, reset in 6 min")


def test_model_output_stays_text_and_fetches_nothing(open_app, provider):
    plain = "$HOME/$USER a -> b -- :red[x] :smile: <img src=x onerror=alert(1)> \ud83d"
    image = f"![leak]({provider.url}/leak.png)\n\n```mermaid\ngraph TD; A@{{img: '{provider.url}/leak.png'}}\n```"
    provider.script = lambda request: Answer(stream_for(request, f"**Bold** {plain}\n\n{image}"))
    screen = open_app(provider.environment)
    screen.run()
    expect(screen.status(1)).to_contain_text("200")
    expect(screen.response(1)).to_contain_text(plain.replace("\ud83d", r"\ud83d"))
    expect(screen.response(1).locator("strong")).to_have_text("Bold")
    expect(screen.response(1).locator("img")).to_have_count(0)
    assert not provider.at("leak.png")


def test_a_stream_is_painted_with_no_rerun_stays_text_and_leaves_the_page_idle(open_app, provider):
    start = threading.Event()
    finish = threading.Event()
    hostile = "<img src=x onerror=alert(1)> [a](javascript:alert(1)) $x$ \ud83d."

    def script(request):
        events = stream_for(request, *(f"Paragraph {n}.\n\n" for n in range(200)), hostile, " The end.")
        last = next(index for index, event in enumerate(events) if b"The end" in event)
        return Answer([start, *events[:last], finish, *events[last:]])

    provider.script = script
    screen = open_app(provider.environment)
    page = screen.page
    frames = []
    fetched = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    page.on("request", lambda request: fetched.append(request.url))
    page.clock.install()
    page.reload()
    screen.run()
    expect(screen.response(2)).to_contain_text("Waiting for the first token")
    start.set()
    for pane in PANES:
        expect(screen.response(pane).get_by_text("onerror")).to_be_in_viewport()
    assert not [frame for frame in frames if b"Paragraph" in frame]
    expect(screen.response(1).locator("img, a")).to_have_count(0)
    expect(screen.response(1).locator("p")).to_have_count(201)

    screen.press("Import a request body")
    page.get_by_label("Request body", exact=True).fill("Half typed")
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    finish.set()
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("The end.")
    screen.wait_until(lambda: next_update(page)["isOutdated"])
    next_update(page)  # by now the page knows that a rerun is due
    page.clock.run_for(5000)
    next_update(page)
    next_update(page)  # and by now it has had its chance to ask for one
    screen.settle()
    expect(page.get_by_label("Request body", exact=True)).to_have_value("Half typed")
    page.keyboard.press("Escape")
    for pane in PANES:
        expect(screen.status(pane)).to_contain_text("≈ $")
    expect(page.get_by_role("dialog")).to_have_count(0)
    screen.settle()
    fetched.clear()
    page.clock.run_for(5000)
    screen.settle()
    assert not fetched


def test_a_selection_holds_while_the_reply_grows(open_app, provider):
    more = threading.Event()

    def script(request):
        events = stream_for(request, "Pick me.\n\nNow **bo", "ld** text.\n\n- and a list")
        middle = next(index for index, event in enumerate(events) if b"a list" in event)
        return Answer([*events[:middle], more, events[middle], STALL])

    provider.script = script
    screen = open_app(provider.environment)
    screen.run()
    screen.response(1).get_by_text("Pick me.").select_text()
    more.set()
    expect(screen.response(1).locator("p, strong, li")).to_have_text(
        ["Pick me.", "Now bold text.", "bold", "and a list"]
    )
    assert screen.page.evaluate("getSelection().toString()").strip() == "Pick me."


def test_scrolling_up_holds_a_growing_reply_and_scrolling_down_follows_it_again(open_app, provider):
    def script(request):
        events = stream_for(request, *(f"Line {n}.\n\n" for n in range(3000)))
        return Answer([*events[:100], *(step for event in events[100:] for step in (0.03, event))])

    provider.script = script
    screen = open_app(provider.environment)
    screen.run()
    box = screen.response(1)
    below = "(box) => box.scrollHeight - box.scrollTop - box.clientHeight"
    expect(box).to_contain_text("Line 110.")
    box.hover()
    for _ in range(3):
        screen.page.mouse.wheel(0, -200)
        wait_until(lambda: box.evaluate(below) > 600)
        screen.page.mouse.wheel(0, 100_000)
        wait_until(lambda: box.evaluate(below) < 2)
        top = box.evaluate("(box) => box.scrollTop")
        wait_until(lambda top=top: box.evaluate("(box) => box.scrollTop") > top + 200)


def test_a_paint_of_a_long_code_block_costs_what_was_added(open_app, provider):
    more = threading.Event()

    def script(request):
        lines = "".join(f"total_{n} = fare({n})\n" for n in range(10_000))
        events = stream_for(request, f"```python\n{lines}", "the_end()")
        last = next(index for index, event in enumerate(events) if b"the_end" in event)
        return Answer([*events[:last], more, events[last], STALL])

    provider.script = script
    screen = open_app(provider.environment)
    screen.run()
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("fare(9999)")
    screen.settle()
    updates = []
    screen.page.on("response", lambda response: updates.append(response))
    more.set()
    for pane in PANES:
        expect(screen.response(pane).get_by_text("the_end()")).to_be_in_viewport()
    assert sum(len(update.body()) for update in updates.copy()) < 20_000


def test_a_stream_is_painted_although_the_scripts_come_late(open_app, provider):
    start = threading.Event()
    provider.script = lambda request: Answer([start, *stream_for(request, "So far", "!")[:3], STALL])
    screen = open_app(provider.environment)
    held = []
    screen.page.route("**/scripts/page.js", lambda route: held.append(route))
    screen.page.reload()
    screen.run()
    expect(screen.response(2)).to_contain_text("Waiting for the first token")
    held[0].continue_()
    start.set()
    for pane in PANES:
        expect(screen.response(pane)).to_contain_text("So far")


def test_a_pane_is_stopped_by_keyboard_while_the_other_goes_on(open_app, provider):
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:3], STALL])
    screen = open_app(provider.environment)
    screen.run()
    expect(screen.response(1)).to_contain_text("So far")
    screen.pane(1).get_by_role("button", name="Stop").press("Enter")
    expect(screen.status(1)).to_contain_text("Stopped")
    expect(screen.pane(2)).to_contain_text(re.compile(r"Silent for \d+ s.*Streaming", re.DOTALL))
