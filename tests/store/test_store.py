import sqlite3
from contextlib import closing

import pytest

import workbench
from tests.builders import G, judged
from workbench.store import Store, database, schema

LABEL = [{"task_id": "t0", "reviewer": "first reviewer", "winner": "tie"}]


def edit(home, script):
    with closing(sqlite3.connect(home / "workbench.db")) as db:
        db.executescript(script)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE calls SET value = 'tie'",
        "DELETE FROM calls",
        "INSERT OR REPLACE INTO calls SELECT * FROM calls",
        "DELETE FROM labels",
        "UPDATE studies SET protocol = '{}'",
    ],
)
def test_the_record_cannot_be_rewritten(home, statement):
    judged(G, labels=LABEL)
    with Store(home) as store, pytest.raises(sqlite3.IntegrityError):
        store.db.execute(statement)


def test_a_newer_workspace_is_refused(home):
    name = judged(G).name
    edit(home, "PRAGMA user_version = 99")
    with pytest.raises(workbench.WorkbenchError, match="newer Duel Workbench"):
        workbench.show(name)


def test_a_file_that_is_no_database_gets_a_clear_error(home):
    home.mkdir()
    (home / "workbench.db").write_text("These are my notes. " * 50)
    with pytest.raises(workbench.WorkbenchError, match="Cannot use the workspace"):
        workbench.show("anything")


def test_a_failed_migration_changes_nothing_and_a_sound_one_keeps_the_data(home, monkeypatch):
    found = judged(G)
    monkeypatch.setattr(database, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE extra (a); NONSENSE;"))
    with pytest.raises(workbench.WorkbenchError):
        workbench.show(found.name)
    monkeypatch.setattr(database, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE extra (a);"))
    assert workbench.show(found.name).gain == found.gain


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("DROP TRIGGER studies_sealed; UPDATE studies SET protocol = replace(protocol, '5.0', '6.0')", "protocol"),
        ("DROP TRIGGER calls_no_update; UPDATE calls SET value = 'tie' WHERE item = 't3'", "task t3"),
        ("UPDATE submissions SET record = replace(record, 'new answer', 'best answer')", "candidate campaign"),
    ],
)
def test_verify_finds_edits_to_the_workspace(home, script, problem):
    name = judged(G).name
    assert workbench.verify(name).verified
    edit(home, script)
    assert problem in workbench.verify(name).problems[0]


def test_a_read_only_workspace_of_an_older_format_is_read_and_left_as_it_is(home, monkeypatch):
    found = judged(G)
    monkeypatch.setattr(database, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE extra (a);"))
    before = (home / database.FILE_NAME).read_bytes()
    monkeypatch.setattr(database.os, "access", lambda path, mode: False)  # permissions do not bind root
    assert workbench.show(found.name).gain == found.gain
    with pytest.raises(workbench.WorkbenchError, match="readonly"), Store(home) as store:
        store.add_sitting(store.sealed(found.name), store.new_sitting(2))
    assert (home / database.FILE_NAME).read_bytes() == before
