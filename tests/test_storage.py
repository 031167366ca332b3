"""What is saved comes back, and nothing is overwritten."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from playground.model import edits
from playground.runs import runner
from playground.server.services import Services, services
from playground.store.database import Database, data_folder
from tests.support.launch import ROOT, wait_until
from tests.support.pages import open_page, press, shown
from tests.support.provider import STALL, Answer, stream_for

FIXTURES = ROOT / "tests" / "fixtures"


def say(app, text):
    app.workspace.edit(edits.update_part, app.workspace.conversation.messages[1].parts[0].key, text=text)


def said(app):
    return app.workspace.conversation.messages[1].parts[0].text


def test_the_workspace_and_its_replies_are_back_after_a_restart(provider, restart):
    say(services(), "lone \ud83d, nul \x00 and 色")
    before = shown(press(open_page(), "Run"))
    services().runner.stop()
    workspace = services().workspace.value
    assert restart().workspace.value == workspace
    assert "Hello there." in before and "Hello there." in shown(open_page())
    assert len(provider.received) == 2


def test_a_crash_in_mid_stream_keeps_what_had_come(provider, restart, monkeypatch):
    monkeypatch.setattr(runner, "_SAVE_SECONDS", 0.01)
    provider.script = lambda request: Answer([*stream_for(request, "So far", "!")[:3], STALL])
    (crashed := services()).threads.run()
    wait_until(lambda: restart() and shown(open_page()).count("So far") == 2)
    assert "The app ended before this response did" in shown(open_page())
    crashed.runner.stop()


def test_two_processes_each_keep_their_work(restart):
    say(first := services(), "start")
    second = restart()
    say(first, "the first's")
    say(second, "the second's")
    assert "your edits go on in" in shown(open_page())
    third, texts = restart(), set()
    for workspace_id in third.shelf.names:
        third.shelf.open(workspace_id)
        texts.add(said(third))
    assert texts == {"the first's", "the second's"}


def test_an_edit_is_saved_to_its_own_workspace_after_a_switch(restart):
    say(first := services(), "start")
    second = restart()
    say(first, "the first's")
    say(second, "the second's")
    earlier = second.workspace
    second.shelf.open(first.shelf.desk.file.id)
    earlier.edit(edits.add_message, "assistant")
    (third := restart()).shelf.open(first.shelf.desk.file.id)
    assert (said(third), len(third.workspace.conversation.messages)) == ("the first's", 2)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("PRAGMA user_version = 99", "from a newer release"),
        (None, "not a database"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(tmp_path, monkeypatch, home, restart, damage, complaint):
    say(services(), "precious")
    (broken := tmp_path / "broken").mkdir()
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
    say(app := services(), "saved")
    with app.database.transaction() as sql:
        sql.execute("PRAGMA max_page_count = 1")
    say(app, "long " * 100_000)
    assert "could not be saved" in (text := shown(open_page())) and "full" in text
    assert said(Services(Database(data_folder()), str)) == "saved"
    with app.database.transaction() as sql:
        sql.execute("PRAGMA max_page_count = 1000000")
    app.workspace.edit(edits.add_message, "user")
    assert "could not be saved" not in shown(open_page()) and len(said(restart())) == 500_000


SAVING = """
import itertools
from playground.server.services import services
from tests.test_storage import say
for number in itertools.count():
    say(services(), f"{number} " * 50_000)
    print(number, flush=True)
"""


def test_a_process_killed_while_it_saves_loses_nothing_that_was_saved(restart):
    with subprocess.Popen([sys.executable, "-c", SAVING], stdout=subprocess.PIPE, cwd=ROOT) as process:
        saved = [int(process.stdout.readline()) for _ in range(20)][-1]
        process.kill()
    numbers = said(app := restart()).split()
    assert (len(numbers), len(set(numbers)), app.notices) == (50_000, 1, {}) and int(numbers[0]) >= saved


def test_a_database_and_an_export_of_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-1.sqlite3", home / "playground.sqlite3")
    app = services()
    assert (app.history.count(), app.notices, app.bench.verdict.findings[0].rule) == (4, {}, "orphan-tool-result")
    assert app.directory.connections["Local"].base_url == "http://localhost:11434/v1"
    stored = app.workspace.value
    app.delete_runs(None)
    app.import_workspace((FIXTURES / "format-1.playground.json").read_bytes())
    assert app.workspace.value == stored
    for pane in stored.panes:
        first, last = app.threads.runs(pane)
        assert stored.conversation.messages[1].parts[0].source.data.encode() in first.run.request.body
        assert len(first.reply.tool_calls) == 2 and "Lisbon" in last.reply.text
    assert [mock.when for mock in stored.mocks_of("get_weather")] == [{"city": "Paris"}, {"city": "Lisbon"}, {}]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_the_data_folder_is_private(home):
    say(services(), "mine")
    assert all(path.stat().st_mode & 0o077 == 0 for path in (home, *home.iterdir()))
