"""What earlier releases stored opens whole. The fixtures were written by those releases, and are never regenerated."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass, field
from itertools import product

import pytest

from playground.model.conversation import Blob, Document, Image, Message, Text
from playground.model.workspace import ResultDraft
from playground.server import services as services_module
from playground.server.services import services
from tests.support.launch import ROOT, wait_until
from tests.support.pages import open_page, press, shown

FIXTURES = ROOT / "tests" / "fixtures"
THOUGHTS = (b"Kept thought", b"First thought", b"Second thought")


def install(name, home):
    home.mkdir()
    shutil.copy(FIXTURES / f"{name}.sqlite3", home / "playground.sqlite3")


def open_named(name):
    manager = services().workspaces
    return manager.open(next(key for key, title in manager.names.items() if title == name))


def dump(file):
    with closing(sqlite3.connect(file)) as sql:
        return [sql.execute("PRAGMA user_version").fetchone(), *sql.iterdump()]


@pytest.mark.parametrize(
    ("name", "source"),
    [*product(["format-1-thinking", "format-2"], ["database", "export"]), ("format-3", "database")],
)
def test_signed_thinking_and_typed_text_are_kept(home, provider, name, source):
    if source == "database":
        install(name, home)
        workspace = open_named("Signed")
    else:
        workspace = services().import_workspace((FIXTURES / f"{name}.playground.json").read_bytes())
    value = workspace.value
    assert list(value.schema_drafts.values()) == ['{"type": "obj']
    assert list(value.result_drafts.values()) == [ResultDraft("Typed result", is_error=True)]
    assert value.last_results == {"get_weather": "Earlier result"}
    press(open_page(), "Send result")
    (request,) = provider.received
    assert all(words in request.body for words in (*THOUGHTS, b"Typed result", b"iVBOR"))


@pytest.mark.parametrize("name", ["format-1-thinking", "format-2", "format-3"])
def test_thinking_that_was_edited_stays_edited(home, provider, name):
    install(name, home)
    open_named("Edited")
    press(open_page(), "Send result")
    assert not any(words in provider.received[0].body for words in THOUGHTS)


@pytest.mark.parametrize("name", ["format-1-thinking", "format-2", "format-3"])
def test_old_runs_are_searched_and_can_be_deleted_from_the_index(home, name):
    install(name, home)
    history = services().history
    found = history.search('"second thought"', limit=99)
    assert 0 < len(found) < history.count()
    for run in found:
        services().delete_runs(run.key)
    assert not history.search('"second thought"', limit=99)


def test_old_runs_beyond_the_newest_are_indexed_in_the_background_and_keep_their_loops(home, monkeypatch):
    monkeypatch.setattr(services_module, "_INDEXED_AT_LAUNCH", 1)
    install("format-1-thinking", home)
    history = services().history
    wait_until(lambda: not history.unfinished())
    for group in history.groups(limit=99):
        assert set(history.loop(group.runs[0].key)) <= {run.key for run in group.runs}
    assert max(len(group.runs) for group in history.groups(limit=99)) > 1


def test_a_run_that_was_left_streaming_is_listed_as_interrupted(home):
    install("format-1-thinking", home)
    assert "Interrupted" in shown(open_page("history"))


def test_the_file_is_copied_before_it_is_migrated(home):
    install("format-1-thinking", home)
    (backup,) = services().database.backups
    assert dump(backup) == dump(FIXTURES / "format-1-thinking.sqlite3")
    assert os.name == "nt" or backup.stat().st_mode & 0o077 == 0
    assert backup.name in shown(press(open_page("history"), "Delete all"))


KILLED_AT = """
import os, sqlite3, sys
from playground.store.database import Database
from playground.store.folder import data_folder

def connect(*args, real=sqlite3.connect, **options):
    connection = real(*args, **options)
    connection.execute("PRAGMA cache_size = 1")  # so that changes reach the file before they are committed
    connection.set_trace_callback(lambda statement: statement.startswith(sys.argv[1]) and os._exit(9))
    return connection

sqlite3.connect = connect
Database(data_folder())
"""


@pytest.mark.parametrize("statement", ["ALTER TABLE history", "DELETE FROM messages", "UPDATE runs", "COMMIT"])
def test_a_migration_that_is_killed_is_made_at_the_next_launch(home, provider, statement):
    install("format-1-thinking", home)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, statement], cwd=ROOT).returncode == 9
    assert dump(home / "playground.sqlite3") == dump(FIXTURES / "format-1-thinking.sqlite3")
    open_named("Signed")
    press(open_page(), "Send result")
    assert all(words in provider.received[0].body for words in THOUGHTS)


def test_a_damaged_workspace_does_not_keep_the_others_from_being_migrated(home):
    install("format-1-thinking", home)
    with closing(sqlite3.connect(home / "playground.sqlite3", isolation_level=None)) as sql:
        sql.execute("UPDATE workspaces SET data = '{' WHERE name = 'Edited'")
    assert len(open_named("Signed").conversation.messages) == 4
    assert not services().notices


def test_a_new_field_with_a_default_changes_no_digest():
    @dataclass
    class LaterText(Text):
        language: str | None = None
        tags: list[str] = field(default_factory=list)

    def digest(part):
        return Message("user", [part], key="m").digest

    assert digest(LaterText("Hi", key="p")) == digest(Text("Hi", key="p"))
    assert digest(LaterText("Hi", language="en", key="p")) != digest(Text("Hi", key="p"))
    assert digest(Image(Blob("a/b", "AA=="), key="p")) != digest(Document(Blob("a/b", "AA=="), key="p"))
