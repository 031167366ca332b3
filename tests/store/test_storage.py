"""What is saved comes back, and nothing is overwritten."""

import base64
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from playground.model import edits
from playground.model.conversation import Blob, Image
from playground.runs import runner
from playground.server.services import Services, services
from playground.store.database import Database
from playground.store.folder import data_folder
from playground.store.history import History
from tests.support.actions import say
from tests.support.launch import ROOT, App, wait_until
from tests.support.pages import open_page, press, shown, workspace
from tests.support.provider import STALL, Answer, stream_for

FIXTURES = ROOT / "tests" / "fixtures"


def said(app):
    return workspace(app).conversation.messages[1].parts[0].text


def test_the_workspace_and_its_replies_are_back_after_a_restart(provider, restart):
    say(services(), "lone \ud83d, nul \x00 and 色")
    before = shown(press(open_page(), "Run"))
    services().runner.stop()
    saved = workspace().value
    assert workspace(restart()).value == saved
    assert "Hello there." in before and "Hello there." in shown(open_page())
    assert len(provider.received) == 2


def test_a_crash_in_mid_stream_keeps_what_had_come(provider, restart, monkeypatch):
    monkeypatch.setattr(runner, "_SAVE_SECONDS", 0.01)
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:3], STALL])
    crashed = services()
    workspace().pane_runner.run()
    wait_until(lambda: restart() and shown(open_page()).count("So far") == 2)
    assert "The app ended before this response did" in shown(open_page())
    crashed.runner.stop()


def test_two_processes_each_keep_their_work(restart):
    first = services()
    say(first, "start")
    second = restart()
    assert said(second) == "start"
    say(first, "the first's")
    say(second, "the second's")
    assert "your edits go on in" in shown(open_page())
    third = restart()
    texts = set()
    for workspace_id in third.workspaces.names:
        third.workspaces.open(workspace_id)
        texts.add(said(third))
    assert texts == {"the first's", "the second's"}


def test_an_edit_is_saved_to_its_own_workspace_after_a_switch(restart):
    first = services()
    say(first, "start")
    second = restart()
    assert said(second) == "start"
    say(first, "the first's")
    say(second, "the second's")
    earlier = workspace(second)
    second.workspaces.open(workspace(first).id)
    earlier.edit(edits.add_message, "assistant")
    third = restart()
    third.workspaces.open(workspace(first).id)
    assert (said(third), len(workspace(third).conversation.messages)) == ("the first's", 2)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("PRAGMA user_version = 99", "from a newer release"),
        (None, "not a database"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(tmp_path, monkeypatch, home, restart, damage, complaint):
    say(services(), "precious")
    broken = tmp_path / "broken"
    broken.mkdir()
    file = broken / "playground.sqlite3"
    if damage:
        with closing(sqlite3.connect(home / file.name)) as source, closing(sqlite3.connect(file)) as copy:
            source.backup(copy)
            copy.executescript(damage)
    else:
        file.write_bytes(b"not SQLite " * 100)
    before = file.read_bytes()
    monkeypatch.setenv("PLAYGROUND_HOME", str(broken))
    say(restart(), "new")
    assert complaint in shown(open_page())
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [("UPDATE messages SET data = '{'", "damaged record"), ("DELETE FROM messages", "lacks some messages")],
)
def test_a_damaged_workspace_is_left_as_it_is_and_new_work_is_saved(home, restart, damage, complaint):
    say(services(), "precious")
    with closing(sqlite3.connect(home / "playground.sqlite3", isolation_level=None)) as sql:
        sql.execute(damage)
        rows = "SELECT * FROM workspaces LEFT JOIN messages ON workspace = id"
        before = set(sql.execute(rows))
        say(restart(), "new")
        assert complaint in shown(open_page())
        assert before < set(sql.execute(rows)) and said(restart()) == "new"


def test_a_full_disk_is_named_and_saving_resumes(restart):
    app = services()
    say(app, "saved")
    with app.database.transaction() as sql:
        sql.execute("PRAGMA max_page_count = 1")
    say(app, "long " * 100_000)
    text = shown(open_page())
    assert "could not be saved" in text and "full" in text
    assert said(Services(Database(data_folder()), str)) == "saved"
    with app.database.transaction() as sql:
        sql.execute("PRAGMA max_page_count = 1000000")
    workspace().edit(edits.add_message, "user")
    assert "could not be saved" not in shown(open_page()) and len(said(restart())) == 500_000


SAVING = """
import itertools
from playground.server.services import services
from tests.support.actions import say
for number in itertools.count():
    say(services(), f"{number} " * 50_000)
    print(number, flush=True)
"""


def test_a_process_killed_while_it_saves_loses_nothing_that_was_saved(restart):
    with subprocess.Popen([sys.executable, "-c", SAVING], stdout=subprocess.PIPE, cwd=ROOT) as process:
        saved = [int(process.stdout.readline()) for _ in range(20)][-1]
        process.kill()
    app = restart()
    numbers = said(app).split()
    assert (len(numbers), len(set(numbers)), app.notices) == (50_000, 1, {}) and int(numbers[0]) >= saved


def test_a_database_and_an_export_of_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-1.sqlite3", home / "playground.sqlite3")
    app = services()
    assert (app.history.count(), app.notices, app.debug.diagnosis.findings[0].rule) == (4, {}, "orphan-tool-result")
    assert app.registry.active["Local"].base_url == "http://localhost:11434/v1"
    stored = workspace().value
    app.delete_runs(None)
    app.import_workspace((FIXTURES / "format-1.playground.json").read_bytes())
    imported = workspace().value
    assert (imported.conversation, imported.mocks) == (stored.conversation, stored.mocks)
    assert [pane.thread.turns for pane in imported.panes] == [pane.thread.turns for pane in stored.panes]
    for pane in stored.panes:
        first, last = workspace().pane_runner.runs(pane)
        assert stored.conversation.messages[1].parts[0].source.data.encode() in first.run.request.body
        assert len(first.reply.tool_calls) == 2 and "Lisbon" in last.reply.text
    assert [mock.when for mock in stored.mocks_of("get_weather")] == [{"city": "Paris"}, {"city": "Lisbon"}, {}]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_the_data_folder_is_private(home):
    say(services(), "mine")
    assert all(path.stat().st_mode & 0o077 == 0 for path in (home, *home.iterdir()))


def folder_size(home):
    return sum(file.stat().st_size for file in home.iterdir())


def set_max_pages(app, number):
    with app.database.transaction() as sql:
        sql.execute(f"PRAGMA max_page_count = {number}")


@pytest.mark.parametrize("save_again", ["edit", "button", "shutdown"])
def test_runs_that_met_a_full_disk_are_reported_until_they_are_saved(provider, restart, save_again):
    provider.script = lambda request: Answer(stream_for(request, "long " * 100_000))
    app = services()
    page = open_page()
    set_max_pages(app, 1)
    press(page, "Run")
    say(app, "A small edit, which fits")
    assert "2 runs could not be saved" in shown(page.run())
    set_max_pages(app, 1_000_000)
    {"edit": lambda: say(app, "Another"), "button": lambda: press(page, "Save again"), "shutdown": app.close}[
        save_again
    ]()
    assert app.saver.warning is None
    assert restart().history.count() == 2


def test_a_run_that_a_kill_cut_is_listed_as_interrupted(provider, restart):
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:3], STALL])
    killed = services()
    workspace().pane_runner.run()
    wait_until(lambda: [run.state for run in killed.history.search(limit=2)] == ["Streaming"] * 2)
    restart()
    text = shown(open_page("history"))
    assert text.count("Interrupted") >= 2 and "Streaming" not in text
    killed.runner.stop()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_after_the_app_has_stopped_its_main_file_holds_everything(home, tmp_path):
    with App(home) as app:
        body = {"model": "gpt-5.4", "input": "About puffins"}
        httpx.post(f"{app.url}/capture/simulator/v1/responses", json=body, timeout=60)
    (tmp_path / "copy").mkdir()
    shutil.copy(home / "playground.sqlite3", tmp_path / "copy")
    assert len(History(Database(tmp_path / "copy")).search("puffins", limit=9)) == 1


def test_delete_all_frees_the_space_and_needs_little_more_meanwhile(provider, home):
    provider.script = lambda request: Answer(stream_for(request, os.urandom(1_000_000).hex()))
    app = services()
    for _ in range(5):
        workspace().pane_runner.run()
        wait_until(lambda: not workspace().pane_runner.live_runs())
    app.database.flush()
    before = folder_size(home)
    sizes = []
    with app.database.transaction() as sql:
        sql.set_trace_callback(lambda _: sizes.append(folder_size(home)))
    press(press(open_page("history"), "Delete all"), "Delete them")
    assert before > 20_000_000
    assert max(sizes) < 1.05 * before
    assert folder_size(home) < 500_000


def test_an_attachment_is_written_once_and_goes_with_its_last_message(home, restart):
    data = base64.b64encode(os.urandom(3_000_000)).decode()
    image = Image(Blob("image/png", data))
    workspace().edit(edits.add_part, workspace().conversation.messages[1].key, image)
    services().database.flush()
    for number in range(5):
        say(services(), f"Look {number}")
    assert (home / "playground.sqlite3-wal").stat().st_size < 500_000
    assert workspace(restart()).conversation.messages[1].parts[1] == image
    workspace().edit(edits.delete_part, image.key)
    services().database.flush()
    assert data[:1000].encode() not in (home / "playground.sqlite3").read_bytes()
