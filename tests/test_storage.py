"""What is saved comes back, and nothing is overwritten."""

import sqlite3
import sys
from contextlib import closing

import pytest

from playground.model import edits
from playground.runs import runner
from playground.server.services import services
from tests.support.launch import wait_until
from tests.support.pages import open_page, press, shown
from tests.support.provider import STALL, Answer, stream_for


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


def test_old_runs_that_no_thread_holds_are_deleted_at_a_start(provider, home, restart):
    press(press(press(open_page(), "Run"), "Run"), "Run")
    restart()
    with closing(sqlite3.connect(home / "playground.sqlite3", isolation_level=None)) as sql:
        assert sql.execute("SELECT count(*) FROM runs").fetchone() == (6,)
        sql.execute("UPDATE runs SET started = 0")
        restart()
        assert sql.execute("SELECT count(*) FROM runs").fetchone() == (2,)
        assert sql.execute("PRAGMA user_version").fetchone() == (1,)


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
    for workspace_id in third.workspace_names:
        third.open(workspace_id)
        texts.add(said(third))
    assert texts == {"the first's", "the second's"}


def test_an_edit_is_saved_to_its_own_workspace_after_a_switch(restart):
    say(first := services(), "start")
    second = restart()
    say(first, "the first's")
    say(second, "the second's")
    earlier = second.workspace
    second.open(first.file.id)
    earlier.edit(edits.add_message, "assistant")
    (third := restart()).open(first.file.id)
    assert (said(third), len(third.workspace.conversation.messages)) == ("the first's", 2)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("PRAGMA user_version = 99", "from a newer release"),
        ("UPDATE messages SET data = '{'", "damaged record"),
        ("DELETE FROM messages", "lacks some messages"),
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


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_the_data_folder_is_private(home):
    say(services(), "mine")
    assert all(path.stat().st_mode & 0o077 == 0 for path in (home, *home.iterdir()))
