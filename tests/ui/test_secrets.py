"""Keys stay out of everything that can be seen or kept, and other people's text stays text."""

import json
import re

import httpx
from playwright.sync_api import expect

from tests.support.provider import Answer, stream_for

SECRETS = {
    name: f"made-up-{name}-0123456789" for name in ("variable", "saved", "header", "url", "pasted", "captured", "body")
}
HOSTILE = "**b** <img src=//127.0.0.1:1/x> $x$ :red[y] ![i](http://127.0.0.1:1/i.png) \x1b[2J"


def visit_everything(screen, look):
    def views(container, names):
        for name in names:
            screen.tab(name, container)
            look()

    views(screen.pane(1).locator('[class*="st-key-view-bar-request"]'), ["Headers", "Changes", "Lint", "Code"])
    views(screen.pane(1).locator('[class*="st-key-view-bar-response"]'), ["Events", "Raw", "Headers", "Sent"])
    views(screen.page.locator(".st-key-view"), ["Converted", "Flow", "Summary"])
    for title in ("Tools", "Debug", "History", "Differences", "Connections"):
        screen.go(title)
        look()


def test_made_up_secrets_go_through_every_feature_and_turn_up_nowhere(open_app, provider, home):
    def echo(request):
        said = f"Refused: {request.headers} {request.path} {request.body.decode()}"
        return Answer([json.dumps({"error": {"message": said}}).encode()], 401, {"x-echo": str(request.headers)})

    provider.script = echo
    screen = open_app(provider.environment | {"ANTHROPIC_API_KEY": SECRETS["variable"]})
    page = screen.page
    seen = []
    page.on("websocket", lambda socket: socket.on("framereceived", seen.append))

    def record(route):
        response = route.fetch()
        seen.append(response.body())
        route.fulfill(response=response)

    page.route("**/resources/*", record)
    page.reload()

    def look():
        screen.settle()
        seen.append(page.content())
        seen.extend(screen.all_downloads())

    screen.go("Connections")
    page.get_by_label("Base URL").fill(f"http://me:{SECRETS['url']}@127.0.0.1:1/v1?key={SECRETS['url']}")
    page.keyboard.press("Enter")
    expect(page.get_by_text("may hold no password")).to_be_visible()
    look()
    page.get_by_label("Base URL").fill(provider.url)
    page.keyboard.press("Enter")
    screen.settle()
    page.get_by_label("API key", exact=True).fill(SECRETS["saved"])
    page.get_by_text("Extra headers").first.click()
    page.get_by_role("textbox", name="Extra headers").fill(f"x-gateway: {SECRETS['header']}")
    screen.press("Test")
    expect(page.get_by_text("Refused:")).to_be_visible()
    look()

    body = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hi"}], "authorization": SECRETS["body"]}
    httpx.post(
        f"{screen.app.url}/capture/openai/v1/chat/completions", json=body, headers={"api-key": SECRETS["captured"]}
    )
    screen.go("Debug")
    page.get_by_label("Paste the request").fill(f"curl -H 'api-key: {SECRETS['pasted']}' -d '{json.dumps(body)}'")
    screen.press("Read")
    screen.press("Send")
    expect(screen.pane("body")).to_contain_text("Refused:")
    look()
    screen.press("Open in Playground")
    screen.ready()
    screen.run()
    for pane in (1, 2):
        expect(screen.response(pane)).to_contain_text("Refused:")
    screen.menu("Workspace menu", "Export…")
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    seen.append(download.value.path().read_bytes())
    screen.press("Close")
    visit_everything(screen, look)

    sent = repr(provider.received)
    assert [name for name, secret in SECRETS.items() if secret not in sent] == ["url", "pasted"]
    seen += [*screen.app.output, *(file.read_bytes() for file in home.iterdir())]
    everything = b"".join(item.encode() if isinstance(item, str) else item for item in seen)
    assert [name for name, secret in SECRETS.items() if secret.encode() in everything] == []


def test_hostile_text_stays_text_on_every_page_and_fetches_nothing(open_app, provider):
    def script(request):
        if request.path.endswith("/messages"):
            return Answer([json.dumps({"error": {"message": HOSTILE, "type": HOSTILE}}).encode()], 400)
        return Answer(stream_for(request, HOSTILE, call=(HOSTILE, {HOSTILE: HOSTILE})))

    provider.script = script
    screen = open_app(provider.environment)
    page = screen.page
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))

    def look():
        screen.settle()
        assert not page.locator('.katex, .stMarkdownColoredText, img[src*=":1/"]').count()
        assert (
            not page.get_by_test_id("stMarkdownContainer").locator("strong").filter(has_text=re.compile("^b$")).count()
        )

    body = {"model": HOSTILE, "messages": [{"role": "user", "content": HOSTILE}], HOSTILE: 1}
    body["tools"] = [{"type": "function", "function": {"name": HOSTILE, "description": HOSTILE}}]
    screen.go("Debug")
    page.get_by_label("Paste the request").fill(json.dumps(body))
    screen.press("Read")
    expect(screen.pane("findings")).to_contain_text(":red[y]")
    screen.press("Open in Playground")
    screen.menu("Add part", "Document")
    page.locator("input[type=file]").set_input_files(
        {"name": "$x$ :red[y] **b**.txt", "mimeType": "text/plain", "buffer": b"\0"}
    )
    expect(page.get_by_text("was not added")).to_be_visible()
    look()
    screen.run()
    for pane in (1, 2):
        expect(screen.response(pane)).to_contain_text("<img src=//127.0.0.1:1/x> $x$ :red[y]")
    visit_everything(screen, look)
    assert [url for url in fetched if not url.startswith((screen.app.url, "data:", "blob:"))] == []
