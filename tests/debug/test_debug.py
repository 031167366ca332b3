"""The Debug page."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from playground.model import edits
from playground.server.services import services
from tests.support.actions import paste, send
from tests.support.bodies import long_run
from tests.support.components import controls, rows
from tests.support.launch import wait_until
from tests.support.pages import bodies, fields, labelled, open_page, panes, press, shown, workspace
from tests.support.provider import STALL, Answer, messages_stream, stream_for

KEY = "sk-ant-made-up-0123456789abcdefghij"
BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Привет, 世界"}], "max_tokens": 5}


def orphaned():
    body = long_run(150)
    del body["messages"][241]
    return body


def test_a_pasted_curl_goes_from_its_orphaned_result_to_a_200(open_app):
    screen = open_app()
    page = screen.page
    screen.go("Debug")
    command = (
        f"curl https://api.anthropic.com/v1/messages -H 'x-api-key: {KEY}' -d {shlex.quote(json.dumps(orphaned()))}"
    )
    page.get_by_label("Paste the request").fill(command)
    page.keyboard.press("Control+Enter")
    findings = screen.pane("findings")
    body = screen.pane("body")
    expect(findings).to_contain_text("The tool result for toolu_120 answers no call")
    expect(findings.locator(".neighbours .here")).to_contain_text("messages[241]")
    expect(findings.locator("del").filter(has_text="toolu_120")).to_be_visible()
    screen.settle()  # until then the old field stands beside the new
    expect(page.get_by_label("Paste the request")).to_have_value("")
    assert KEY not in page.content()

    screen.press("Send")
    expect(body).to_contain_text("400 Error")
    expect(body).to_contain_text("messages.241.content.0")
    page.get_by_text("A small repro").click()
    assert len(json.loads(screen.download(findings))["messages"]) == 1
    page.get_by_text("A small repro").click()
    screen.press("Apply")
    expect(findings).to_contain_text("Lint finds nothing")
    screen.press("Send")
    expect(body.locator(".status")).to_contain_text("200")

    screen.press("Open in Playground")
    expect(screen.request(1)).to_contain_text("toolu_149")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_upload_reads_the_same_however_it_was_saved(encoding):
    text = json.dumps(BODY, indent=2, ensure_ascii=False)
    page = open_page("debug")
    page.file_uploader[0].set_value(
        ("body.json", f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding), "text/plain")
    ).run()
    assert services().debug.input.text == text and "legacy-max-tokens" in shown(page)


def test_safe_fixes_are_applied_undone_and_kept_over_a_restart(restart):
    page = press(paste(json.dumps(BODY | {"stream_options": {}})), "Apply 2 safe fixes")
    assert "Lint finds nothing" in shown(page) and services().debug.diagnosis.body["max_completion_tokens"] == 5
    assert "legacy-max-tokens" in shown(press(page, "Undo"))
    restart()
    assert "stream-options-without-stream" in shown(open_page("debug"))


def test_the_raw_body_is_sent_as_it_is_once(provider):
    provider.script = lambda _: Answer([b'{"error": {"message": "Busy"}}'], 503, {"retry-after-ms": "1"})
    page = paste(json.dumps(BODY))
    page.session_state["tabs-debug-body"] = "Edit"
    broken = '{ "a":1, "a" 色'
    labelled(fields(page.run()), "Raw body").set_value(broken).run()
    assert "line 1, column 14" in shown(page)
    text = shown(send(page))
    assert "Busy" in text, text
    assert [request.body for request in provider.received] == [broken.encode()]


def test_a_paste_cannot_steer_a_key_and_its_headers_are_the_ones_sent(provider):
    headers = "-H 'anthropic-version: 2023-06-01' -H 'anthropic-beta: a-2026-01-01' -H 'x-api-key: theirs-theirs'"
    page = paste(f"curl http://127.0.0.1:1/v1/messages {headers} -d '{json.dumps(long_run(1))}'")
    send(labelled(page.selectbox, "Connection").set_value("anthropic").run())
    (request,) = provider.received
    assert (request.headers["anthropic-version"], request.headers["anthropic-beta"]) == ("2023-06-01", "a-2026-01-01")
    assert "theirs" not in str(request.headers)


def test_the_providers_error_leads_to_its_place_by_name():
    tools = [{"name": f"tool_{number}", "input_schema": {"type": "object"}} for number in range(200)]
    page = paste(json.dumps(long_run(2) | {"tools": tools, "top_p": 9}))
    text = shown(paste("Error code: 400 - {'error': {'message': 'tools.193.custom.input_schema: Too odd'}}", page))
    assert text.index("Too odd") < text.index("out-of-range") and "tools[193]tool_193" in text and "tool_195" in text


def test_what_cannot_be_read_says_why():
    assert "This is only the error" in shown(paste('{"error": {"message": "No"}}'))
    text = shown(paste("{ model: 'gpt-5.4', messages: [ [Object] ] }"))
    assert "`[Object]`" not in text and "[Object] in place of" in text
    assert "duplicate-key" in shown(
        paste('{"model": "a", "model": "b", "messages": [{"role": "user", "content": "x"}]}')
    )


def test_one_of_several_requests_is_chosen():
    page = paste("\n".join(json.dumps(BODY | {"model": model}) for model in ("first", "second")))
    choose(page, 1)
    assert services().debug.diagnosis.body["model"] == "second"


def test_a_pasted_stream_shows_its_reply_and_where_it_was_cut():
    raw = b"".join(messages_stream("Let me look.", call=("get_tide", {"port": "Brest"}))).decode()
    text = shown(paste(raw[: raw.index("Brest")]))
    assert "Let me look." in text and "cut off" in text and "It ends at event 6" in text and "Pasted" in text


def test_findings_show_in_a_pane_and_do_not_block_sending(provider):
    workspace().edit(edits.update_settings, top_logprobs=99, effort="none")
    page = open_page()
    assert "must be from 0 to 20. See Lint." in shown(page)
    press(page, "Run")
    assert provider.at("/chat/completions")[0].json == bodies()[0]


def test_secrets_in_a_broken_body_or_in_an_error_are_not_stored(provider, home):
    page = paste(json.dumps(BODY))
    typed = '{"mcp_servers": [{"authorization_token": "made-up-token"}],}'
    services().debug.change(text=typed)
    services().debug.change(error="Refused: {'x-api-key': 'made-up-key'}")
    send(page.run())
    assert provider.received[0].body == typed.encode()
    assert not any(b"made-up" in file.read_bytes() for file in home.iterdir())


def test_a_malformed_body_opens_as_it_is_and_can_be_rewritten():
    page = paste(json.dumps(BODY | {"max_tokens": None}))
    assert "line 1, column 15" in shown(paste('{"model": "m" "messages": []}', page)) and "finds nothing" not in shown(
        page
    )
    sent = json.dumps(BODY)[:-1] + ",}"
    assert "Not valid JSON" in shown(paste(f"curl -d '{sent}'", page)) and services().debug.input.text == sent
    assert "legacy-max-tokens" in shown(press(page, "Rewrite it as plain JSON"))


def test_the_providers_error_points_nowhere_once_the_body_is_fixed():
    page = paste("messages.241.content.0: unexpected `tool_use_id`", paste(json.dumps(orphaned())))
    assert "the provider's error points here" in shown(page)
    assert "finds nothing" in shown(press(page, "Apply")) and "before your changes" in shown(page)


def test_a_har_opens_on_the_request_that_was_refused_with_its_error():
    def entry(model, status, answer):
        request = {"url": "https://api.openai.com/v1/chat/completions", "postData": {"text": json.dumps(BODY | model)}}
        return {"request": request, "response": {"status": status, "content": {"text": json.dumps(answer)}}}

    refusal = {"error": {"message": f"Not with {KEY}.", "param": "messages[0].content"}}
    har = {"log": {"entries": [entry({"model": "fine"}, 200, {}), entry({"model": "refused"}, 400, refusal)]}}
    page = open_page()
    labelled(fields(press(page, "Import a request body")), "Request body").set_value(json.dumps(har))
    assert "the provider's error points here" in shown(press(page, "Import"))
    assert services().debug.input.error == "400: Not with ********. (messages[0].content)"
    fine, refused = [row.label for row in rows(press(page, "All")) if row.label.startswith("#")]
    assert re.match(r"#1 Привет, 世界 200 .*fine", fine) and re.match(r"#2 Привет, 世界 400 .*refused", refused)


def test_a_fix_shows_what_it_leaves_alone_and_makes_the_response_stale(provider):
    page = send(paste(json.dumps(BODY)))
    text = shown(page)
    assert "2 unchanged fields" in text and "null" not in text and "Stale" not in text
    assert "Stale" in shown(press(page, "Apply"))
    assert "Stale" not in shown(send(page))


def test_a_refresh_that_crosses_a_page_switch_does_not_undo_it(open_app):
    screen = open_app()
    page = screen.page
    sockets = []
    page.route_web_socket("**/_stcore/stream", lambda browser: sockets.append((browser, browser.connect_to_server())))
    page.reload()
    screen.ready()
    screen.go("Debug")
    screen.press("Try an example")
    expect(page.get_by_role("button", name="Open in Playground")).to_be_visible()
    screen.settle()

    # The page does not hear of the switch yet, so its refresh still names the page that is being left.
    browser, server = sockets[-1]
    held = []
    server.on_message(lambda message: held.append(message))
    screen.press("Open in Playground")
    screen.wait_until(lambda: held)
    screen.wait_for_reruns()
    held_before = len(held)
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    screen.wait_until(lambda: len(held) > held_before)
    screen.wait_for_reruns()
    while held:
        browser.send(held.pop(0))
    server.on_message(lambda message: browser.send(message))
    screen.settle()
    expect(page.get_by_role("combobox", name="Workspace")).to_have_value("Debugged request")
    expect(page).to_have_url(re.compile(r":\d+/\?workspace=\w+$"))


def asking(question):
    return json.dumps({"model": "gpt-5.4", "messages": [{"role": "user", "content": question}], "stream": True})


def test_undo_brings_a_request_back_with_its_own_reply(provider):
    provider.script = lambda request: Answer(stream_for(request, "Red." if b"Apples" in request.body else "Yellow."))
    page = send(paste(asking("Bananas"), send(paste(asking("Apples")))))
    text = shown(press(page, "Undo"))
    assert "Apples" in text and "Red." in text and "Yellow." not in text and "Stale" not in text
    assert "Yellow." in shown(press(page, "Redo"))


def test_a_reply_to_a_fixed_body_is_stale_once_the_fix_is_undone(provider):
    page = send(press(paste(json.dumps(BODY)), "Apply"))
    assert "Stale" in shown(press(page, "Undo"))


def test_a_stream_cannot_be_sent_twice_and_ends_when_another_request_takes_its_place(provider):
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:2], STALL])
    page = press(paste(asking("Apples")), "Send")
    assert "Send" not in [button.label for button in page.button] and labelled(page.button, "Stop")
    (request,) = wait_until(lambda: provider.received)
    paste(asking("Bananas"), page)
    assert request.hung_up.wait(10)


def test_a_recorded_request_is_offered_to_the_connection_that_it_went_to(provider, simulator):
    workspace().update_pane(panes()[0].key, connection="simulator")
    press(open_page(), "Run")
    for pane, connection in zip(panes(), ("simulator", "anthropic"), strict=True):
        page = open_page("history")
        page.session_state["chosen run"] = pane.thread.run_keys[0]
        press(page.run(), "Debug")
        assert labelled(open_page("debug").selectbox, "Connection").value == connection


def test_a_request_for_another_host_is_not_offered_to_the_vendor(provider):
    page = paste(f"curl http://localhost:1/v1/chat/completions -d '{asking('Private').replace('gpt-5.4', 'local')}'")
    assert labelled(page.selectbox, "Connection").value == "simulator"


CLAUDE = {"model": "claude-haiku-4-5", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}


def batch_of(bodies):
    return [
        json.dumps({"custom_id": f"row-{n}", "url": "/v1/chat/completions", "body": b}) for n, b in enumerate(bodies)
    ]


def choose(page, index):
    if any(control.label == "All" for control in controls(page)):
        press(page, "All")
    return next(row for row in rows(page) if row.label.startswith(f"line {index + 1} ")).click().run()


def edit(page, text):
    page.session_state["tabs-debug-body"] = "Edit"
    return labelled(fields(page.run()), "Raw body").set_value(text).run()


def test_a_fix_to_one_request_of_a_batch_is_kept_on_choosing_another():
    page = press(choose(paste("\n".join(batch_of([BODY] * 20))), 16), "Apply")
    assert "legacy-max-tokens" in shown(choose(page, 3))
    assert "Lint finds nothing" in shown(choose(page, 16))
    press(choose(page, 3), "Undo")
    assert services().debug.chosen == 16 and "legacy-max-tokens" in shown(page)


def test_the_bad_lines_of_a_batch_are_listed_and_open_for_mending():
    batch = batch_of([BODY] * 6)
    batch[1] = batch[1].replace('", "messages', '" "messages')
    batch[2:] = [line[:-1] for line in batch[2:]]
    page = paste("\n".join(batch))
    assert "line 2 row-1 1 error Not valid JSON" in shown(page)
    assert "line 6 row-5 2 errors" in shown(page)
    assert labelled(fields(choose(page, 1)), "Raw body").value == json.dumps(BODY).replace('", "mes', '" "mes')
    text = shown(press(choose(page, 2), "Apply"))
    assert "not in the body shown here: Not valid JSON at line 3" in text and "finds nothing" not in text


def test_a_broken_curl_is_mended_for_its_own_api():
    body = json.dumps({"model": "m", "messages": CLAUDE["messages"]})
    headers = "-H 'anthropic-version: 2023-06-01' -H 'anthropic-beta: a-2026-01-01'"
    page = paste(f"curl https://api.anthropic.com/v1/messages {headers} -d '{body.replace(',', '', 1)}'")
    assert "needs max_tokens" in shown(edit(page, body))
    case = services().debug.input
    assert (case.dialect, case.api_version, case.betas) == ("anthropic", "2023-06-01", ["a-2026-01-01"])


def test_a_broken_body_that_speaks_of_headers_opens_for_mending():
    schema = {"properties": {"headers": {"type": "object"}, "password": {"type": "string"}}, "required": ["headers"]}
    body = CLAUDE | {"system": "Explain HTTP headers: briefly", "tools": [{"name": "f", "input_schema": schema}]}
    broken = json.dumps(body).replace(",", "", 1)
    assert labelled(fields(paste(broken)), "Raw body").value == broken


def test_a_header_inside_a_broken_body_is_sent_but_not_stored(provider, home):
    broken = '{"model": "gpt-5.4" "input": "Hi", "tools": [{"type": "mcp", "headers": {"X-Own":"made-up-token"}}]}'
    send(paste(broken))
    assert provider.received[0].body == broken.encode()
    assert not any(b"made-up" in file.read_bytes() for file in home.iterdir())


def test_a_plain_error_below_a_body_leads_to_its_place():
    error = "anthropic.BadRequestError: 400 messages.0.content: Too odd"
    assert "the provider's error points here" in shown(paste(f"{json.dumps(CLAUDE, indent=1)}\n\n{error}\n"))
    paste(f"{json.dumps(CLAUDE)[:-1]}\n{error}")
    assert (services().debug.input.text, services().debug.input.error) == (json.dumps(CLAUDE)[:-1], error)


@pytest.mark.parametrize(("version", "is_refused"), [("", True), ("2023-06-01", False)])
def test_lint_assumes_the_version_that_send_sends(provider, version, is_refused):
    services().registry.update("anthropic", api_version=version)
    page = send(paste(json.dumps(CLAUDE | {"temperature": 0.5})))
    sent = provider.received[0].headers["anthropic-version"]
    assert labelled(page.selectbox, "API version").options[0] == f"Connection's: {sent}"
    assert (f"error API version {sent} refuses temperature" in shown(page)) == is_refused
    assert ("Lint finds nothing" in shown(page)) != is_refused


@pytest.mark.parametrize(("header", "is_sent"), [("", True), ("-H 'anthropic-version: 2023-06-01'", False)])
def test_lint_assumes_the_betas_that_send_sends(provider, header, is_sent):
    services().registry.update("anthropic", betas="context-management-2025-06-27")
    body = json.dumps(CLAUDE | {"context_management": {"edits": []}})
    page = send(paste(f"curl https://api.anthropic.com/v1/messages {header} -d '{body}'"))
    assert ("anthropic-beta" in provider.received[0].headers) == is_sent
    assert ("missing-beta-header" in shown(page)) != is_sent


@pytest.mark.parametrize("button", ["Send", "Apply", "Apply the safe fix"])
def test_an_action_is_refused_once_another_tab_has_changed_the_request(provider, button):
    first = paste("\n".join(batch_of([BODY, BODY])))
    choose(open_page("debug"), 1)
    press(first, button)
    assert "changed in another tab" in first.toast[0].value
    assert (services().debug.diagnosis.body, services().debug.exchanges.sent) == (BODY, [])


def test_an_edit_does_not_replace_what_another_tab_pasted():
    first = edit(paste(asking("Apples")), asking("Pears"))
    paste(asking("Bananas"))
    labelled(fields(first), "Raw body").set_value(asking("Plums")).run()
    assert services().debug.input.text == asking("Bananas")


def test_send_just_after_typing_sends_what_was_typed(provider):
    page = edit(paste(asking("Apples")), asking("Pears"))
    labelled(fields(page), "Raw body").set_value(asking("Plums"))
    send(page)
    assert [request.body.decode() for request in provider.received] == [asking("Plums")]


def test_the_faults_of_a_paste_go_when_it_is_undone():
    body = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hi"}]}
    line = json.dumps({"custom_id": "a", "url": "/v1/chat/completions", "body": body})
    page = paste(f"{line}\nnot JSON", paste(json.dumps(body)))
    assert "Not valid JSON at line 2" in shown(page)
    assert "Not valid JSON at line 2" not in shown(press(page, "Undo"))
    assert "Not valid JSON at line 2" in shown(press(page, "Redo"))
