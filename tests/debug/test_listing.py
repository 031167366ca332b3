"""A batch or a HAR on the Debug page: its list, fixing all, and the mended file."""

import json

import pytest
from playwright.sync_api import expect

from playground.debug.mended_file import mended_file
from playground.server.services import services
from tests.support.actions import paste, send
from tests.support.pages import open_page, press, shown


def body(number, **fields):
    return {"model": "gpt-5.4", "messages": [{"role": "user", "content": f"Question {number}, für 世界"}]} | fields


def line(number, **fields):
    envelope = {"custom_id": f"row-{number}", "method": "POST", "url": "/v1/chat/completions"}
    return json.dumps(envelope | {"body": body(number, **fields), "mine": [number]})


LINES = [line(number, **({"max_tokens": 5} if number in (17, 33) else {})) for number in range(1, 41)]


def mended(app=None):
    work = (app or services()).debug.work
    return mended_file(work.listing, work.changed_inputs)


def assert_is_mended(data):
    lines = data.decode().splitlines()
    assert [number for number in range(1, 41) if lines[number - 1] != LINES[number - 1]] == [17, 33]
    assert json.loads(lines[16]) == json.loads(line(17, max_completion_tokens=5))


def test_a_batch_opens_on_its_first_bad_line_is_fixed_and_downloads_with_its_envelopes(open_app):
    screen = open_app()
    page = screen.page
    page.set_viewport_size({"width": 900, "height": 700})
    screen.go("Debug")
    file = {"name": "batch.jsonl", "mimeType": "", "buffer": "\n".join(LINES).encode()}
    page.locator("input[type=file]").set_input_files(file)
    listed = page.locator(".stSidebar .row")
    expect(listed).to_contain_text(["row-17", "row-33"])
    expect(listed.first).to_have_attribute("aria-pressed", "true")
    expect(screen.pane("findings")).to_contain_text("max_completion_tokens")
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_in_viewport(ratio=1)
    assert page.get_by_role("combobox", name="Connection").bounding_box()["width"] > 100

    listed.last.press("Enter")
    expect(listed.last).to_have_attribute("aria-pressed", "true")
    screen.press("Fix all (2)")
    expect(page.get_by_text("2 changed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all").click()
    assert_is_mended(download.value.path().read_bytes())


def test_fixing_all_is_one_undo_step_and_outlasts_a_restart(restart):
    page = press(paste("\n".join(LINES)), "Fix all (2)")
    assert "40 requests 2 bad" in shown(press(page, "Undo"))
    assert mended().decode().splitlines() == LINES
    press(page, "Redo")
    assert_is_mended(mended(restart()))
    assert "40 requests No findings 2 changed" in shown(open_page("debug"))


def test_a_fault_with_no_safe_fix_and_lines_that_are_no_request_stay_as_they_were():
    orphan = line(2, messages=[{"role": "tool", "tool_call_id": "call_1", "content": "Rain"}])
    lines = [line(1, max_tokens=5), orphan, "", LINES[2][:60], "# the end"]
    page = press(paste("\n".join(lines)), "Fix all (1)")
    assert "No safe fix for 3 bad requests" in shown(page)
    assert mended().decode().splitlines()[1:] == lines[1:]


def test_an_anthropic_batch_keeps_its_form():
    params = {"model": "claude-haiku-4-5", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    requests = [{"custom_id": "a", "params": params}, {"custom_id": "b", "params": params | {"stop": ["x"]}}]
    press(paste(json.dumps({"requests": requests}, indent=2)), "Fix all (1)")
    wanted = [requests[0], {"custom_id": "b", "params": params | {"stop_sequences": ["x"]}}]
    assert json.loads(mended()) == {"requests": wanted}


def test_fixing_all_leaves_a_request_that_was_accepted():
    def entry(number, status):
        text = json.dumps(body(number, max_tokens=5))
        request = {"url": "https://api.openai.com/v1/chat/completions", "postData": {"text": text}}
        return {"request": request, "response": {"status": status, "content": {"text": "{}"}}}

    page = paste(json.dumps({"log": {"entries": [entry(1, 200), entry(2, 400)]}}))
    assert "#2 Question 2, für 世界 400 1 error" in shown(page)
    press(page, "Fix all (1)")
    wanted = list(map(json.loads, mended().splitlines()))
    assert wanted == [body(1, max_tokens=5), body(2, max_completion_tokens=5)]


@pytest.mark.parametrize("go_on", [send, lambda page: press(page, "Apply"), lambda page: paste(LINES[0], page)])
def test_the_banner_of_a_failed_paste_goes_once_it_is_out_of_date(provider, go_on):
    page = paste("No body at all", paste(json.dumps(body(1, max_tokens=5))))
    assert "Below is the earlier body" in shown(page.run())
    assert "Below is the earlier body" not in shown(go_on(page))


EMBEDDING = json.dumps({"custom_id": "e", "method": "POST", "url": "/v1/embeddings", "body": {"input": "Hi"}})


@pytest.mark.parametrize(
    "broken",
    [
        line(2, max_tokens=5) + line(3),
        line(2, max_tokens=5).replace("}], ", "}]}, "),
        EMBEDDING[:-1],
        line(1),
        line(2).replace("POST", "GET"),
    ],
)
def test_fixing_all_neither_changes_nor_passes_a_line_whose_envelope_is_wrong(broken):
    page = press(paste(f"{line(1, max_tokens=5)}\n{broken}\n"), "Fix all (1)")
    assert "No safe fix for 1 bad request" in shown(page)
    assert mended().decode().splitlines()[1] == broken


def test_a_line_that_lacks_its_last_brace_is_closed():
    assert "No findings" in shown(press(paste(f"{line(1)}\n{line(2)[:-1]}"), "Fix all (1)"))
    assert json.loads(mended().splitlines()[1]) == json.loads(line(2))


def test_a_body_that_is_mended_by_hand_leaves_the_rest_of_its_line():
    paste(f"{line(1)}\n{line(2)}{line(3)}")
    services().debug.change(text='{"model": "mended"}')
    assert mended().decode().splitlines()[1] == line(2).replace(json.dumps(body(2)), '{"model":"mended"}') + line(3)


@pytest.mark.parametrize(
    "other",
    [
        json.dumps({"msg": "Authorization: Bearer made-up-secret-0123"}),
        "curl -H 'Cookie: sid=made-up-secret-0123'",
        json.dumps({"custom_id": "s", "body": json.dumps(body(3, api_key="made-up-secret-0123"))}),
    ],
)
def test_a_line_that_is_not_plainly_a_request_is_not_stored(home, restart, other):
    paste(f"{line(1)}\n{other}\n{line(2)}")
    assert len(mended().splitlines()) == 3
    assert not any(b"made-up-secret" in file.read_bytes() for file in home.iterdir())
    assert mended(restart()).decode().splitlines() == [line(1), line(2)]
    assert "The download lacks 1 line, first line 2" in shown(open_page("debug"))


def test_an_array_keeps_its_requests_for_other_apis():
    items = [json.loads(text) for text in (line(1), line(2), EMBEDDING)]
    paste(json.dumps(items, indent=1))
    assert list(map(json.loads, mended().splitlines())) == items


def test_fixing_all_repairs_plain_slips_but_drops_no_text():
    page = paste(f"{line(1)}\n{line(2).replace('}]}', '}],}')}")
    typed = json.dumps(body(2)) + ', "temperature": 0.3}'
    services().debug.change(text=typed)
    services().debug.choose(services().debug.listing, 0)
    services().debug.change(text=json.dumps(body(1))[:-1] + ",}")
    press(page.run(), "Fix all (1)")
    first, second = mended().decode().splitlines()
    assert json.loads(first) == json.loads(line(1)) and typed in second
