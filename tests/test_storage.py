"""What is saved comes back, and nothing is overwritten."""

import sqlite3
import sys
from contextlib import closing

import pytest

from playground.model import edits
from playground.server.services import services
from tests.support.pages import open_page, press, shown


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


def test_runs_that_no_thread_holds_are_deleted(provider, home):
    press(press(press(open_page(), "Run"), "Run"), "Run")
    services().runner.stop()
    with closing(sqlite3.connect(home / "playground.sqlite3")) as sql:
        assert sql.execute("SELECT count(*) FROM runs").fetchone() == (2,)
        assert sql.execute("PRAGMA user_version").fetchone() == (1,)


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
